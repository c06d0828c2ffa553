"""Turns bytes into text, where a file does not record its encoding."""

from betweenarms.errors import InputError


def decoded(content: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """Return the text and the name of its encoding, which is detected unless it is given."""
    name = _detected(content, source) if encoding is None else encoding
    try:
        return content.decode(name).removeprefix("\ufeff"), name
    except UnicodeError:
        raise InputError(
            f'{source} is not text in the encoding "{name}". Save it as UTF-8, or correct `encoding`.'
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f'encoding: "{name}" is not known. Give a name such as "utf-8", "windows-1250" or "gbk".'
        ) from None


def _detected(content: bytes, source: str) -> str:
    from chardet import EncodingEra, detect  # It is slow to start.

    detected = detect(
        content,
        encoding_era=EncodingEra.MODERN_WEB,
        exclude_encodings=["cp1257"],  # Short Western files are too often taken for Baltic ones.
        prefer_superset=True,
        max_bytes=len(content) + 1,
    )
    if detected["encoding"] is None:
        raise InputError(f"{source} is not text in a known encoding. Save it as UTF-8.")
    return detected["encoding"]

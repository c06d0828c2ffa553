"""Bytes to text, where a file does not record its encoding."""

import re

from betweenarms.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le"]
"""The strictest first: bytes that are valid in it are so only because they were written in it."""


def decoded(content: bytes, source: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    if encoding is not None:
        try:
            return content.decode(encoding), encoding
        except LookupError:
            raise InputError(
                f'encoding: "{encoding}" is not known. Give a name such as "utf-8", "windows-1250" or "gbk".'
            ) from None
        except UnicodeError:
            raise InputError(f'encoding: {source} is not in "{encoding}". Correct the key.') from None
    from charset_normalizer import from_bytes  # Slow to import, and most data files never need it.

    # Tables are not prose, so no reading is rejected for looking untidy.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    texts = (match for match in matches if "\0" not in str(match))
    match = min(texts, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise InputError(f"{source} is not text in a known encoding. Save it as UTF-8.")
    # Any bytes pass as Windows-1252, but no Western language has a word like "Ïëàöåáî".
    if match.encoding == "cp1252" and (garbled := re.search("[À-ÿ]{5,}", str(match))):
        raise InputError(
            f'{source} has an unknown encoding, which gives "{garbled[0]:.20}". Save it as UTF-8.'
        )
    return str(match), match.encoding

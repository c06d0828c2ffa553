"""What a build left on the disk."""

from zipfile import ZipFile

CODED = 'interim = true\ndata_cut = 2026-03-31\ncodes = { Placebo = "B", "Low dose" = "A" }'
"""The lines that code the arms of the `plan` fixture."""


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def parts_of(word_file):
    with ZipFile(word_file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything_in(folder):
    """Every byte, with Word files unpacked."""
    unpacked = [part for path in folder.rglob("*.docx") for part in parts_of(path).values()]
    return b"".join([*files_in(folder).values(), *unpacked])

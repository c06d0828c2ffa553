"""The folder that a report is written to. It holds one build, and no input or other file in it is harmed."""

import hashlib
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from betweenarms.errors import InputError, quoted
from betweenarms.output import SCRATCH, remove_if_empty, write_all
from betweenarms.report.blinding import MARKS

NAMES = {"html": "report.html", "pdf": "report.pdf", "docx": "report.docx", "json": "results.json"}
"""The report's file in each format."""
FIGURES, CAPTIONS = "figures", "captions.md"
CHECKSUMS = ".betweenarms.sha256"
"""This file lists the last build's files, so that the next build can tell which of them nobody has edited."""

_FIGURE = re.compile(r"(figure-\d+-[a-z-]+?)(-\d+)?\.(pdf|svg|eps|png|tiff|csv)")


@dataclass(frozen=True)
class Folder:
    """The place of one build, with the guards on what may be replaced or left there."""

    path: Path
    mark: str
    """The blinding mark of the report that is being written."""
    inputs: Collection[Path]
    """The files and folders that the report is built from."""

    def write(self, files: Mapping[Path, bytes], keep: Collection[Path] = ()) -> None:
        """Replace the earlier build. `keep` lists the files that this same build has written already."""
        earlier = [path for path in self._earlier_build() if path not in files]
        kept = {path: _content(path) for path in earlier if _is_among(path, keep)}
        stale = [path for path in earlier if path not in kept]
        self._require_no_input([*files, *stale])
        self._require_nothing_unmasked(replaced=[*files, *stale])
        self._require_unedited(stale)
        write_all(
            {**files, self.path / CHECKSUMS: _listing(self._checksums({**files, **kept}))}, remove=stale
        )
        for folder in (self.path, self.path / FIGURES):
            for leftover in folder.glob(f"{SCRATCH}*"):  # Of a build that was killed.
                shutil.rmtree(leftover, ignore_errors=True)
        if any(path.parent != self.path for path in stale):
            remove_if_empty(self.path / FIGURES)

    def save(self, path: Path, content: bytes) -> None:
        """Write one file. Under the name that a build gives it, it joins the build that is there."""
        self._require_no_input([path])
        self._require_nothing_unmasked(replaced=[path])
        files = {path: content}
        if path.name in NAMES.values() and (recorded := self._recorded()):
            files[self.path / CHECKSUMS] = _listing(recorded | self._checksums(files))
        write_all(files)

    def _earlier_build(self) -> Iterator[Path]:
        """Give the files that have one of our names, and that we are known to have written."""
        captions, recorded = self.path / FIGURES / CAPTIONS, self._recorded()
        for path in (self.path / name for name in NAMES.values()):
            # A user's own template may leave the mark out.
            if _mark_of(path) or self._checksums({path: _content(path)}).items() <= recorded.items():
                yield path
        described = _content(captions) if _mark_of(captions) else b""
        if described:
            yield captions
        for path in sorted(self.path.glob(f"{FIGURES}/figure-*")):
            name = _FIGURE.fullmatch(path.name)
            if name and (self._name(path) in recorded or f"({name[1]})".encode() in described):
                yield path

    def _require_no_input(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if _is_among(path, self.inputs):
                raise InputError(
                    f"{path} is one of the report's inputs, and would be lost. Rename it, or write "
                    "the report elsewhere."
                )
            if path.name in NAMES.values() and _is_among(path.parent, self.inputs):
                raise InputError(f"{path.parent} holds the report's templates. Write the report elsewhere.")

    def _require_nothing_unmasked(self, replaced: Collection[Path]) -> None:
        """No output that tells more about the arms may lie beside this one, under any name."""
        telling = MARKS[MARKS.index(self.mark) + 1 :]
        if not telling:
            return
        files = [path for ending in NAMES for path in sorted(self.path.glob(f"*.{ending}"))]
        files.append(self.path / FIGURES / CAPTIONS)
        # Those who read a blinded report's folder must never have been able to read an unblinded one there.
        remaining = [path for path in files if self.mark == MARKS[0] or path not in replaced]
        if unmasked := [self._name(path) for path in remaining if _mark_of(path) in telling]:
            raise InputError(
                f"{self.path} holds unblinded output: {quoted(unmasked)}. This report hides the arms, so "
                "write it to a folder of its own."
            )

    def _require_unedited(self, stale: Iterable[Path]) -> None:
        current = self._checksums({path: _content(path) for path in stale})
        if edited := sorted(name for name, _ in current.items() - self._recorded().items()):
            raise InputError(
                f"{self.path} holds {quoted(edited)} from an earlier build, which this one would leave out "
                "of date. Each may have been edited, so move or delete it yourself, or choose another folder."
            )

    def _name(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def _checksums(self, files: Mapping[Path, bytes]) -> dict[str, str]:
        return {self._name(path): hashlib.sha256(content).hexdigest() for path, content in files.items()}

    def _recorded(self) -> dict[str, str]:
        lines = _content(self.path / CHECKSUMS).decode(errors="replace").splitlines()
        return {name: checksum for checksum, _, name in (line.partition("  ") for line in lines)}


def _listing(checksums: Mapping[str, str]) -> bytes:
    """List checksums as `sha256sum` writes and checks them."""
    return "".join(f"{checksum}  {name}\n" for name, checksum in sorted(checksums.items())).encode()


def _is_among(path: Path, others: Iterable[Path]) -> bool:
    """Say whether a path is one of the others, whatever links or spellings lead to them."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _mark_of(path: Path) -> str | None:
    content = b""
    if path.suffix != ".docx":
        content = _content(path)
    elif path.is_file():
        with suppress(OSError, BadZipFile, KeyError), ZipFile(path) as archive:
            content = archive.read("docProps/core.xml")
    return next((mark for mark in reversed(MARKS) if mark.encode() in content), None)


def _content(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes() if path.is_file() else b""
    return b""

"""The one family of exceptions that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Self


class InputError(ValueError):
    """A plan, a file or an argument breaks a rule. Each fault gives the input, the rule and the remedy."""

    def __init__(self, *faults: str) -> None:
        super().__init__(*dict.fromkeys(faults))

    @property
    def faults(self) -> tuple[str, ...]:
        return self.args

    def __str__(self) -> str:
        return "\n".join(self.faults)


class LayoutError(InputError):
    """A figure cannot be drawn legibly at the size asked for."""


class ErrorCollector:
    """Gathers the faults of several checks, and raises them together at the end of its `with` block."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self.found and kind is None:
            raise InputError(*self.found)

    @contextmanager
    def catch(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.found += [f"{place}: {fault}" if place else fault for fault in error.faults]


def quoted(values: Iterable[object], most: int = 8) -> str:
    """A list of values short enough for a message."""
    texts = [f'"{str(value)[:80]}"' for value in values]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def nearest(given: object, choices: Iterable[str]) -> str:
    """The remedy for an unknown name: its nearest match, or else the choices."""
    known = {choice.casefold(): choice for choice in choices}
    if match := get_close_matches(str(given).casefold()[:200], known, n=1):
        return f'Did you mean "{known[match[0]]}"?'
    return f"Choose from {quoted(known.values(), 30)}." if known else "There is none to choose from."

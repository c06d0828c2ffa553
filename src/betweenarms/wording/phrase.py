"""Words that are chosen now and written later, once the reader's wording is known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from betweenarms.wording.catalogue import SLOT, template


@dataclass(frozen=True, init=False)
class Phrase:
    """A key of the catalogue, with what fills its slots: text, whole numbers or other phrases.

    The slot `count` also chooses between the forms `one` and `other`. As a string, a phrase is the built-in
    English, which is what messages and results.json use.
    """

    key: str
    slots: "tuple[tuple[str, Text | int], ...]"

    def __init__(self, key: str, /, **slots: "Text | int") -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "slots", tuple(slots.items()))

    def written(self, overrides: Mapping[str, str], number: Callable[[int], str], language: str = "") -> str:
        """Fill the slots in one pass, so that braces in a user's text stay as they are."""
        slots = dict(self.slots)

        def filling(name: str) -> str:
            value = slots[name]
            if isinstance(value, Phrase):
                return value.written(overrides, number, language)
            return value if isinstance(value, str) else number(value)

        sentence = template(self.key, slots.get("count") == 1, overrides, language)
        return SLOT.sub(lambda slot: filling(slot[1]), sentence)

    def __str__(self) -> str:
        return self.written({}, "{:,}".format)


Text = str | Phrase
"""The user's own words, which are printed as they are, or the library's, which can be reworded."""

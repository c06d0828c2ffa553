"""What the words of a value or a label say. It only ever leads to a question, never to a silent choice."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from betweenarms.data.levels import YES_NO

FLAGS = YES_NO | {"y": 1.0, "n": 0.0}
DEATH = ("dead", "death", "died", "deceased", "fatal")

_NEGATIONS = {"no", "not", "non", "none", "never", "without", "free", "absent", "negative", "false", "n"}
_EVENTS = {*DEATH, "event", "uncensored", "present", "positive", "occurred", "relapse", "progression"}
_NO_EVENTS = {"alive", "living", "survived", "survivor", "censored", "censor", "censoring"}
_NOT_KNOWN = re.compile(
    r"missing|unknown|\bunk\b|refus|declin|no (answer|response|data)$|n[o'’]t know|^(n/?[adk]|dk)$|"
    r"not (done|available|applicable|assess|evalua|record|measur|collect|report|answer|ask|stat)",
    re.IGNORECASE,
)
_NOTHING = re.compile(r"none|nil|no (aes?|(adverse )?events?)|none reported", re.IGNORECASE)
_SHORTEST_WORD = 4  # Anything shorter, such as the "IV" of a grade, changes its meaning with one letter.


def is_event(label: str) -> bool | None:
    """Say whether a label means that an event happened, as "Died" does, or return None if it is unclear."""
    words = set(_words(label))
    if words & _NO_EVENTS:
        return is_negated(label)
    return not is_negated(label) if words & _EVENTS else None


def is_negated(text: str) -> bool:
    """Say whether a text has a word such as "no" or "without"."""
    return not _NEGATIONS.isdisjoint(_words(text))


def says_not_known(label: str) -> bool:
    """Say whether a label means no information, as "Not assessed" does."""
    return bool(_NOT_KNOWN.search(label))


def says_nothing_happened(term: str) -> bool:
    """Say whether the term of an adverse event means that there was none."""
    return bool(_NOTHING.fullmatch(term))


def near_miss(given: str, levels: Iterable[str]) -> str | None:
    """Return the first level that looks like another spelling of `given`, and not like a different value."""
    return next((level for level in levels if are_alike(given, level)), None)


def are_alike(first: str, second: str) -> bool:
    """Say whether two texts differ only by case, punctuation, a slip, an abbreviation or further words."""
    if first.lower() in FLAGS and second.lower() in FLAGS:
        return FLAGS[first.lower()] == FLAGS[second.lower()]
    shorter, longer = sorted(
        (_words(first), _words(second)), key=lambda words: (len(words), len("".join(words)))
    )
    if "".join(shorter) == "".join(longer):
        return True
    if not shorter or is_negated(first) != is_negated(second):
        return False
    if len(longer) == 1 and longer[0].isalpha() and longer[0].startswith(shorter[0]):
        return bool(longer[0].strip("ivx"))  # An abbreviation, unless both are Roman numerals.
    return all(any(_are_one_word(word, other) for other in longer) for word in shorter)


def _are_one_word(first: str, second: str) -> bool:
    shortest, longest = sorted((len(first), len(second)))
    if first == second or {first, second} <= {*DEATH}:
        return True
    if shortest < _SHORTEST_WORD or not (first + second).isalpha():
        return False
    blocks = SequenceMatcher(None, first, second).get_matching_blocks()
    stem = blocks[0].size if blocks[0].a == blocks[0].b == 0 else 0
    return longest - sum(block.size for block in blocks) <= 1 or stem >= max(_SHORTEST_WORD, 0.7 * shortest)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?|[-+<>≤≥](?=\d|$)", text.casefold())

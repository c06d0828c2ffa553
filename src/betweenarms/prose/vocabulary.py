"""The words that suit one endpoint: a response is not a risk, and a survival curve has a name."""

import re

from betweenarms.analysis.comparison import Comparison
from betweenarms.endpoints.binary_tests import FISHER
from betweenarms.endpoints.measures import Measure
from betweenarms.endpoints.survival.measures import SURVIVAL
from betweenarms.wording.catalogue import has_sentence
from betweenarms.wording.phrase import Phrase, Text

_NAMES_A_CURVE = re.compile(r"(?i:surviv|free|alive)|\b(OS|[A-Za-z]{1,3}FS)\b")


def suited(text: Text, comparison: Comparison) -> Text:
    """Return a phrase, and each phrase in its slots, in the form that suits the comparison's endpoint."""
    if isinstance(text, str):
        return text
    if text == SURVIVAL.label:
        return _survival_name(comparison.endpoint.name)
    variant = f"from_draws.{text.key}" if comparison.is_from_draws else f"good_outcome.{text.key}"
    is_apt = has_sentence(variant) and (comparison.is_from_draws or _is_good_outcome(comparison))
    key = variant if is_apt else text.key
    slots = {
        name: suited(slot, comparison) if isinstance(slot, Phrase) else slot for name, slot in text.slots
    }
    return Phrase(key, **slots)


def with_article(measure: Measure) -> Text:
    """Name a measure after "the", unless it is named for its author, as Fisher's exact test is."""
    return measure.label if measure == FISHER else Phrase("common.definite", measure=measure.label)


def survival_title(name: str) -> Text:
    """Name an endpoint's survival curve. An event's name, such as "Death", would say the opposite."""
    return name if _NAMES_A_CURVE.search(name) else Phrase("measures.survival_title")


def _survival_name(name: str) -> Text:
    """Name it within a sentence, where only an abbreviation keeps its capital."""
    if not _NAMES_A_CURVE.search(name):
        return SURVIVAL.label
    first_word = re.split(r"[ -]", name)[0]
    is_ordinary = len(first_word) > 1 and first_word.isalpha() and first_word.istitle()
    return name[0].lower() + name[1:] if is_ordinary else name


def _is_good_outcome(comparison: Comparison) -> bool:
    """A published result keeps the name that its paper gave the measure."""
    return comparison.endpoint.toward_benefit > 0 and comparison.patients is not None

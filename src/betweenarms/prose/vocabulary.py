"""The words that suit one endpoint: a response is not a risk, and a survival curve has a name."""

from betweenarms.analysis.comparison import Comparison
from betweenarms.endpoints.survival.measures import SURVIVAL
from betweenarms.wording.catalogue import has_sentence
from betweenarms.wording.phrase import Phrase, Text


def suited(text: Text, comparison: Comparison) -> Text:
    """Return a phrase, and each phrase in its slots, in the form that suits the comparison's endpoint."""
    if isinstance(text, str):
        return text
    if text == SURVIVAL.label:
        return comparison.endpoint.name
    variant = f"good_outcome.{text.key}"
    key = variant if has_sentence(variant) and _is_good_outcome(comparison) else text.key
    slots = {
        name: suited(slot, comparison) if isinstance(slot, Phrase) else slot for name, slot in text.slots
    }
    return Phrase(key, **slots)


def _is_good_outcome(comparison: Comparison) -> bool:
    """A published result keeps the name that its paper gave the measure."""
    return comparison.endpoint.toward_benefit > 0 and comparison.patients is not None

"""The measures and remarks that are particular to one type of outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from betweenarms.endpoints.measures import Estimate
from betweenarms.wording.phrase import Phrase, Text


@dataclass(frozen=True, repr=False)
class Summary:
    """An outcome type's own measures of one comparison."""

    rows: Sequence[Estimate]
    absolute: Estimate | None = None
    """The absolute effect that page one quotes."""
    assumption: Estimate | None = None
    """The test of the model's main assumption."""
    remarks: Sequence[Text] = ()
    """Sentences for the methods section about what this run did."""
    cautions: Sequence[Text] = ()
    """Sentences that a reader of the results should not miss."""
    qualification: Text | None = None
    """A sentence that follows the absolute effect on page one."""
    second_opinions: Sequence[Estimate] = ()
    """Measures of the same question that rest on other assumptions, and can contradict the primary one."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.rows)} rows, absolute={self.absolute!r})"


def joined(key: str, items: Sequence[Text]) -> Text:
    """Join the items of a remark, two at a time, by a phrase with the slots `first` and `last`."""
    return reduce(lambda first, last: Phrase(key, first=first, last=last), items)

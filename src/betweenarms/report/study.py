"""What every section of a report is built from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.errors import InputError, nearest
from betweenarms.report.document import TALLEST, TEXT_WIDTH
from betweenarms.style.theme import Theme

_LARGEST_TYPE = 9.5  # In points, as is the text around it.


class FigureStyle(TypedDict):
    theme: Theme
    width: float


@dataclass(frozen=True)
class Study:
    theme: Theme
    given: Trial | None
    """None where there are only published results or a design."""
    endpoints: Sequence[Sequence[Comparison]]
    """For each endpoint, a result for each treatment. Empty if blinded."""
    planned: Sequence[Endpoint] = ()
    """The endpoints that are measured on the patients, even if blinded."""

    @property
    def primary(self) -> Endpoint | None:
        return next((endpoint for endpoint in self.planned if not endpoint.post_hoc), None)

    @property
    def blinded(self) -> bool:
        return bool(self.given and self.given.blinded)

    @property
    def trial(self) -> Trial:
        if self.given is None:
            raise InputError("this needs the trial's patients. Name their file in `data`.")
        return self.given

    @property
    def results(self) -> list[Comparison]:
        return [result for results in self.endpoints for result in results]

    @property
    def look(self) -> FigureStyle:
        """The keywords that fit a figure to the report's page."""
        sizes = {
            "max_height": min(self.theme.max_height, TALLEST),
            "font_size": min(self.theme.font_size, _LARGEST_TYPE),
        }
        return {"theme": self.theme.model_copy(update=sizes), "width": TEXT_WIDTH}

    def named(self, endpoint: str) -> Sequence[Comparison]:
        found = {results[0].endpoint.name: results for results in self.endpoints}
        if endpoint not in found:
            raise InputError(f'"{endpoint}" is not one of the endpoints. {nearest(endpoint, found)}')
        return found[endpoint]

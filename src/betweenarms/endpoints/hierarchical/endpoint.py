"""A hierarchy of other endpoints: its keys, and how their outcomes are joined."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, field_validator

from betweenarms.data.dataset import Dataset
from betweenarms.endpoints.effect_spec import Direction, EffectSpec
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.endpoints.hierarchical.outcome import WIN_RATIO, Hierarchy
from betweenarms.endpoints.hierarchical.standings import TYPES, standing
from betweenarms.endpoints.measures import Measure
from betweenarms.endpoints.outcome import Outcome
from betweenarms.endpoints.summary import joined
from betweenarms.errors import InputError, nearest, quoted
from betweenarms.models.estimators.base import Estimator
from betweenarms.models.estimators.win_ratio import WinRatio
from betweenarms.models.pairs import Standings
from betweenarms.spec import Several, Spec
from betweenarms.wording.phrase import Phrase, Text


class Component(Spec):
    """One level of a hierarchy.

    Examples
    --------
    >>> component = Component("Walking distance", threshold=30)
    """

    endpoint: str | Any = Field(kw_only=False)
    """In a plan, the name of another endpoint. In Python, the endpoint itself."""
    threshold: float = Field(default=0, ge=0)
    """The least difference that decides a pair: in the outcome's unit, in levels, or in the time shown."""

    @field_validator("endpoint")
    @classmethod
    def _is_an_endpoint(cls, given: Any) -> Any:
        if not isinstance(given, str | EffectSpec):
            raise InputError("this is not an endpoint. Give one or, in a plan, its name.")
        return given

    @property
    def name(self) -> str:
        return str(getattr(self.endpoint, "name", self.endpoint))

    @property
    def description(self) -> Text:
        """Its name in the methods section, with its threshold."""
        if not self.threshold or isinstance(self.endpoint, str):
            return self.name
        size, unit = f"{self.threshold:g}", self.endpoint.time_unit or self.endpoint.value_unit
        amount = Phrase("common.with_unit", value=size, unit=unit) if unit else size
        return Phrase("wins.method.threshold", component=self.name, amount=amount)

    def faults(self) -> Iterator[str]:
        """Say why its endpoint cannot tell which of two patients fared better."""
        if isinstance(endpoint := self.endpoint, str):
            return
        lead, kind = f'components: "{self.name}"', getattr(endpoint, "type", "")
        if kind not in TYPES:
            yield f'{lead} is of type "{kind}". Use one of {quoted(TYPES)}.'
        elif not endpoint.toward_benefit:
            yield f'{lead} does not say which way is good. Add better = "lower" or better = "higher" to it.'
        elif getattr(endpoint, "exposure", None):
            yield f"{lead} has an `exposure`, and counts over unequal times do not compare. Use a time."
        elif kind == "binary" and self.threshold:
            yield f"{lead} is binary, so it takes no `threshold`. Remove it."


def _as_component(given: Any) -> Any:
    return Component(given) if isinstance(given, str | EffectSpec) else given


class Hierarchical(Endpoint):
    """Other endpoints in order of importance, compared by the wins and losses of every pair of patients."""

    model_name: ClassVar[Text] = Phrase("wins.model")
    strata_role: ClassVar[Text] = Phrase("models.strata.as_strata")
    takes_covariates: ClassVar[bool] = False
    can_be_clustered: ClassVar[bool] = True
    can_repeat_patients: ClassVar[bool] = False

    type: Literal["hierarchical"] = "hierarchical"
    components: Several[Annotated[Component, BeforeValidator(_as_component)]] = Field(
        min_length=1, max_length=8
    )
    """Other endpoints, the most important first. Each may be a table with `endpoint` and `threshold`."""
    better: Direction = "higher"
    """A higher win ratio is always better, since each component says which way is good."""

    @property
    def main(self) -> Measure:
        return WIN_RATIO

    @property
    def estimator(self) -> Estimator:
        return WinRatio()

    @property
    def errors_label(self) -> Text:
        return Phrase("wins.errors")

    @property
    def parts(self) -> Sequence[Endpoint]:
        if names := [part.endpoint for part in self.components if isinstance(part.endpoint, str)]:
            raise InputError(f'components: only a plan knows "{names[0]}" by name. Give the endpoint itself.')
        return [part.endpoint for part in self.components if isinstance(part.endpoint, Endpoint)]

    def among(self, endpoints: Mapping[str, EffectSpec]) -> Self:
        """Return the hierarchy with a plan's endpoints in place of their names."""
        if unknown := [part.name for part in self.components if part.name not in endpoints]:
            raise InputError(
                f'components: no endpoint is called "{unknown[0]}". {nearest(unknown[0], endpoints)}'
            )
        return self.but(components=[part.but(endpoint=endpoints[part.name]) for part in self.components])

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        if self.better != "higher":
            yield "a higher win ratio is always better. Remove `better`, which belongs to the components."
        for component in self.components:
            yield from component.faults()
        if len({component.name for component in self.components}) < len(self.components):
            yield "two `components` have the same name. Remove one, or give it an endpoint of its own."
        alternatives = () if isinstance(self.sensitivity, bool) else self.sensitivity
        if self.adjust or any(other.adjust for other in alternatives):
            yield "a win ratio takes no covariates. Remove `adjust`, or give categorical ones as `strata`."
        if given := [key for key in ("data", "where", "sheet", "encoding") if key in self.given]:
            yield f"a hierarchy has no rows of its own. Move `{given[0]}` to its components."

    def read(self, table: Dataset) -> Outcome:
        return self.join([part.read(table) for part in self.parts])

    def join(self, outcomes: Sequence[Outcome]) -> Outcome:
        columns = [
            standing(outcome, part.toward_benefit, component.threshold)
            for outcome, part, component in zip(outcomes, self.parts, self.components, strict=True)
        ]
        score, bar = np.transpose(columns, (1, 2, 0))
        order = joined("wins.method.then", [component.description for component in self.components])
        remarks = [Phrase("wins.method.order", components=order)]
        if any(getattr(part, "competing", ()) for part in self.parts):
            remarks.append(Phrase("wins.method.competing"))
        return Hierarchy(self.name, [part.name for part in self.parts], Standings(score, bar), remarks)

"""What a multiplicity rule decided about one comparison."""

from typing import Literal, NamedTuple

from betweenarms.endpoints.measures import Verdict

Aim = Literal["superiority", "non_inferiority"]


class Decision(NamedTuple):
    """The outcome of testing one hypothesis."""

    aim: Aim
    p: float
    """The two-sided P value before adjustment, or 1 for an effect on the wrong side."""
    adjusted_p: float
    is_confirmed: bool

    @property
    def verdict(self) -> Verdict:
        return Verdict.CONFIRMED if self.is_confirmed else Verdict.NOT_CONFIRMED


class Standing(NamedTuple):
    """A comparison's decisions. It has none if the trial's rule leaves it out."""

    decisions: tuple[Decision, ...] = ()

    def allows(self, verdict: Verdict) -> Verdict:
        """Withhold a claim of benefit or of non-inferiority that the rule did not confirm."""
        claims = {Verdict.BENEFIT: "superiority", Verdict.NON_INFERIOR: "non_inferiority"}
        confirmed = {decision.aim for decision in self.decisions if decision.is_confirmed}
        return Verdict.NOT_CONFIRMED if verdict in claims and claims[verdict] not in confirmed else verdict

"""When to stop a trial. A design and the monitoring of the trial that follows it share these keys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from betweenarms.arrays import Floats, Ints
from betweenarms.bayes.priors import AnyPrior, Prior
from betweenarms.endpoints.effect_spec import side_of
from betweenarms.endpoints.measures import Measure, Verdict
from betweenarms.errors import InputError
from betweenarms.spec import Spec

MOST_LOOKS = 100

Threshold = Annotated[float, Field(gt=0.5, le=0.99999)]


@dataclass(frozen=True)
class StoppingRule:
    """Stop when the effect is probably on one side of a boundary."""

    conclusion: Verdict
    """It is efficacy, harm or futility."""
    threshold: float
    """The posterior probability above which the trial stops."""
    effect: float
    """The boundary, on the measure's own scale."""
    boundary: float
    """The boundary, on the log-ratio or difference scale."""
    below: bool
    """Whether the conclusion claims an effect below the boundary."""

    def probability(self, below: Floats) -> Floats:
        """Return the probability of the rule's claim, from that of an effect below the boundary."""
        return below if self.below else 1 - below


def first_met(rules: Sequence[StoppingRule], probabilities: Floats) -> Ints:
    """Return the place of the first rule that each trial passes, or else `len(rules)`.

    `probabilities` has a row for each rule.
    """
    passed = [chance > rule.threshold for rule, chance in zip(rules, probabilities, strict=True)]
    return np.asarray(np.argmax([*passed, np.ones(probabilities.shape[1:], bool)], axis=0))


class Stopping(Spec):
    """These keys give a prior, and the posterior probabilities at which a trial stops."""

    prior: AnyPrior | None = None
    """The prior at every look: "flat", "skeptical" or your own.

    Defaults to the endpoint's first prior, or else to skeptical for a ratio and flat for a difference.
    """
    efficacy: Threshold | None = None
    """Stop when the probability of any benefit is above this."""
    harm: Threshold | None = None
    """Stop when the probability of any harm is above this."""
    futility: Threshold | None = None
    """Stop when the probability of an effect short of `worthwhile` is above this."""
    worthwhile: float | None = None
    """The smallest benefit worth having, on the measure's own scale. It goes with `futility`."""

    def faults(self) -> Iterator[str]:
        """Yield a message for each fault that involves several keys. Subclasses add theirs."""
        if self.prior == "winners-curse":
            yield _MOVING_PRIOR
        if isinstance(self.prior, Prior) and "weight" in self.prior.given:
            yield "a prior has a `weight` only inside a `mixture`. Remove it, or use `discount`."
        if (self.futility is None) != (self.worthwhile is None):
            yield "`futility` is the probability of an effect short of `worthwhile`. Give both, or neither."

    def prior_for(self, main: Measure, usual: Sequence[AnyPrior] | None = None) -> AnyPrior:
        """Return the prior given, or else the first of the endpoint's `usual` ones, or else the default."""
        prior = self.prior or (usual[0] if usual else "skeptical" if main.is_ratio else "flat")
        if prior == "winners-curse":
            raise InputError(_MOVING_PRIOR)
        return prior

    def direction(self, main: Measure) -> int:
        """Return the sign of benefit that `worthwhile` shows, or 0 without it."""
        return side_of([] if self.worthwhile is None else [self.worthwhile], main)

    def rules(self, main: Measure, toward_benefit: int) -> tuple[StoppingRule, ...]:
        """Return the rules in order of precedence: a clear but small benefit is efficacy, not futility."""
        self.require_worthwhile_benefit(main, toward_benefit)
        least = main.null if self.worthwhile is None else self.worthwhile
        lower_is_better = toward_benefit < 0
        claims = [
            (Verdict.EFFICACY, self.efficacy, main.null, lower_is_better),
            (Verdict.HARM, self.harm, main.null, not lower_is_better),
            (Verdict.FUTILITY, self.futility, least, not lower_is_better),
        ]
        return tuple(
            StoppingRule(conclusion, threshold, effect, main.additive(effect), below)
            for conclusion, threshold, effect, below in claims
            if threshold is not None
        )

    def require_worthwhile_benefit(self, main: Measure, toward_benefit: int) -> None:
        """Refuse a `worthwhile` effect that is not on the side of benefit."""
        least = self.worthwhile
        if least is None or ((least - main.null) * toward_benefit > 0 and (least > 0 or not main.is_ratio)):
            return
        if toward_benefit > 0:
            side = f"above {main.null:g}"
        else:
            side = "between 0 and 1" if main.is_ratio else "below 0"
        raise InputError(f"worthwhile: {least:g} is not a benefit in the {main.label}. Put it {side}.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if faults := list(self.faults()):
            raise InputError(*faults)
        return self


_MOVING_PRIOR = (
    'the "winners-curse" prior depends on the data\'s precision, so it would change from look to look. '
    'Set `prior` to "skeptical", "flat" or a prior of your own.'
)

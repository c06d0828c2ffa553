"""A forest of several results: a trial's endpoints, or published estimates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from betweenarms.analysis.comparison import Comparison
from betweenarms.errors import InputError, quoted
from betweenarms.figures.forest.estimates import Estimates, entry_of
from betweenarms.figures.layout.effects import Names
from betweenarms.figures.layout.intervals import Entry, IntervalTable
from betweenarms.figures.layout.key import Meaning
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.style.options import ForestOptions

_BETTER = {-1: "lower is better", 0: "no direction given", 1: "higher is better"}
# What results may differ in. A difference is printed in each row, and what they share is printed once.
_TRAITS: dict[str, Callable[[ResultFormatter], str]] = {
    "measure": lambda formatter: formatter.title(formatter.comparison.effect.measure),
    "level": lambda formatter: formatter.ci,
    "better": lambda formatter: (
        "mixed" if formatter.comparison.contradictions else _BETTER[formatter.comparison.toward_benefit]
    ),
}


def require_comparable(results: Sequence[Comparison]) -> None:
    if not results or not all(isinstance(result, Comparison) for result in results):
        raise InputError("forest needs at least one result, and nothing else in its list.")
    if len({result.effect.measure.scale for result in results}) > 1:
        labels = dict.fromkeys(result.endpoint.main.label for result in results)
        raise InputError(f"One axis cannot hold {quoted(labels)}. Draw a forest for each scale.")


def overview(each: Sequence[ResultFormatter], options: ForestOptions) -> IntervalTable:
    first = each[0]
    differing = {name: trait for name, trait in _TRAITS.items() if len(set(map(trait, each))) > 1}
    same_arms = len({formatter.versus for formatter in each}) == 1
    entries = list(_entries(each, list(differing.values()), same_arms))
    table = Estimates(entries, first, options).table("", None if same_arms else _shared_names(each))
    title = table.axis.title
    if "measure" in differing:
        mains = {formatter.title(formatter.comparison.endpoint.main) for formatter in each}
        kind = "Ratio" if first.comparison.effect.measure.is_ratio else "Difference"
        title = mains.pop() if len(mains) == 1 else kind
    return replace(
        table,
        header=replace(table.header, estimate=f"{title} ({'CI' if 'level' in differing else first.ci})"),
        axis=replace(table.axis, title=title),
        sides=None if "better" in differing else table.sides,
    )


def _shared_names(each: Sequence[ResultFormatter]) -> Names:
    if len({formatter.control for formatter in each}) > 1:
        return Names()
    return Names(notes=[Meaning(f"Control: {each[0].control}.")])


def _entries(
    each: Sequence[ResultFormatter], traits: list[Callable[[ResultFormatter], str]], same_arms: bool
) -> Iterator[Entry]:
    """An endpoint with several treatments becomes a heading over them."""
    for endpoint in dict.fromkeys(formatter.endpoint for formatter in each):
        own = [formatter for formatter in each if formatter.endpoint == endpoint]
        grouped = len(own) > 1 and not same_arms
        if grouped:
            yield Entry(endpoint, bold=True)
        for formatter in own:
            notes = ", ".join(trait(formatter) for trait in traits)
            label = (formatter.treatment if grouped else endpoint) + (
                notes and f" ({notes[0].lower()}{notes[1:]})"
            )
            entry = entry_of(
                formatter.theme, label, formatter.comparison.effect, formatter.comparison.arm_counts
            )
            yield replace(entry, indented=grouped)

"""Which sections a report has, and in what order."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module

from betweenarms.analysis.assertions import Assertion
from betweenarms.analysis.flow import Flow
from betweenarms.analysis.harms import Harms
from betweenarms.analysis.proportions import Proportions
from betweenarms.errors import ErrorCollector
from betweenarms.planning.design.design import Design
from betweenarms.planning.monitoring.monitoring import Monitoring
from betweenarms.report import blinding
from betweenarms.report.document import Paragraph, Section
from betweenarms.report.sections import closing, endpoint, patients, summary
from betweenarms.report.sections.own import OwnSection
from betweenarms.report.study import Study
from betweenarms.spec import Spec

OPTIONAL: dict[type[Spec], tuple[str, str]] = {
    Flow: ("flow", "patients"),
    Assertion: ("assertions", "further"),
    Monitoring: ("monitoring", "further"),
    Harms: ("harms", "further"),
    Design: ("design", "further"),
    Proportions: ("proportions", "further"),
    OwnSection: ("own", "end"),
}
"""Each optional part, with its module in `sections` and its place. The module has `build(part, study)`."""

_PLACES = ("summary", "start", "patients", "endpoints", "further", "post hoc", "end")
_POST_HOC = "These analyses were chosen after the data were seen. They raise hypotheses, and confirm nothing."


def build(
    study: Study, extras: Sequence[Spec], starting: Callable[[str], None], built: Callable[[Section], None]
) -> list[Section]:
    """Every section but the provenance. `starting` and `built` are told of each as the work goes on."""
    if not study.blinded:
        study.theme.require_arms(
            [arm.name for own in (*study.results, study.given) if own for arm in own.arms]
        )
    placed: dict[str, list[Section]] = {place: [] for place in _PLACES}
    with ErrorCollector() as faults:
        for place, name, builder in _builders(study, extras):
            starting(name)
            with faults.catch(name):
                placed[place].append(builder())
                built(placed[place][-1])
    headlines = [finding for section in placed["further"] for finding in section.headlines]
    if study.blinded or study.endpoints:
        placed["summary"] = [blinding.summary(study) if study.blinded else summary.build(study, headlines)]
        built(placed["summary"][0])
    if placed["post hoc"]:
        placed["post hoc"] = [
            Section("Post hoc analyses", [Paragraph(_POST_HOC, "caution")], placed["post hoc"])
        ]
    sections = [section for own in placed.values() for section in own]
    methods = closing.methods(study, sections)
    return [*sections, methods] if methods.blocks else sections


def _builders(study: Study, extras: Sequence[Spec]) -> Iterator[tuple[str, str, Callable[[], Section]]]:
    """Each section's place, its name in messages, and what builds it."""
    if study.given:
        yield "patients", "Patients", partial(patients.build, study)
    for results in study.endpoints:
        spec = results[0].endpoint
        place = "post hoc" if results[0].is_post_hoc else "endpoints"
        yield place, f'Endpoint "{spec.name}"', partial(endpoint.build, results, study)
    for extra in extras:
        name, place = OPTIONAL[type(extra)]
        builder = partial(import_module(f"betweenarms.report.sections.{name}").build, extra, study)
        if isinstance(extra, OwnSection):
            yield extra.place, f'Section "{extra.title}"', builder
        elif not (study.blinded and isinstance(extra, Assertion | Monitoring | Proportions)):
            yield place, name, builder

"""A report: results and sections in, files out."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any, Self

from betweenarms.analysis.comparison import Comparison
from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.endpoint import Endpoint
from betweenarms.errors import ErrorCollector, InputError, nearest
from betweenarms.figures.figure import FORMATS as FIGURE_FORMATS
from betweenarms.prose.formatter import ResultFormatter
from betweenarms.report import blinding, contents, loading, manuscript, provenance
from betweenarms.report.document import Document
from betweenarms.report.folder import FIGURES, NAMES, Folder
from betweenarms.report.plan import Presentation
from betweenarms.report.render import FORMATS, Renderer
from betweenarms.report.sections import closing
from betweenarms.report.study import Study
from betweenarms.spec import Spec

Part = Endpoint | Comparison | Sequence[Comparison] | Spec


class Report:
    """Add results and sections to it, or read them from a plan; then save it in any format.

    The keywords are a plan's `subtitle`, `theme`, `figure_width`, `paper` and `templates`.
    """

    def __init__(self, title: str = "Trial report", trial: Trial | None = None, **keys: Any) -> None:
        self.presentation, self.trial = Presentation(title, **keys), trial
        self.theme = self.presentation.worded_theme
        self.progress: Callable[[str], None] = lambda _: None
        """Is told of each step as it starts."""
        self._plan: Path | None = None
        self._planned: list[Endpoint] = []
        self._endpoints: list[Sequence[Comparison]] = []
        self._extras: list[Spec] = []
        self._names: set[tuple[str, str]] = set()
        self._built: tuple[Document, Renderer] | None = None
        self._saved: list[Path] = []

    @classmethod
    def from_plan(cls, path: str | Path) -> Self:
        """Read a plan and its data, and raise all the faults of both at once."""
        path = Path(path)
        with ErrorCollector() as faults:
            plan = loading.read_plan(path, faults)
            trial = loading.read_trial(plan, faults) if plan.has_patients else None
            report = cls(trial=trial, **plan.part(Presentation))
            for spec in plan.questions if trial or not plan.has_patients else ():
                with faults.catch(f'Endpoint "{spec.name}"'):
                    report.add(spec)
            with faults.catch():
                report.add(*plan.extras)
            faults.found += loading.unconfirmed(path) if faults.found else []
        report._plan = path
        return report

    def add(self, *parts: Part) -> Self:
        """Add endpoints, results, lists of one endpoint's results, or parts such as `Harms`."""
        self._built, self._saved = None, []
        for part in parts:
            if isinstance(part, Endpoint):
                self._add_endpoint(part)
            elif type(part) in contents.OPTIONAL and isinstance(part, Spec):
                blinding.require_compatible(part, self.trial)
                self._claim(type(part).__name__, getattr(part, "name", getattr(part, "title", "")))
                self._extras.append(part)
            else:
                self._add_results(list(part) if isinstance(part, list | tuple) else [part])
        return self

    def save(self, path: str | Path) -> Path:
        """Write one file, in the format that its ending names: html, pdf, docx, or json for the results."""
        path = Path(path)
        format = _chosen([path.suffix.removeprefix(".") or path.name], FORMATS, str(path))[0]
        document, renderer = self._rendered()
        self._folder(path.parent).save(path, renderer.render(document, format))
        self._saved.append(path)
        return path

    def write(
        self,
        folder: str | Path,
        formats: Sequence[str] = ("html", "pdf"),
        figures: Sequence[str] = (),
        executor: Executor | None = None,
    ) -> list[Path]:
        """Write the report in each format, results.json, and each figure in the formats `figures`.

        They replace the whole of an earlier build there, and if that fails no file changes. An executor
        paints the figures while the analysis goes on.
        """
        folder = Path(folder)
        formats, figures = _chosen(formats, FORMATS, "formats"), _chosen(figures, FIGURE_FORMATS, "figures")
        (document, renderer), files = self._rendered(executor), {}
        for format in dict.fromkeys(["json", *formats]):
            self.progress(f"Writing {format}")
            files[folder / NAMES[format]] = renderer.render(document, format)
        if figures:
            self.progress("Writing the figures")
            files |= manuscript.files(document, folder / FIGURES, figures, self.presentation.figure_width)
        self._folder(folder).write(files, keep=self._saved)
        return list(files)

    def check(self, executor: Executor | None = None) -> None:
        """Raise every fault that writing the report, and its figures at a given `figure_width`, would."""
        document, renderer = self._rendered(executor)
        with ErrorCollector() as faults:
            with faults.catch():
                renderer.check(document)
            if self.presentation.figure_width:
                with faults.catch():
                    manuscript.figures(document, self.presentation.figure_width)

    @property
    def document(self) -> Document:
        """The report in no particular format."""
        return self._rendered()[0]

    def _add_endpoint(self, spec: Endpoint) -> None:
        if self.trial is None:
            raise InputError(f'"{spec.name}" is measured on patients. Give the report their trial.')
        if self.trial.blinded:
            self.trial.outcomes(spec)
            self._planned.append(spec)
        else:
            self._add_results(self.trial.compare_each(spec))

    def _add_results(self, results: list[Any]) -> None:
        if not results or not all(
            isinstance(own, Comparison)
            and (own.endpoint.name, own.selection) == (results[0].endpoint.name, results[0].selection)
            for own in results
        ):
            raise InputError(
                "A report takes endpoints, results, lists of one endpoint's results, and sections. Wrap "
                "anything else in an `OwnSection`."
            )
        spec = results[0].endpoint
        self._claim("endpoint", ResultFormatter(results[0], self.theme).endpoint)
        self._endpoints.append(results)
        self._planned += [spec] if isinstance(spec, Endpoint) else []

    def _claim(self, kind: str, name: str) -> None:
        """Two parts of one name would overwrite each other's rows in results.json."""
        if (kind, name) in self._names:
            raise InputError(f'The report has the {kind} "{name}" already. Give each a name of its own.')
        self._names.add((kind, name))

    @property
    def _blinded(self) -> bool:
        return bool(self.trial and self.trial.blinded)

    @property
    def _parts(self) -> list[Spec]:
        return [*self._planned, *self._extras, self.presentation]

    def _folder(self, path: Path) -> Folder:
        inputs = provenance.paths(self._plan, [*filter(None, [self.trial]), *self._parts])
        return Folder(path, blinding.mark(self.trial), inputs)

    def _rendered(self, executor: Executor | None = None) -> tuple[Document, Renderer]:
        if self._built is None:
            look, trial = self.presentation, self.trial
            renderer = Renderer(look.templates, executor)
            study = Study(self.theme, trial, [] if self._blinded else self._endpoints, self._planned)
            sections = contents.build(study, self._extras, self.progress, renderer.start_painting)
            blinding.require_no_arm_names(sections, trial)
            record = provenance.record(self._plan, trial, self._parts)
            sections.append(closing.provenance(record))
            head = look.title, look.subtitle, blinding.status(trial)
            self._built = Document(*head, sections, self.theme, look.paper, record), renderer
        return self._built


def _chosen(given: Sequence[str], known: Sequence[str], key: str) -> list[str]:
    names = [
        name.strip().lower()
        for name in (given.replace(",", " ").split() if isinstance(given, str) else given)
    ]
    for name in sorted(set(names) - set(known)):
        raise InputError(f'{key}: "{name}" is not a format that can be written. {nearest(name, known)}')
    return list(dict.fromkeys(names))

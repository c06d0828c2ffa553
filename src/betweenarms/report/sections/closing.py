"""The methods, written from what was run, and the record of what it was run on."""

from collections.abc import Mapping, Sequence
from typing import Any

from betweenarms.prose.formatter import ResultFormatter, listed
from betweenarms.prose.methods import of_endpoint
from betweenarms.report.document import Paragraph, Section, Span
from betweenarms.report.study import Study


def methods(study: Study, sections: Sequence[Section]) -> Section:
    alike: dict[str, list[str]] = {}
    for results in study.endpoints:
        words = ResultFormatter(results[0], study.theme)
        alike.setdefault(of_endpoint(words), []).append(words.endpoint)
    own = [Paragraph([Span(f"{listed(names)}. ", bold=True), Span(text)]) for text, names in alike.items()]
    shared = dict.fromkeys(
        text for section in sections for _, part in section.walk() for text in part.methods
    )
    return Section("Methods", [*own, *map(Paragraph, shared)])


def provenance(record: Mapping[str, Any]) -> Section:
    versions = listed(f"{name} {version}" for name, version in record["versions"].items())
    files = [
        Paragraph([Span(f"SHA-256 of {file['name']}: "), Span(file["sha256"], code=True)], "note")
        for file in record["inputs"]
    ]
    return Section("Provenance", [Paragraph(f"Built with {versions}.", "note"), *files])

"""The sentences and the caption of a hierarchy of outcomes."""

from betweenarms.endpoints.hierarchical.outcome import PAIRS_WON, WinSummary
from betweenarms.prose.formatter import Caption, EndpointText, ResultFormatter, sentences


def endpoint_text(formatter: ResultFormatter, summary: WinSummary) -> EndpointText:
    """Give the shares won and lost, and say which components decided them, since the last may decide most."""
    if not (summary.pairs and summary.absolute):
        return EndpointText()
    say, is_stratified = formatter.say, formatter.comparison.effect.measure.is_adjusted
    lost, won = map(formatter.value, formatter.comparison.per_arm(PAIRS_WON))
    key = "wins.findings.weighted_shares" if is_stratified else "wins.findings.shares"
    shares = say(key, pairs=summary.pairs, won=won, lost=lost, net=formatter.full(summary.absolute))
    components = formatter.theme.listed(
        say("wins.findings.component", component=name, share=formatter.value(PAIRS_WON.row(share)))
        for name, share in zip(summary.components, summary.shares.sum(axis=0), strict=True)
    )
    decided = say("wins.findings.decided", components=components) if len(summary.components) > 1 else None
    return EndpointText(absolute=shares, further=decided)


def caption(formatter: ResultFormatter, summary: WinSummary, finding: str) -> Caption:
    """Write the caption of `wins`. Its alt text ends with the `finding`."""
    say, is_stratified = formatter.say, formatter.comparison.effect.measure.is_adjusted
    key = "wins.figure.stratified_text" if is_stratified else "wins.figure.text"
    text = say(key, pairs=summary.pairs, measure=formatter.label())
    alt = sentences(say("wins.figure.alt"), endpoint_text(formatter, summary).absolute, finding)
    return Caption(say("wins.figure.title"), text, alt)

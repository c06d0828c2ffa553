"""The figures as SVG. Each is painted once, for all the formats."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor

from betweenarms.figures import render_pool
from betweenarms.figures.figure import Figure


class Paintings:
    """Figures that an executor paints while this process does something else."""

    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor
        self._pages: dict[Figure, list[Callable[[], str]]] = {}

    def start(self, figures: Iterable[Figure]) -> None:
        """Start painting these figures."""
        for figure in figures:
            self._pages[figure] = [render_pool.start(page, self._executor) for page in figure.pages]

    def svgs(self, figure: Figure) -> list[str]:
        """Wait for the pages of one figure."""
        return [finished() for finished in self._pages[figure]]

"""The matplotlib axes that `figure.axes` gives, which obey a change or say why they cannot."""

from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.text import Text

from betweenarms.errors import InputError

_BY_OPTION = "Use the figure's own options, such as `end`, `limits`, `x_ticks` and `y_limits`."


def _refused(method: str, remedy: str) -> Callable[..., Any]:
    def refuse(axes: "LiveAxes", *values: Any, **keys: Any) -> Any:
        if axes.titles is not None:
            raise InputError(f"`{method}` cannot change a figure that is already laid out. {remedy}")
        return getattr(Axes, method)(axes, *values, **keys)

    return refuse


class LiveAxes(Axes):
    """Its ticks and titles were placed by the layout, and not by matplotlib. Draw on it as on any axes."""

    titles: Mapping[str, list[Text]] | None = None
    """The lines of the "x" and the "y" title. It is None while the axes are being set up."""

    set_title = _refused("set_title", 'Use `figure.but(title="…")`.')
    set_xlim = _refused("set_xlim", _BY_OPTION)
    set_ylim = _refused("set_ylim", _BY_OPTION)
    set_xscale = _refused("set_xscale", _BY_OPTION)
    set_yscale = _refused("set_yscale", _BY_OPTION)
    set_xticks = _refused("set_xticks", _BY_OPTION)
    set_yticks = _refused("set_yticks", _BY_OPTION)
    set_xticklabels = _refused("set_xticklabels", _BY_OPTION)
    set_yticklabels = _refused("set_yticklabels", _BY_OPTION)
    tick_params = _refused("tick_params", "Use a theme with another `font_size` or `line_width`.")
    grid = _refused("grid", "Use a theme with `gridlines`.")

    def set_xlabel(self, xlabel: str, fontdict: Any = None, *_: Any, **look: Any) -> Text:
        """Replace the title of the horizontal axis."""
        return self._retitled("x", xlabel, (fontdict or {}) | look)

    def set_ylabel(self, ylabel: str, fontdict: Any = None, *_: Any, **look: Any) -> Text:
        """Replace the title of the vertical axis."""
        return self._retitled("y", ylabel, (fontdict or {}) | look)

    def _retitled(self, axis: str, title: str, look: dict[str, Any]) -> Text:
        if not (lines := (self.titles or {}).get(axis)):
            raise InputError(
                f"This plot has no title on its {axis} axis, and no room for one. If plots share that axis, "
                "use the one under which the title stands."
            )
        first, before, page = lines[0], lines[0].get_text(), self.figure.bbox
        first.set_text(title)
        box = first.get_window_extent()
        if "\n" in title or not (page.contains(*box.min) and page.contains(*box.max)):
            first.set_text(before)
            raise InputError(
                f'"{title}" does not fit on one line. Shorten it, or use the option `{axis}_title`.'
            )
        for line in lines[1:]:
            line.set_text("")
        first.set(**look)
        return first

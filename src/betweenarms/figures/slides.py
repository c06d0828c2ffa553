"""A figure as a PowerPoint file, with a slide of the figure's own size for each page."""

from collections.abc import Sequence
from datetime import datetime

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.util import Emu

from betweenarms.errors import LayoutError
from betweenarms.figures import drawingml
from betweenarms.figures.layout.page import Page
from betweenarms.output import undated

_SHORTEST, _LONGEST = 72, 56 * 72  # The sides of a slide that PowerPoint allows, in points.


def slides(pages: Sequence[Page], name: str, alt: str) -> bytes:
    """Return the file's content, the same each time."""
    height = max(_SHORTEST, *(page.height for page in pages))
    if height > _LONGEST:
        raise LayoutError(f"{name} is higher than a slide can be. Give the theme a `max_height` under 1400.")
    file = Presentation()
    file.slide_width, file.slide_height = (
        Emu(round(side * drawingml.EMU_PER_POINT)) for side in (pages[0].width, height)
    )
    blank = file.slide_layouts.get_by_name("Blank")
    for page in pages:
        file.slides.add_slide(blank).shapes.element.append(parse_xml(drawingml.group(page, name, alt)))
    about = file.core_properties
    about.title = about.author = about.comments = about.last_modified_by = ""
    about.created = about.modified = datetime(1980, 1, 1)
    return undated(file.save)

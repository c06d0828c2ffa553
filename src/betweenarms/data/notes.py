"""What a source says about a column besides its cells."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True, eq=False)
class Notes:
    missing: frozenset[str] = frozenset()
    """Texts and numeric codes that mean no value."""
    real: frozenset[str] = frozenset()
    """Values that the plan vouches for, though they look like a code for no value, or like a slip."""
    value_labels: Mapping[str, str] = field(default_factory=dict)
    """Each code, as it is spelled, to its label."""
    order: tuple[str, ...] = ()
    """Its levels, in the order that the plan wants them printed."""
    is_text: bool = False
    """The source has types, and declares this column to be text even if it holds digits."""
    has_order: bool = True
    """False where cells are held as categories only to save memory."""
    decimal_mark: str = "."
    """The one that the rest of the file uses, or empty where nothing shows it."""
    fault: str = ""
    """Why the column cannot be used. It is raised only if the column is."""
    varies: str = ""
    """As `fault`, where a patient's rows differ and the value at baseline will not do."""
    seal: str = ""
    """As `fault`, for a column that only the allocation of arms may read."""
    data_cut: datetime.date | None = None
    """No date in the column may be later."""
    origin: "tuple[str, pd.Series[int]] | None" = None
    """For a column joined from another table: that table's name, and each row's number there, or -1."""

"""The survival figure. Start at `kaplan_meier`, which joins a `curve_panel` for each comparison."""

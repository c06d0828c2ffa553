"""Tables that keep their numbers apart from their display. Each table is a module, as is each writer."""

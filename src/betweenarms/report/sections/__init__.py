"""One module for each kind of section. `kind.py` says what it holds, and `registry.py` lists them."""

"""Bandits for rewards that change, behind one interface for simulation and for online use.

The public names are in `__init__.pyi`. They load on first use, so importing costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

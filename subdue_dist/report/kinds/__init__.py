"""One module for each kind of result. `__init__.pyi` registers them, and each loads when used."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

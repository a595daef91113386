"""Forests in and out, one module a format. Each is imported when it is first needed."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

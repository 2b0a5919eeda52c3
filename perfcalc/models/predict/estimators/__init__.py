"""A file here holds the model of one kind of op, and registers it with `@estimates`."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

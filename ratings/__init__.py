"""NBA player ratings that say how sure they are. `__init__.pyi` lists the public library."""

import lazy_loader

# The command line imports this package too, and `ratings --help` must not wait for the models.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

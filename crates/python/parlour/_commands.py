"""The commands as functions. `just stubs` writes their types into the file beside this one."""

from parlour._calls import functions as _functions

_made = _functions()
globals().update(_made)
__all__ = list(_made)

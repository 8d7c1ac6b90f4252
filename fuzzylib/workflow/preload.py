"""Imported once by the process from which jobs are forked, to do what each would otherwise do."""

import atexit
import gc
import os
import runpy
from importlib import import_module

from fuzzylib.workflow.keys import PIPELINE

_IMPORTED_ON_FIRST_USE = ["pandas", "matplotlib.backends.backend_pdf", "fontTools.subset"]

gc.disable()  # Imports make many objects and no garbage.
for _script in sorted((PIPELINE / "scripts").glob("*.py")):
    runpy.run_path(str(_script))
for _module in _IMPORTED_ON_FIRST_USE:
    import_module(_module)
import_module("numba.core.registry").cpu_target.target_context.refresh()
gc.freeze()
gc.enable()
atexit.register(os._exit, 0)  # The server holds nothing worth the time to unload it.

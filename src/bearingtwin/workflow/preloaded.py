"""The last import of the process that jobs are forked from. It adds what libraries import on first use."""

import gc
import sys
from importlib import import_module

_ON_FIRST_USE = {
    "bearingtwin.studies.cross_rig.training": ("torch.fx.experimental.symbolic_shapes",),  # by torch.func
    "pyarrow": ("pandas", "pyarrow.compute", "pyarrow.pandas_compat"),
    "matplotlib": (
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_pdf",
        "PIL.PngImagePlugin",
    ),
}

for library in _ON_FIRST_USE.keys() & sys.modules.keys():
    for module in _ON_FIRST_USE[library]:
        import_module(module)
gc.freeze()  # or each job's collector would touch, and so copy, every page that it shares with this process

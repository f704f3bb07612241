"""Search past meetings, jump to the moment and hear it. Start with `Archive`."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from meetscope.errors import ConflictError, MeetscopeError

if TYPE_CHECKING:
    from meetscope.api.archive import Archive
    from meetscope.api.training import train

__all__ = ["Archive", "ConflictError", "MeetscopeError", "train"]
_HOMES = {"Archive": "meetscope.api.archive", "train": "meetscope.api.training"}

# Libraries read these once, as they load.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")

# In a checkout, pages/ and its neighbours lie one folder up. Links lead there, except on
# Windows, where git writes each as a text file that must not be imported.
if not Path(__path__[0], "pages").is_dir():
    __path__.insert(0, str(Path(__path__[0]).parent))

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loaded when first used, so that `import meetscope` and `--help` take no time."""
        if name not in _HOMES:
            raise AttributeError(f"module 'meetscope' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__

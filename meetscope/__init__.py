"""Search past meetings, jump to the moment and hear it."""

import os

# Libraries read these once, as they load, so nothing may be imported before them.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")

# In a checkout, pages/ and its neighbours lie one folder up. Links lead there, except on Windows.
if not os.path.isdir(os.path.join(__path__[0], "pages")):  # noqa: PTH112, PTH118
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120

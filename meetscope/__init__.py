"""Search past meetings, jump to the moment and hear it."""

import os

# In a checkout, pages/ and its neighbours lie one folder up. Links lead there, except on Windows.
if not os.path.isdir(os.path.join(__path__[0], "pages")):  # noqa: PTH112, PTH118
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120

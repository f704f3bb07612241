"""Files that ship with the code."""

from pathlib import Path

HOME = Path(__file__).resolve().parent.parent
"""The folder of `app.py`: the top of a checkout, or the installed package."""
SAMPLE = HOME / "assets" / "sample" / "meetings"
SAMPLE_CHECK_INS = SAMPLE.with_name("check-ins")
WEB = HOME / "assets" / "web"
WEIGHTS = HOME / "assets" / "weights"

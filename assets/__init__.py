"""Files that ship with the code."""

from pathlib import Path

SAMPLE = Path(__file__).parent / "sample" / "meetings"
WEB = Path(__file__).parent / "web"
WEIGHTS = Path(__file__).parent / "weights"

"""What the player draws, and the exports built on it."""

from typing import Any

View = dict[str, Any]
"""Plain data on its way to the browser."""

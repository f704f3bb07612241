"""What the player draws, and the exports built on it."""

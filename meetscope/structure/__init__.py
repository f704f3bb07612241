"""The shape of a meeting: turns, similarity matrices and boundaries (Renals and Ellis 2003)."""

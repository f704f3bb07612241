"""The truth: the store, its catalogue, people's edits, and the cache of analyses."""

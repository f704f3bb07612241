"""Apart from the readers, so that opening an archive need not load them."""

READER_VERSION = 2
"""Raise this with any change to what a file gives. Archives then read their files again."""

"""The archive: store, import pipeline and search. Pages and commands call its Archive."""

"""The public API. `Archive` is put together from a file for each kind of verb."""

"""The Meeting record, its readers and writers, and recordings."""

"""The Meeting record, its readers and writers, and what every analysis shares."""

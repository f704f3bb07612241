"""From a recording to a Meeting: words, times and speakers. It needs the `speech` extra."""

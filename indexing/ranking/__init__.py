"""From a query to hits: evidence, its weights, and the words that each hit shows."""

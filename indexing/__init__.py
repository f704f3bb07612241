"""From words to hits: the keyword index, vectors, queries and ranking."""

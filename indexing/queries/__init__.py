"""From what was typed to what to look for: clauses, spellings, and names as they were misheard."""

"""A Meeting in the formats that other tools read. Each of them imports again."""

"""The system of Makhervaks et al. 2020, as published. It needs the `paper` extra."""

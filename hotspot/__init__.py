"""Hot spots: where people were most involved (Makhervaks et al. 2020)."""

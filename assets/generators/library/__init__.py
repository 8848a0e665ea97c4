"""Kiln's effects, by group. A gallery cell has room for about 1.7 tiles round a mobile, and 3.3 above it."""

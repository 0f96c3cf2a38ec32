"""Classic and elemental War: one game with two kinds of beats table."""

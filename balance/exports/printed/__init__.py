"""Cards drawn for print or for a virtual table. Lengths are in points, and y grows downward."""

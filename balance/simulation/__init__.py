"""Playing many games of one design, and measuring them."""

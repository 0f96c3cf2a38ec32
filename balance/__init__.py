"""Find the smallest change that makes a card game fair and the right length."""

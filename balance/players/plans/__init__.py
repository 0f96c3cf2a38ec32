"""Plans: lists of what to take, which a person can read, and which evolution finds."""

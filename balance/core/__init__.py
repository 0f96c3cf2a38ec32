"""The Game interface and the words that every other layer shares."""

"""Errors, words, files, progress, validation and TOML tables: what knows nothing of games."""

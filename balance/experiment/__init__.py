"""Experiment files: reading, checking, amending and writing them."""

"""The version of this program, as recorded in every run."""

__version__ = "0.1.0"

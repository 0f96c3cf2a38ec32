"""Pit, the trading game in which everyone shouts at once."""

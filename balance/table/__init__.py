"""The table that a designer's rules call, with its decks, its log, and replays along that log."""

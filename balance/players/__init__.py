"""The table at which a designer's rules are played, and ready-made players for any rules."""

"""The real-time engine: each player in a process of its own, and no cycles."""

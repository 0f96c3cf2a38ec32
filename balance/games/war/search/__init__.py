"""What a search of War may change, and the cheap model that guides it."""

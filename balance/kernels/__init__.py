"""What every compiled kernel shares: its cache, hashing and random numbers."""

"""What a search may change, what that costs, and the ways to move among designs."""

"""The search for the cheapest design that meets every target."""

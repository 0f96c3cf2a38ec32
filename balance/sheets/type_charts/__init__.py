"""Type charts of every shape, and the deck lists that go with them."""

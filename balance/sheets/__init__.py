"""Type charts, deck lists and sheets of cards, as designers keep them."""

"""The Game protocol, a game's optional abilities, and the views that it can offer."""

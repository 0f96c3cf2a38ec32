"""Players written in Python: the public class, and the loop that seats them."""

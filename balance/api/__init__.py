"""The public functions. The commands call these, and `balance` exports them."""

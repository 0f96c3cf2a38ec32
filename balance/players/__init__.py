"""Those who sit at a designer's table. `kinds` has a record for each."""

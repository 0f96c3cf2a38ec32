"""War's cheap model, and the search on it that proposes designs.

Matchup win rates are exact. `trends` predicts the other metrics and corrects itself from trials,
`annealing` looks for cheap designs that the model likes, and `proposals` joins the two.
"""

"""From games to verdicts: streams, tallies, intervals, metrics and targets."""

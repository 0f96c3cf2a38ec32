"""Speed and search quality, as ratios within one run. Start with `python -m benchmarks --help`."""

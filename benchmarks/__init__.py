"""Speed and memory, measured beside Golly and lifelib. Run `python -m benchmarks --help`."""

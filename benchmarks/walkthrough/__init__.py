"""The parts of `features.py`: its inputs, its stopwatch, and the features that it times."""

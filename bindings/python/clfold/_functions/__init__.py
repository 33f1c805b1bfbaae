"""The functions that have NumPy's and SciPy's names. Each is a short form of `reduce`."""

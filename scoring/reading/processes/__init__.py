"""Scripts that `apart` runs. They import nothing of this package, which would make them slow to start."""

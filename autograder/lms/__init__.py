"""Learning platforms: their downloads come in through `intake`, and grades go back by `upload`."""

"""One file for each explorer, holding an `@explorer` function of the same name."""

"""The judge's side: it starts workers, limits them, and believes nothing that they send."""

"""Pictures: the palette, the marks that describe one, and how it reaches the notebook."""

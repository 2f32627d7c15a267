"""The nouns that every other part shares. Nothing here does any work."""

"""The page for marking one question across the class."""

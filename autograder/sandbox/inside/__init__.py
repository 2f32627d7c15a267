"""The fork server and its workers. Nothing here may import the reference or a test."""

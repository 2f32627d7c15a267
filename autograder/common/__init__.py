"""Plumbing that knows nothing of courses: files, zips, errors and wording."""

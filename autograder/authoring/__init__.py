"""From the instructor's source notebooks to an `Assignment` and to what students get."""

"""The one kind of error that is shown without a traceback."""


class CourseError(Exception):
    """Something the instructor can put right. The message names the cause and the next step."""

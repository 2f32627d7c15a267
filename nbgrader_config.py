"""nbgrader's settings for this course."""

from pathlib import Path

from autograder.workflows.nbgrader_hooks import connect

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "bayes-course"

# To hand out and collect through nbgrader's exchange, name a folder that everyone can write to:
# c.Exchange.root = "/srv/nbgrader/exchange"

# Makes `nbgrader autograde` and formgrader's buttons use the isolated grader.
connect(c, Path(__file__).parent)

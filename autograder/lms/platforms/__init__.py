"""One small description for each learning platform."""

from autograder.lms.platforms.blackboard import BLACKBOARD
from autograder.lms.platforms.brightspace import BRIGHTSPACE
from autograder.lms.platforms.canvas import CANVAS
from autograder.lms.platforms.moodle import MOODLE
from autograder.lms.platforms.plain import PLAIN

# In the order in which they are tried: the least distinctive last.
PLATFORMS = {each.name: each for each in (BLACKBOARD, BRIGHTSPACE, MOODLE, CANVAS, PLAIN)}

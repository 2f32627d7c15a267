"""A submission's path: `reading` → `restoring` → `judging` → `autograded`, joined in `grader`."""

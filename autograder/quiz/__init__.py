"""Paper quizzes on this course's chapters, drawn from the students' practice problems.

`catalogue` has what can be asked, `planning` chooses, `drawing` gives each version its figures,
and `printing` writes the papers and their key.
"""

-- Our tables refer to nbgrader's rows by name: nbgrader gives a notebook new ids at each release.
CREATE TABLE bayes_format (version INTEGER NOT NULL);

CREATE TABLE bayes_assignment (
    name TEXT PRIMARY KEY,
    definition TEXT NOT NULL,  -- an Assignment, as JSON
    solutions INTEGER NOT NULL DEFAULT 0,  -- whether feedback shows worked solutions
    timeout REAL,  -- seconds for each cell or test, as last graded
    points TEXT NOT NULL DEFAULT '[]'  -- each exercise's notebook, id and points, as JSON
);

CREATE TABLE bayes_result (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    folder BLOB NOT NULL,  -- the student's id as the file system spells it
    fingerprint TEXT NOT NULL,
    readable INTEGER NOT NULL,
    result TEXT NOT NULL,  -- a Result, as JSON
    points TEXT NOT NULL DEFAULT '[]',  -- the assignment's, when this was graded
    PRIMARY KEY (assignment, student)
);

-- What nbgrader's grade and comment rows have no room for.
CREATE TABLE bayes_mark (
    assignment TEXT NOT NULL,
    student TEXT NOT NULL,
    notebook TEXT NOT NULL,
    exercise TEXT NOT NULL,
    items TEXT,  -- ids of the rubric items awarded, as JSON; NULL if the score was typed
    comment TEXT NOT NULL DEFAULT '',
    reopened INTEGER NOT NULL DEFAULT 0,
    earlier TEXT,  -- an EarlierMark, as JSON
    marker TEXT NOT NULL DEFAULT '',  -- who gave `score`
    score REAL,  -- if nbgrader's differs, it has been changed in formgrader since
    share REAL,  -- of the exercise's points, from which `score` is made
    offered REAL,  -- the share that the tests gave, if this settled a hold
    owner TEXT,  -- the marker who was dealt this answer: '' for nobody, NULL if it was not dealt
    PRIMARY KEY (assignment, student, notebook, exercise)
);

-- A marker's part of the answers that wait, from 0 to 1.
CREATE TABLE bayes_share (
    assignment TEXT NOT NULL,
    notebook TEXT NOT NULL,
    exercise TEXT NOT NULL,
    marker TEXT NOT NULL,
    part REAL NOT NULL,
    PRIMARY KEY (assignment, notebook, exercise, marker)
);

CREATE TABLE bayes_rubric (
    assignment TEXT NOT NULL,
    notebook TEXT NOT NULL,
    exercise TEXT NOT NULL,
    rubric TEXT NOT NULL,  -- a Rubric, as JSON
    PRIMARY KEY (assignment, notebook, exercise)
);

CREATE INDEX bayes_notebooks_of_submission ON submitted_notebook (assignment_id);
CREATE INDEX bayes_grades_of_notebook ON grade (notebook_id);
CREATE INDEX bayes_comments_of_notebook ON comment (notebook_id)

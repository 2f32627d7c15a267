"""Keeping on record each edition of a notebook that students may have been given."""

from dataclasses import replace

from autograder.common.files import write_whole
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.submission.editions import changed_exercises


def with_editions(course: Course, loaded: Assignment, saved: Assignment | None) -> Assignment:
    """`saved` is the assignment as last built or graded."""
    for name, digest in loaded.files.items():  # kept now, while they are still in source/
        if not (kept := course.kept_file(digest)).is_file():
            write_whole(kept, (course.source(loaded.name) / name).read_bytes())
    if saved is None:
        return loaded
    if saved.digest == loaded.digest and loaded.modules and not saved.modules:
        # A record from 0.2.0 lists no modules. With the source unchanged, these were its modules.
        dated = tuple(replace(edition, modules=loaded.modules) for edition in saved.earlier)
        saved = replace(saved, modules=loaded.modules, earlier=dated)
    present = {each.notebook.name: each for each in loaded.present_editions()}
    last = [each for each in saved.present_editions() if each.notebook.name in present]
    # Editions with one id differ only in hidden parts, so the latest replaces the others.
    known = {(each.notebook.name, each.id): each for each in (*saved.earlier, *last)}
    earlier = (e for (name, id), e in known.items() if name in present and id != present[name].id)
    # `--present-figures` lasts until the figures change again.
    is_changed = any(changed_exercises(each, present[each.notebook.name]) for each in last)
    original = {each.name for each in saved.notebooks}.difference(saved.added_notebooks)
    return replace(
        loaded,
        earlier=tuple(earlier),
        present_figures=saved.present_figures and not is_changed and len(last) == len(present),
        added_notebooks=tuple(name for name in present if name not in original),
        handed_out=saved.handed_out,
    )


def with_declaration(assignment: Assignment, present_figures: bool | None) -> Assignment:
    """The assignment after `--present-figures` (True), `--own-figures` (False) or neither."""
    if present_figures is None:
        return assignment
    ids = () if present_figures else tuple(edition.id for edition in assignment.earlier)
    handed_out = tuple(dict.fromkeys(assignment.handed_out + ids))
    return replace(assignment, present_figures=present_figures, handed_out=handed_out)

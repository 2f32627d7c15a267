"""The `bayes-course` command. Its workflows are imported lazily, so that `--help` is instant."""

import atexit
import errno
import gc
import sys
from pathlib import Path
from typing import Any

import click

from autograder.common.errors import CourseError
from autograder.common.terminal import say
from autograder.common.words import counted
from autograder.model.course import Course
lazy from autograder.model.results import Note
lazy from autograder.reports.terminal import show_outcome, show_release
lazy from autograder.workflows.build import build
lazy from autograder.workflows.demo import demo
lazy from autograder.workflows.export import export, export_to_canvas
lazy from autograder.workflows.grade import grade
lazy from autograder.workflows.gradescope import gradescope
lazy from autograder.workflows.init import init, init_from
lazy from autograder.workflows.lab import lab
lazy from autograder.workflows.mark import mark
lazy from autograder.workflows.markers import add, list_markers, revoke, share
lazy from autograder.workflows.quiz import quiz
lazy from autograder.workflows.site import serve, site


def _assignment_name(context: click.Context, _: click.Parameter, value: str) -> str:
    """Also takes `source/ps1/`, as a shell completes it."""
    if Path(value).is_file() or value.lower().endswith(".zip"):
        raise click.UsageError(
            f"{value} is a file. Name the assignment first, as in `{context.command_path} ps1`."
        )
    return Path(value).name


_EXISTING = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_assignment = click.argument("name", metavar="ASSIGNMENT", callback=_assignment_name)
_unconfined = click.option(
    "--unconfined", is_flag=True, help="Run student code with your own rights."
)
_solutions = click.option(
    "--solutions/--no-solutions",
    default=None,
    help="Put worked solutions in the feedback. The choice is remembered; at first it is no.",
)
_figures = click.option(
    "--present-figures/--own-figures",
    default=None,
    help="Judge all work by the figures now in source/, or say that the earlier releases were "
    "handed out, so that each copy is judged by its own. `grade` remembers it until the figures "
    "change. Until you say, an exercise with other figures waits.",
)
_canvas = click.option(
    "--canvas",
    metavar="URL",
    help="The assignment's page in Canvas. It is remembered. The token goes in CANVAS_TOKEN.",
)


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)  # in the order of a term, not of the alphabet

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except CourseError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(
                f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}. "
                "Nothing is lost: put that right, and run the command again."
            ) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bayes-course")
def main() -> None:
    """Teach and grade a course on Bayes' theorem. Run it in a course folder."""
    # nbgrader imports jsonschema, which spends a second building this optional parser of IRIs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Searching the loaded libraries for garbage, often and again at exit, is a tenth of a command.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def _course() -> Course:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "source").is_dir() and Course(folder).nbgrader_config.is_file():
            return Course(folder)
    if Path("source").is_dir():
        return Course(Path.cwd())
    raise CourseError(
        "This is not a course folder: it has no source/. "
        "Change to one, or make one with `bayes-course init DIR`."
    )


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "last_year",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="OLD",
    help="Last year's folder. Its content and policy are kept, and none of its students or dates.",
)
def init_command(folder: Path, last_year: Path | None) -> None:
    """Make a new course folder, ready to grade in."""

    if last_year:
        _show(init_from(folder, last_year))
    else:
        init(folder)
    say(f"Made {folder}. In it, `bayes-course build` makes the zip for your students.")


@main.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default="demo")
def demo_command(folder: Path) -> None:
    """Make a course folder, simulate a class and grade it."""

    demo(folder)


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)
def lab_command(jupyter_options: tuple[str, ...]) -> None:
    """Open the chapters in JupyterLab."""

    lab(_course(), jupyter_options)


@main.command()
@click.argument("names", metavar="[ASSIGNMENT]...", nargs=-1)
@_unconfined
def build_command(names: tuple[str, ...], unconfined: bool) -> None:
    """Make release/ and the students' zips from source/, and verify them.

    With no assignment named, build them all.
    """

    course = _course()
    show_release(course, build(course, [Path(name).name for name in names], unconfined))


@main.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), required=False)
@click.option("--preview", is_flag=True, help="Then serve it here, and open it in your browser.")
@_unconfined
def site_command(folder: Path | None, preview: bool, unconfined: bool) -> None:
    """Make the course a static site, by default in site/."""

    course = _course()
    folder = folder or course.root / "site"
    for note in site(course, folder, unconfined):
        say(note.text, note.attention)
    if preview:
        serve(folder)


@main.command()
@_assignment
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="To upload."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    metavar="SECONDS",
    help="For each cell or test. Default: the same as for `grade`.",
)
@click.option(
    "--memory",
    type=click.IntRange(768),
    default=768,
    metavar="MB",
    help="What the assignment's container has on Gradescope. Default: 768.",
)
@click.option(
    "--package",
    "packages",
    multiple=True,
    metavar="NAME",
    help="One more installed package that students may import. It can be repeated.",
)
@_figures
@_unconfined
def gradescope_command(name: str, **options: Any) -> None:
    """Make an assignment's autograder zip for Gradescope."""

    for note in gradescope(_course(), name, **options):
        say(note.text, note.attention)


@main.command(context_settings={"allow_extra_args": True})
@_assignment
@click.argument("download", metavar="[ZIP_OR_FOLDER]", type=_EXISTING, required=False)
@click.option("--sheet", type=_FILE, help="The platform's grade sheet, as a roster.")
@_canvas
@click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="Default: one for each core."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    metavar="SECONDS",
    help="For each cell or test. It is remembered; at first it is 10.",
)
@click.option("--force", is_flag=True, help="Grade again what has not changed. Marks are kept.")
@_figures
@_solutions
@_unconfined
def grade_command(name: str, **options: Any) -> None:
    """Take in a download, grade it, and write feedback and reports.

    Without a download, grade what is in submitted/, with anything new in Canvas
    if --canvas has been given.
    """
    if extra := click.get_current_context().args:
        raise click.UsageError(
            f"{extra[0]} is one file too many. Give one zip or folder at a time, "
            "and put --sheet before a grade sheet."
        )
    if options["canvas"] is not None and (options["download"] or options["sheet"]):
        raise click.UsageError("--canvas fetches the work and the roster. Give no file with it.")

    course = _course()
    show_outcome(course, name, grade(course, name, **options))


@main.command()
@_assignment
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="Default: a free one.")
@click.option("--browser/--no-browser", "open_browser", default=True, help="Open the page.")
@click.option("--url", metavar="URL", help="Where markers reach it: by HTTPS, or through a proxy.")
@click.option("--certificate", type=_FILE, help="Serve HTTPS to other machines with this PEM file.")
@click.option("--key", type=_FILE, help="The certificate's private key, if it is in another file.")
@click.option("--ip", metavar="ADDRESS", help="Listen on this address alone.")
def mark_command(name: str, **options: Any) -> None:
    """Mark written answers, question by question."""

    mark(_course(), name, **options)


@main.group(invoke_without_command=True)
def markers() -> None:
    """List the markers' links, or change who marks what."""

    if click.get_current_context().invoked_subcommand is None:
        say("\n".join(list_markers(_course())))


@markers.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def add_command(names: tuple[str, ...]) -> None:
    """Give each a link, which lasts until it is revoked."""

    say("\n".join(add(_course(), names)))


@markers.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def revoke_command(names: tuple[str, ...]) -> None:
    """End their links at once. Their marks stay."""

    say("\n".join(revoke(_course(), names)))


@markers.command()
@_assignment
@click.argument("question")
@click.argument("shares", metavar="[NAME[=PERCENT%]]...", nargs=-1)
def share_command(name: str, question: str, shares: tuple[str, ...]) -> None:
    """Divide a question, such as Q4 or its grade_id, among markers.

    Names without a percentage get equal parts of the rest. With no names, its shares end.
    """

    say("\n".join(share(_course(), name, question, shares)))


@main.command()
@_assignment
@click.option("--sheet", type=_FILE, help="The grade sheet from the platform.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="To upload.")
@click.option(
    "--column", help="The column to fill in, if its title is not found. It is remembered."
)
@_canvas
@click.option("--yes", "-y", is_flag=True, help="Post to Canvas without asking.")
@click.option("--overwrite", is_flag=True, help="Also replace grades that were given in Canvas.")
@_solutions
def export_command(
    name: str, canvas: str | None, yes: bool, overwrite: bool, **options: Any
) -> None:
    """Fill in the platform's own grade sheet and zip the feedback, or post both to Canvas."""

    def agrees(notes: list[Note], students: int) -> bool:
        _show(notes)
        return yes or not students or _confirm(f"Post to {counted(students, 'student')}?")

    if not any(options[each] for each in ("sheet", "out", "column")):
        _show([export_to_canvas(_course(), name, canvas, agrees, overwrite, options["solutions"])])
    elif canvas or overwrite or not (options["sheet"] and options["out"]):
        raise click.UsageError("Give either --sheet and --out, or --canvas and its options.")
    else:
        _show(export(_course(), name, **options))


def _chapter_numbers(_: click.Context, __: click.Parameter, value: str | None) -> tuple[int, ...]:
    if value is None:
        return ()
    try:
        return tuple(sorted({int(each) for each in value.split(",")}))
    except ValueError:
        raise click.BadParameter("Give numbers with commas between, as in 1,2.") from None


@main.command()
@click.argument("name")
@click.option(
    "--chapters",
    metavar="N,N",
    callback=_chapter_numbers,
    help="Default: those that are handed out.",
)
@click.option("--versions", type=click.IntRange(1, 12), help="Default: 2.")
@click.option("--minutes", type=click.IntRange(10), help="Default: 15.")
@click.option(
    "--redraw", type=click.IntRange(1), multiple=True, metavar="N", help="Replace question N."
)
@click.option(
    "--drop", type=click.IntRange(1), multiple=True, metavar="N", help="Leave question N out."
)
@click.option("--yes", "-y", is_flag=True, help="Replace existing papers without asking.")
def quiz_command(name: str, yes: bool, **options: Any) -> None:
    """Write papers to print, and their key, in quizzes/NAME/.

    Each option is remembered for that name.
    """

    def agrees(question: str) -> bool:
        try:
            return yes or click.confirm(question)
        except click.Abort:  # as when there is no terminal
            return False

    say(quiz(_course(), name.removeprefix("quizzes/").removesuffix("/"), agrees, **options))


def _confirm(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:
        raise CourseError("Nothing was posted. To post without being asked, add --yes.") from None


def _show(notes: list[Note]) -> None:
    for note in notes:
        say(note.text, note.attention)

"""What can be told of a student's code by reading it. It need not even parse."""

import ast
import re
import warnings

_WORD = re.compile(r"[^\W\d]\w*")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)")
_TARGETS = re.compile(r"[\w\s,*]*")
_IMPORT = re.compile(r"(?:import\s+\w|from\s+[\w.]+\s+import\s)[^(\\]*")
_FENCED = re.compile(r"^ *```.*\n((?:(?! *```).*\n?)*)(?: *```.*)?", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"^(\w+ *= *\d+,)0+(?=[1-9]\d* *(?:#.*)?$)", re.MULTILINE)
_PLACEHOLDERS = ("...", "None")
_LONGEST_LINE = 1000
_LONGEST_PARSED = 20_000


def words(code: str) -> set[str]:
    return set(_WORD.findall(code))


def bound_names(code: str) -> set[str]:
    """The names that the code seems to give a value outside any function."""
    names = set()
    in_definition = False
    for line in code.splitlines():
        line = line[:_LONGEST_LINE].partition("#")[0].removeprefix("%time ")
        if not line.strip() or (in_definition and line[0] in " \t)"):
            continue
        definition = _DEFINITION.match(line)
        in_definition = bool(definition) and not line[0].isspace()
        if definition:
            names.add(definition[1])
            continue
        for statement in line.split(";"):
            *targets, value = _ASSIGNMENT.split(statement)
            for target in targets if value.strip() not in _PLACEHOLDERS else ():
                target = target.partition(":")[0].strip(" \t()+-*/")
                if not _TARGETS.fullmatch(target):
                    break  # the rest are keyword arguments
                names |= words(target)
    return names


def import_lines(code: str) -> str:
    lines = (line.partition("#")[0] for line in code.splitlines() if "import" in line)
    statements = (part.strip() for line in lines for part in line.split(";"))
    return "\n".join(filter(_IMPORT.fullmatch, statements))


def imports_by_name(code: str) -> dict[str, str]:
    """For each name that the code imports, a statement that imports only that."""
    found = {}
    for line in import_lines(code).splitlines():
        start, *rest = re.split(r"\bimport\s", line, maxsplit=1)
        for parts in filter(None, map(str.split, "".join(rest).split(","))):
            found[parts[-1].partition(".")[0]] = f"{start}import {' '.join(parts)}"
    return found


def code_in(markdown: str) -> str:
    """What is between its fences, or all of it if there are none."""
    return "".join(_FENCED.findall(markdown)) or markdown


def is_python(code: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return len(code) < _LONGEST_PARSED and bool(ast.parse(code).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def with_parsable_commas(code: str) -> str:
    """`p = 0,25` is a tuple, which tests recognise, but `p = 0,025` is a syntax error."""
    return _DECIMAL_COMMA.sub(r"\1", code)


def new_lines(text: str, original: str) -> str:
    """What was typed into a cell that began as `original`."""
    known = {line.strip() for line in original.splitlines()}
    typed = (line for line in text.splitlines() if not line.strip() or line.strip() not in known)
    return "\n".join(typed).strip()

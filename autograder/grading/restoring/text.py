"""What can be told of a student's code by reading it. It need not even parse."""

import re

_WORD = re.compile(r"[^\W\d]\w*")
_DEFINITION = re.compile(r"\s*(?:async\s+)?(?:def|class)\s+(\w+)")
_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)")
_TARGETS = re.compile(r"[\w\s,*]*")
_IMPORT = re.compile(r"(?:import\s+\w|from\s+[\w.]+\s+import\s)[^(\\]*")
_DECIMAL_COMMA = re.compile(r"^(\w+ *= *\d+,)0+(?=[1-9]\d* *(?:#.*)?$)", re.MULTILINE)
_PLACEHOLDERS = ("...", "None")
_LONGEST_LINE = 1000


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
    statements = (part.strip() for line in code.splitlines() for part in line.split(";"))
    return "\n".join(filter(_IMPORT.fullmatch, statements))


def without_fences(markdown: str) -> str:
    return "\n".join(line for line in markdown.splitlines() if not line.startswith("```"))


def with_parsable_commas(code: str) -> str:
    """`p = 0,25` is a tuple, which tests recognise, but `p = 0,025` is a syntax error."""
    return _DECIMAL_COMMA.sub(r"\1", code)


def new_lines(text: str, original: str) -> str:
    """What was typed into a cell that began as `original`."""
    known = {line.strip() for line in original.splitlines()}
    typed = (line for line in text.splitlines() if not line.strip() or line.strip() not in known)
    return "\n".join(typed).strip()

"""Working out which senders and rows, over all assignments, are one person.

Shared ids join first, then what the course file settles, then file names that are someone's id,
then names. The last two join only where nobody else fits as well.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import combinations

from autograder.common.words import unaccented
from autograder.lms.platforms import ACCOUNT_IDS, ONE_ASSIGNMENT_IDS
from autograder.lms.roster.records import Roster, Sender, SheetRow

_PER_ASSIGNMENT = {*ONE_ASSIGNMENT_IDS, "anonymous", "file"}  # ids that are new in each assignment

Record = Sender | SheetRow


@dataclass(eq=False)
class Person:
    records: list[tuple[Roster, Record]]
    ids: dict[str, set[str]]  # by kind
    candidates: list[Person] = field(default_factory=list)  # who may be the same person

    def senders(self, roster: Roster) -> list[Sender]:
        return [r for where, r in self.records if where is roster and isinstance(r, Sender)]

    def rows(self, roster: Roster) -> list[SheetRow]:
        return [r for where, r in self.records if where is roster and isinstance(r, SheetRow)]

    def conflicts_with(self, other: Person) -> list[str]:
        """The kinds of id that show these two to be different people."""
        return [
            kind for kind in self.ids.keys() & other.ids if not self.ids[kind] & other.ids[kind]
        ]


def identify(rosters: list[Roster], same: dict[str, str]) -> tuple[list[Person], list[str]]:
    """The people, and those handles in `same` that name nobody or more than one person."""
    people = [person for roster in rosters for person in _one_person_per_record(roster)]
    people = [_joined(group) for group in _connected(people, _sharing(people, _exact_ids))]
    people, unknown = _join_as_told(people, same)
    aliases = {handle_key(r.alias) for each in rosters for r in each.senders if r.alias}
    if aliases:
        people = _join_if_unambiguous(people, lambda person: _spellings_of_ids(person) & aliases)
    return _join_if_unambiguous(people, _spellings_of_names), unknown


def handles(record: Record) -> set[str]:
    """What an instructor may call this student in the course file."""
    mailbox = record.ids.get("email", "").partition("@")[0]
    return {handle_key(handle) for handle in (record.key, mailbox, *record.ids.values())} - {""}


def handle_key(handle: str) -> str:
    return _id_key(handle.lstrip("#"))


def spellings_of(name: str) -> set[str]:
    """`Quill, Ada`, `ada_quill` and `quillada` all share a spelling with `Ada Quill`."""
    words = re.split(r"[\s,._'’()-]+", unaccented(name).casefold())
    return {"".join(words[start:] + words[:start]) for start in range(len(words))} - {""}


def group_key(name: str) -> str:
    """Platforms drop or change punctuation when they put a group's name into a file's."""
    return re.sub(r"[\W_]", "", name).casefold()


def has_wrong_sheet(roster: Roster) -> bool:
    """Whether the sheet is another assignment's: it has the same names, under other numbers."""
    senders = [sender for sender in roster.senders if ONE_ASSIGNMENT_IDS & sender.ids.keys()]
    rows = [row for row in roster.rows if row.listed and ONE_ASSIGNMENT_IDS & row.ids.keys()]
    if {sender.key for sender in senders} & {row.key for row in rows}:
        return False
    names = {row.name for row in rows if row.name}
    return 2 * sum(sender.name in names for sender in senders) > min(len(senders), len(rows))


def _one_person_per_record(roster: Roster) -> Iterable[Person]:
    groups = {group_key(row.group) for row in roster.rows if row.group}
    wrong_sheet = has_wrong_sheet(roster)
    for record in roster.records:
        ids = dict(record.ids)
        if isinstance(record, SheetRow):
            # Two rows of one sheet are two people, even if they have nothing but names.
            ids[f"{record.platform} row in {roster.assignment}"] = record.key
        # A group's number is from another series than the participants'.
        if wrong_sheet if isinstance(record, SheetRow) else group_key(record.name) in groups:
            ids = {kind: ids[kind] for kind in ids if kind not in ONE_ASSIGNMENT_IDS}
        yield Person(
            [(roster, record)],
            {
                f"{kind} in {roster.assignment}" if kind in _PER_ASSIGNMENT else kind: {
                    value if kind in ("file", "folder", "anonymous") else _id_key(value)
                }
                for kind, value in ids.items()
            },
        )


def _id_key(value: str) -> str:
    """Spreadsheets drop the zeros in front of a number."""
    return (value.lstrip("0") or "0") if value.isdigit() else value.strip().casefold()


def _exact_ids(person: Person) -> set[str]:
    ids = {f"{kind}:{value}" for kind, values in person.ids.items() for value in values}
    files = {record.ids.get("file") for _, record in person.records}
    return ids | {f"file:{name}" for name in files if name}


def _spellings_of_ids(person: Person) -> set[str]:
    aliases = {record.alias for _, record in person.records if isinstance(record, Sender)}
    students = {record.student for _, record in person.records}
    return _handles_of(person) | set(map(handle_key, aliases | students))


def _handles_of(person: Person) -> set[str]:
    return {handle for _, record in person.records for handle in handles(record)}


def _spellings_of_names(person: Person) -> set[str]:
    names = {name for _, record in person.records for name in record.names}
    return {spelling for name in names for spelling in spellings_of(name)}


def _join_as_told(people: list[Person], same: dict[str, str]) -> tuple[list[Person], list[str]]:
    if not same:
        return people, []
    by_handle = _index(people, _handles_of)
    by_student = _index(people, _student_ids)
    links, unknown = [], []
    lines: dict[Person, str] = {}
    for pair in same.items():
        sides = [
            by_handle.get(handle_key(each)) or by_student.get(handle_key(each), []) for each in pair
        ]
        unclear = [h for h, side in zip(pair, sides, strict=True) if not side or not _agree(side)]
        unknown += unclear
        if not unclear:
            links.append(sides[0] + sides[1])
            lines |= dict.fromkeys(sides[0], pair[1])
    settled = []
    for group in _connected(people, links):
        # Giving both namesakes to one student would hide the work of one behind the other's.
        if _has_two_accounts(group):
            settled += group
            unknown += sorted({lines[person] for person in group if person in lines})
        else:
            settled.append(_joined(group))
    return settled, unknown


def _has_two_accounts(group: list[Person]) -> bool:
    pairs = combinations(group, 2)
    kinds = {kind for one, other in pairs for kind in one.conflicts_with(other)}
    return any(kind.split()[0] in ACCOUNT_IDS for kind in kinds)


def _student_ids(person: Person) -> set[str]:
    senders = [record for _, record in person.records if isinstance(record, Sender)]
    former = {student for sender in senders for student in sender.former}
    return set(map(handle_key, former | {record.student for _, record in person.records}))


def _join_if_unambiguous(
    people: list[Person], spellings: Callable[[Person], set[str]]
) -> list[Person]:
    pairs = [
        [one, other]
        for alike in _sharing(people, spellings)
        for one, other in combinations(alike, 2)
        if not one.conflicts_with(other)
    ]
    contested = set()
    joined = []
    for group in _connected(people, pairs):
        if _agree(group):
            joined.append(_joined(group))
        else:
            joined += group
            contested.update(group)
    for one, other in pairs:
        if one in contested and other not in one.candidates:
            one.candidates.append(other)
            other.candidates.append(one)
    return joined


def _agree(group: list[Person]) -> bool:
    return not any(one.conflicts_with(other) for one, other in combinations(group, 2))


def _index(people: list[Person], keys: Callable[[Person], set[str]]) -> dict[str, list[Person]]:
    index = defaultdict(list)
    for person in people:
        for key in sorted(keys(person)):
            index[key].append(person)
    return index


def _sharing(people: list[Person], keys: Callable[[Person], set[str]]) -> list[list[Person]]:
    return [alike for alike in _index(people, keys).values() if len(alike) > 1]


def _connected(people: list[Person], links: list[list[Person]]) -> list[list[Person]]:
    """The people, gathered wherever a chain of links runs between them."""
    group_of = {person: [person] for person in people}
    for first, *others in links:
        for other in others:
            if group_of[other] is not (group := group_of[first]):
                joining = group_of[other]
                group += joining
                group_of |= dict.fromkeys(joining, group)
    return list({id(group): group for group in group_of.values()}.values())


def _joined(group: list[Person]) -> Person:
    first, *others = group
    for other in others:
        first.records += other.records
        first.candidates += other.candidates
        for kind, values in other.ids.items():
            first.ids.setdefault(kind, set()).update(values)
    return first

"""The students of a class, and which of them a submission's name means."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .._names import name_key, spellings
from .._submissions.naming import BLACKBOARD, CANVAS, MOODLE, Upload, moodle_folder, read_upload


@dataclass(eq=False)
class Student:
    """One row of a roster."""

    name: str
    id: str = ""
    """The number that the course system puts in the names of its downloads."""
    logins: list[str] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)
    group: str = ""
    cells: list[str] = field(default_factory=list)
    """The row as it was read."""
    handed_in: str = ""
    extension: str = ""
    said_late: bool = False

    def __post_init__(self) -> None:
        self.name = " ".join(unicodedata.normalize("NFC", self.name).split()).strip(", ")
        logins = (each for login in self.logins for each in (login.partition("@")[0], login))
        self.logins = list(dict.fromkeys(filter(None, logins)))


Owner = tuple[Student, ...]
"""One student, or a group that hands in together."""


class Roster:
    """The students that one file lists."""

    def __init__(self, system: str, students: list[Student]) -> None:
        self.system, self.students = system, students
        self._by_key = defaultdict[str, set[Student]](set)
        self._by_login = defaultdict[str, set[Student]](set)
        self._by_id = defaultdict[str, set[Student]](set)
        self._groups = defaultdict[str, list[Student]](list)
        self._prefixes = Counter[str]()
        for student in students:
            others = map(name_key, [student.id, *student.logins, *student.other_names])
            for key in filter(None, [*spellings(student.name), *others]):
                self._by_key[key].add(student)
            for login in student.logins:
                self._by_login[login.casefold()].add(student)
            self._by_id[student.id].add(student)
            if student.group:
                self._groups[name_key(student.group)].append(student)

    def learn(self, names: Iterable[str]) -> None:
        """Find the assignment's name, which stands before the login in the names of a whole class."""
        self._prefixes = Counter(prefix for name in set(names) for prefix in self._after_prefix(name))

    def owners(self, name: str, student: str | None = None) -> list[Owner]:
        """Whom a submission could belong to. `student` is as in `Marks.student`."""
        upload = read_upload(name)
        if (
            upload
            and upload.system == MOODLE
            and (group := self._groups.get(name_key(moodle_folder(upload)[0])))
        ):
            return [tuple(group)]
        found = self._uploader(name, upload, student) if upload else self.called(name)
        if not found:
            found = self._by_prefix(name)
            endings = (name_key(name[cut + 1 :]) for cut, letter in enumerate(name) if letter == "-")
            if not found and (group := next(filter(None, map(self._groups.get, endings)), None)):
                return [tuple(group)]
        return [(each,) for each in found]

    def called(self, text: str) -> set[Student]:
        """Those with this login, or else with this name or number in any spelling."""
        return self._by_login.get(text.casefold()) or self._by_key.get(name_key(text), set())

    def _uploader(self, name: str, upload: Upload, student: str | None) -> set[Student]:
        by_name, named = self.called(name), self.called(upload.person)
        if upload.system == MOODLE:
            person, number = moodle_folder(upload)
            named = self.called(person)
            # The number may be a group's, so a name must agree. In blind marking one word stands for it.
            numbered = self._by_id.get(number, set()) if self.system == MOODLE and number else set()
            blind = len(person.split()) == 1
            agree = {each for each in numbered if blind or name_key(each.name) in name_key(person)}
            return agree or numbered & named or named or by_name
        if upload.system != CANVAS or self.system != CANVAS:
            return named or by_name
        if upload.id.endswith("_question"):  # a quiz's download joins the name and the id
            return self.called(upload.id.removesuffix("_question"))
        rows = self._by_id.get(upload.id, set())
        # Outside a recognised download the number may be a lab's, so the name must agree.
        return rows if student == upload.student else rows & named or by_name

    def _by_prefix(self, name: str) -> set[Student]:
        """Those whose login follows the commonest prefix of its kind, which is told by its last character."""
        found = set[Student]()
        for prefix, students in self._after_prefix(name).items():
            rivals = [count for other, count in self._prefixes.items() if other[-1] == prefix[-1]]
            if self._prefixes[prefix] >= max(rivals, default=0):
                found |= students
        return found

    def _after_prefix(self, name: str) -> dict[str, set[Student]]:
        """Each way to read a name as an assignment's and a login, either of which may hold the separator."""
        upload = read_upload(name)
        if upload and upload.system == BLACKBOARD:
            texts, separator = [upload.id], "_"
        else:  # GitHub Classroom adds a number to a repository's name that is taken
            texts, separator = [name, re.sub(r"-[1-9]$", "", name)], "-"
        for text in map(str.casefold, texts):
            cuts = [place + 1 for place, letter in enumerate(text) if letter == separator]
            if found := {text[:cut]: own for cut in cuts if (own := self._by_login.get(text[cut:]))}:
                return found
        return {}

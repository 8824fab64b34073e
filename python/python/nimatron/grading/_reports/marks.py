"""The marks of one submission."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from .._questions.part_marks import PartMarks


@dataclass(frozen=True)
class Marks:
    """The result of one submission. Only the status `marked` has a final score."""

    name: str
    status: str
    """marked, needs review, grader fault, or waiting."""
    isolation: str = ""
    parts: list[PartMarks] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fingerprint: str = ""
    doubts: list[str] = field(default_factory=list)
    """Why lost marks may be the grader's doing, and what to change. For the teacher, never the student."""
    class_doubts: list[str] = field(default_factory=list)
    """The doubts that come from how the rest of the class did."""
    student: str | None = None
    """The course system and its id for the student, or nothing. It is None in a record of release 0.1."""
    work: str = ""
    """The fingerprint of the submission's files alone."""
    title: str = ""
    assignment: str = ""
    """The fingerprint of the assignment that marked it."""
    origin: str = ""
    """The folder or download that the work came from."""
    order: list[int] = field(default_factory=list)
    """As in `Upload.order`."""
    replaced: list[list[str]] = field(default_factory=list)
    """The `origin` and `work` of each submission from elsewhere that this one took the place of."""
    replaced_score: float = 0
    """What the last of those had earned, unless it is known to be the older."""
    no_code: bool = False
    """Whether there was nothing to run."""
    solutions: list[str] = field(default_factory=list)
    """The file that was marked, and others that could each be a whole student's work."""
    code: list[list[str]] = field(default_factory=list)
    """The name and text of its source files."""

    attempt: int = 1
    """The number of this attempt, which is the one that counts."""
    others: list[Marks] = field(default_factory=list)
    """The student's other attempts, where the best one counts."""
    source: str = ""
    """The file or folder that was handed in."""
    handed_in: str = ""
    """When, by its name or its last commit."""
    recorded: str = ""
    """When, by a roster."""
    replaced_time: str = ""
    """What a roster said of the work before the newest."""
    time: str = ""
    """The one of those that counts, or the teacher's."""
    said_late: bool = False
    """Whether the course system calls it late."""
    late: str = ""
    """In words, such as `2 days late`."""
    penalty: float = 0
    """The points that lateness costs."""

    person: str = ""
    """The student's name in a roster."""
    login: str = ""
    extension: str = ""
    """The student's own deadline, by a roster."""
    override: float | None = None
    """The teacher's own score."""
    overridden_work: str = ""
    """The newest `work` when the teacher set it."""
    comment: str = ""
    term_doubts: list[str] = field(default_factory=list)
    """The doubts that come from lateness, other attempts and the teacher's score."""

    @classmethod
    def read(cls, fields: dict[str, Any]) -> Marks:
        """The marks that a record holds."""
        parts = [PartMarks(**part) for part in fields["parts"]]
        others = [cls.read(each) for each in fields.get("others", [])]
        return cls(**{**fields, "parts": parts, "others": others})

    @property
    def label(self) -> str:
        """What the teacher calls the student."""
        return self.person or self.name

    @property
    def identity(self) -> Marks:
        """Who it is, without the marks."""
        return Marks(self.name, self.status, student=self.student, person=self.person, login=self.login)

    @property
    def attempts(self) -> list[Marks]:
        """Each alone, the oldest first."""
        return sorted([replace(self, others=[]), *self.others], key=lambda each: each.attempt)

    def with_newest(self, **changes: Any) -> Marks:
        """The marks with a change to the newest attempt, whether or not that is the one that counts."""
        if self.attempt > len(self.others):
            return replace(self, **changes)
        return replace(self, others=[*self.others[:-1], replace(self.others[-1], **changes)])

    @property
    def earned(self) -> float:
        """The parts' scores, less the penalty."""
        return round(sum(part.score for part in self.parts) - self.penalty, 2) + 0.0  # never -0

    @property
    def score(self) -> float | None:
        """The total, which is provisional while it needs review."""
        if self.status not in ("marked", "needs review"):
            return None
        return self.earned if self.override is None else self.override

    @property
    def final_score(self) -> float | None:
        """The total that a gradebook may take."""
        return self.score if self.status == "marked" else None

    @property
    def all_doubts(self) -> list[str]:
        """The doubts about this score. The teacher's own score settles those about the marking."""
        return (self.doubts + self.class_doubts) * (self.override is None) + self.term_doubts

    @property
    def open_doubts(self) -> list[str]:
        """The doubts that the teacher has yet to settle."""
        return self.all_doubts if self.status == "needs review" else []

    @property
    def circumstances(self) -> list[str]:
        """What bears on the score apart from the marking."""
        attempt = f"attempt {self.attempt} of {len(self.others) + 1}" * bool(self.others)
        return list(filter(None, [self.late, attempt, "your score" * (self.override is not None)]))

    @property
    def remark(self) -> str:
        """The status unless it is `marked`, the mistakes and the circumstances."""
        text = ": ".join(filter(None, [self.status * (self.status != "marked"), ", ".join(self.mistakes)]))
        return f"{text} ({', '.join(self.circumstances)})".strip() if self.circumstances else text

    @property
    def mistakes(self) -> list[str]:
        """Each mistake once."""
        return list(dict.fromkeys(mistake for part in self.parts for mistake in part.mistakes))

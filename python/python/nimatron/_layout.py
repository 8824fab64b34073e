"""What every view of a position shares: which objects to show, and which of them a move touches."""

from collections.abc import Iterable
from dataclasses import dataclass

from nimatron._core import Component, Take


def abridge(count: int, limit: int, keep: Iterable[int] = ()) -> list[int | range]:
    """The indices below `count`, with ranges standing for those left out when there are over `limit`.

    Both ends are shown, and so are the first few of `keep`, wherever they lie.
    """
    if count <= limit:
        return list(range(count))
    end = max(1, limit // 3)
    kept = sorted(index for index in keep if end <= index < count - end)[:end]
    items: list[int | range] = []
    following = 0
    for index in [*range(end), *kept, *range(count - end, count)]:
        if index > following:
            items.append(range(following, index) if index > following + 1 else following)
        items.append(index)
        following = index + 1
    return items


@dataclass(frozen=True)
class Run:
    """Adjacent objects in a row. An empty run is a cut just before `start`."""

    start: int
    stop: int

    @classmethod
    def of(cls, take: Take, size: int) -> "Run":
        """Where a take lies: between the parts that it leaves, or else at the right end."""
        start = take.into[0] if len(take.into) > 1 else size - take.count
        return cls(start, start + take.count)

    def take(self, heap: int, size: int) -> Take:
        """The take that removes this run from a heap."""
        splits = self.start > 0 and self.stop < size
        return Take(heap, self.stop - self.start, (self.start, size - self.stop) if splits else ())

    @property
    def cut(self) -> int | None:
        return self.start if self.start == self.stop else None

    @property
    def ends(self) -> set[int]:
        """The objects on both sides of each end, which a view must show for the run to be seen."""
        return {self.start - 1, self.start, self.stop - 1, self.stop}

    def touches(self, item: int | range) -> bool:
        """Whether the run holds this object, or any of this range."""
        first, stop = (item.start, item.stop) if isinstance(item, range) else (item, item + 1)
        return max(first, self.start) < min(stop, self.stop)


NOTHING = Run(-1, -1)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capital(text) + ("" if text.endswith((".", "…")) else ".")


def heading(component: Component, index: int, parts: int) -> str:
    """A component's rules, with its limit, and its number when it is a part of a sum."""
    text = clip(component.rules, 40)
    if component.limit is not None:
        text += f", limit {component.limit:,}"
    return f"Part {index + 1}: {text}" if parts > 1 else text


def rule(component: Component) -> str:
    return f"A move {component.summary}."

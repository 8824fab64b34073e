"""Between the protocol's JSON and the module's values."""

from numbers import Real
from typing import Any

from nimatron._client.transport import Json
from nimatron._core import Analysis, Hint, InvalidArgument, Move, Position, _has_notation, _verdict_text


def word(value: str, prefix: str) -> str:
    """Reads "PLAYER_HUMAN" as the word human."""
    return value.removeprefix(f"{prefix}_").lower().replace("_", "-")


def constant(prefix: str, given: object, known: list[str]) -> str:
    """The reverse of `word`, for one of the `known` words."""
    name = str(given).strip().lower().replace("_", "-")
    if name not in known:
        what = prefix.lower().replace("_", " ")
        raise InvalidArgument(f"unknown {what} {given!r}: choose from {', '.join(known)}")
    return f"{prefix}_{name.upper().replace('-', '_')}"


def duration(seconds: float | None) -> str | None:
    if seconds is not None and not isinstance(seconds, Real):
        raise InvalidArgument(f"a time is a number of seconds, not {seconds!r}")
    return None if seconds is None else f"{float(seconds):.9f}s"


def clock(given: float | tuple[float, float] | None) -> Json | None:
    times = given if isinstance(given, tuple | list) else (given, 0)
    if len(times) != 2:
        raise InvalidArgument(f"clock is seconds, or those and an increment such as (300, 2), not {given!r}")
    return None if given is None else {"initial": duration(times[0]), "increment": duration(times[1])}


def signed(seed: int | None) -> int | None:
    """A seed has 64 bits, which the protocol sends as an int64."""
    if seed is not None and not 0 <= seed < 2**64:
        raise InvalidArgument(f"seed is 0 to {2**64 - 1}, not {seed}")
    return seed - 2**64 if seed is not None and seed >= 2**63 else seed


def notation(position: Position | str) -> str:
    if isinstance(position, Position) and not _has_notation(position):
        raise InvalidArgument(
            "a game of your own cannot go to a server, since notation cannot name it: send its to_tokens()"
        )
    return str(position)


def read_move(move: Json) -> Move:
    fields: dict[str, Any] = {"component": move["component"]}
    takes = [(take["heap"], int(take["count"])) for take in move["takes"]]
    if takes and move["takes"][0]["into"]:
        return Move(*takes[0], map(int, move["takes"][0]["into"]), **fields)
    if takes:
        fields["takes"] = takes
    elif move["flips"]:
        fields["flips"] = move["flips"]
    elif move["cells"]:
        fields["cells"] = [(cell["row"], cell["column"]) for cell in move["cells"]]
    elif "vertex" in move:
        fields["vertex"] = int(move["vertex"])
    elif "edge" in move:
        fields["edge"] = (*map(int, move["edge"]["ends"]), move["edge"]["copy"])
    else:
        fields["slide"] = (move["slide"]["token"], int(move["slide"]["to"]))
    return Move(**fields)


def read_analysis(analysis: Json) -> Analysis:
    def exact(small: str, big: str) -> int | None:
        digits = analysis.get(small) or analysis[big]
        return int(digits) if digits else None

    fields = {
        "position": Position(analysis["notation"]),
        "is_win": analysis["outcome"] == "OUTCOME_WIN",
        "grundy": exact("grundy", "bigGrundy"),
        "best_move": read_move(analysis["bestMove"]) if "bestMove" in analysis else None,
        "winning_moves": tuple(map(read_move, analysis["winningMoves"])),
        "more_moves": analysis["moreMoves"],
        "moves_to_end": exact("movesToEnd", "bigMovesToEnd"),
        "method": word(analysis["method"], "METHOD"),
    }
    return Analysis(**fields, _text=" ".join(_verdict_text(Analysis(**fields)).split()))


def read_hint(hint: Json) -> Hint:
    move = read_move(hint["winningMove"]) if "winningMove" in hint else None
    rule, summary = hint["rule"], hint["summary"]
    return Hint(rule=rule or None, winning_move=move, summary=summary, _text=f"{rule} {summary}".lstrip())

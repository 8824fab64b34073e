"""Who played what: a game's players, history and review, as every view tells them."""

from dataclasses import dataclass

from nimatron._core import Game, MatchResult, Review
from nimatron._layout import abridge, clip, plural

PLAYERS = ("Player 1", "Player 2")
VERDICTS = {"keeps-win": "keeps the win", "blunder": "BLUNDER", "already-lost": "already lost"}
MOST_MOVES = 60


def player_names(players: tuple[str, str]) -> tuple[str, str]:
    """What to call the two seats."""
    first, second = players
    if (first == "human") != (second == "human"):
        return ("You", f"The {second} bot") if first == "human" else (f"The {first} bot", "You")
    return PLAYERS


def status(game: Game) -> str:
    """Who is to move, or who has won."""
    names = player_names(game.players)
    if game.winner is not None:
        return "You win!" if names[game.winner] == "You" else f"{names[game.winner]} wins."
    return "Your move." if names[game.turn] == "You" else f"{names[game.turn]} to move."


def history(game: Game, since: int) -> list[str]:
    """A line for each move from the ply `since` on, saying who played what."""
    names = player_names(game.players)
    position, lines = game.start, []
    for ply, move in enumerate(game.moves):
        if ply >= since:
            lines.append(f"{names[(game.first + ply) % 2]}: {position.describe(move)}")
        position = position.play(move)
    return lines


def match_caption(result: MatchResult) -> str:
    return f"{plural(result.games, 'game')} of {clip(str(result.position), 60)}, seed {result.seed}"


@dataclass(frozen=True)
class ReviewTable:
    """A review as text in cells. Each row has its ply, or a range of plies that are left out."""

    caption: str
    head: list[str]
    rows: list[tuple[int | range, list[str]]]
    blunders: frozenset[int]

    @classmethod
    def of(cls, review: Review, names: tuple[str, str]) -> "ReviewTable":
        judgements, blunders = review.judgements, frozenset(review.blunders)
        head = ["Move", "Player", "Position", "Played", "Verdict", *(["Better"] if blunders else [])]

        def cells(ply: int) -> list[str]:
            judgement = judgements[ply]
            position, better = judgement.position, judgement.better_move
            return [
                f"{ply + 1:,}",
                names[review.seat(ply)],
                clip(str(position), 60),
                position.describe(judgement.move),
                VERDICTS[judgement.quality],
                "" if better is None else position.describe(better),
            ][: len(head)]

        plies = abridge(len(judgements), MOST_MOVES, blunders)
        rows = [(ply, [] if isinstance(ply, range) else cells(ply)) for ply in plies]
        caption = f"{plural(len(judgements), 'move')}, {plural(len(blunders), 'blunder')}"
        return cls(caption, head, rows, blunders)

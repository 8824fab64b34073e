"""`connect`, and the calls that are not about one game."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from nimatron._client import wire
from nimatron._client.errors import ServerError
from nimatron._client.game import RemoteGame
from nimatron._client.transport import Json, Tls, Transport
from nimatron._core import BOTS, Analysis, Bot, GameRecord, InvalidArgument, Position


def connect(address: str, *, key: str | None = None, tls: Tls | None = None, timeout: float = 60) -> "Server":
    """A server, such as "127.0.0.1:50051" or "https://games.example.com". A wrong address or key fails here.

    `tls` is True, a PEM file of the authority to trust, or an `ssl.SSLContext`. A call that meets a lost
    connection or a busy server is sent again for up to `timeout` seconds, and takes effect once.
    """
    transport = Transport(address, key, tls, timeout)
    try:
        transport.call("AnalysisService/ListRulesets", {}, min(timeout, 1))
    except ServerError as error:
        # A guest has no key, and needs none.
        if key or error.reason != "wrong-api-key":
            raise
    return Server(transport)


@dataclass(frozen=True, kw_only=True)
class GameEvent:
    """One event of the feed."""

    __module__ = "nimatron"

    sequence: int
    kind: str
    """Such as "created", "joined", "moved", "resigned" or "deleted"."""
    game_id: str
    game: RemoteGame | None
    """The game as it then stood, unless it has since been deleted."""
    winner: int | None
    """Set in the one event that decides a game, as are the rest. They stay after the game is deleted."""
    player_ids: tuple[str, ...]
    label: str
    end_reason: str | None


class Server:
    """A Nimatron server, from `connect`. Threads may share it."""

    __module__ = "nimatron"

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def analyse(self, position: Position | str, max_moves: int = 100) -> Analysis:
        """As `Position.analyse`, under the server's budget."""
        reply = self.call(
            "AnalysisService/Analyse", notation=wire.notation(position), max_moves=min(max_moves, 2**31 - 1)
        )
        return wire.read_analysis(reply["analysis"])

    def new_game(
        self,
        position: Position | GameRecord | str,
        players: Sequence[str | Bot] = ("human", "human"),
        *,
        first: int | Literal["random"] | None = None,
        seed: int | None = None,
        label: str = "",
        player_ids: Sequence[str] = (),
        allow_undo: bool = False,
        move_time_limit: float | None = None,
        clock: float | tuple[float, float] | None = None,
        advice: Literal["any-time", "after-game"] | None = None,
        rematch_by_consent: bool | None = None,
        token_access: bool = False,
        open_to_anyone: bool = False,
    ) -> RemoteGame:
        """Creates a game, in which you hold each "human" seat. An "open" seat gets an invitation.

        Times are in seconds, and `clock` is the initial time, or that and the increment.
        The options are `NewGame`'s.
        """
        if isinstance(players, str):
            raise InvalidArgument(f'players is a pair such as ("human", "perfect"), not {players!r}')
        if isinstance(player_ids, str):
            raise InvalidArgument(f"player_ids is a pair, with an id for each seat, not {player_ids!r}")
        if first not in (None, 0, 1, "random"):
            raise InvalidArgument(f'first is 0, 1 or "random", not {first!r}')
        names = [player.name if isinstance(player, Bot) else player for player in players]
        reply = self.call(
            "GameService/NewGame",
            **(
                {"record": str(position)}
                if isinstance(position, GameRecord)
                else {"notation": wire.notation(position)}
            ),
            players=[wire.constant("PLAYER", name, ["human", "open", *BOTS]) for name in names],
            first={0: "FIRST_SEAT_0", 1: "FIRST_SEAT_1", "random": "FIRST_RANDOM", None: None}[first],
            seed=wire.signed(seed),
            label=label,
            player_ids=list(player_ids),
            allow_undo=allow_undo,
            move_time_limit=wire.duration(move_time_limit),
            clock=wire.clock(clock),
            advice=advice and wire.constant("ADVICE", advice, ["any-time", "after-game"]),
            rematch_by_consent=rematch_by_consent,
            token_access=token_access,
            open_to_anyone=open_to_anyone,
            request_id=str(uuid.uuid4()),
        )
        return RemoteGame(self._transport, reply.pop("game"), reply)

    def join(self, invitation: str | RemoteGame, *, player_id: str = "") -> RemoteGame:
        """Takes an open seat: by its invitation, or in a game from `games(open_to_anyone=True)`."""
        claim = (
            {"game_id": invitation.id} if isinstance(invitation, RemoteGame) else {"invitation": invitation}
        )
        reply = self.call("GameService/JoinGame", **claim, player_id=player_id, request_id=str(uuid.uuid4()))
        tokens = [reply["seatToken"] if seat == reply["seat"] else "" for seat in (0, 1)]
        return RemoteGame(self._transport, reply["game"], {"seatTokens": tokens})

    def game(
        self,
        game_id: str,
        *,
        seat_tokens: Sequence[str] = ("", ""),
        spectator_token: str = "",
        owner_token: str = "",
    ) -> RemoteGame:
        """A game that exists, with whichever of its tokens you have kept."""
        if isinstance(seat_tokens, str) or len(seat_tokens) != 2:
            raise InvalidArgument('seat_tokens names both seats, with "" for one that you do not hold')
        token = next(filter(None, seat_tokens), spectator_token)
        secrets = {"seatTokens": seat_tokens, "spectatorToken": spectator_token, "ownerToken": owner_token}
        return RemoteGame(
            self._transport, self.call("GameService/GetGame", game_id=game_id, token=token)["game"], secrets
        )

    def games(
        self,
        *,
        status: Literal["waiting", "active", "over", "cancelled"] | None = None,
        label: str = "",
        player_id: str = "",
        open_to_anyone: bool = False,
    ) -> Iterator[RemoteGame]:
        """The games that match, newest first."""
        phase = status and wire.constant("GAME_STATUS", status, ["waiting", "active", "over", "cancelled"])
        filters = {"status": phase, "label": label, "player_id": player_id, "open_to_anyone": open_to_anyone}
        page_token = None
        while page_token != "":
            page = self.call("GameService/ListGames", **filters, page_token=page_token)
            yield from (RemoteGame(self._transport, game) for game in page["games"])
            page_token = page["nextPageToken"]

    def events(self, *, after: int | None = None) -> Iterator[GameEvent]:
        """The feed after that sequence number, or from the oldest event kept. It waits for more, for ever."""

        def request() -> Json:
            return {"afterSequence": after}

        for message in self._transport.stream("GameService/WatchEvents", request):
            if event := message.get("event"):
                after, result = int(event["sequence"]), event.get("result", {})
                yield GameEvent(
                    sequence=after,
                    kind=wire.word(event["event"], "EVENT"),
                    game_id=event["gameId"],
                    game=RemoteGame(self._transport, event["game"]) if "game" in event else None,
                    winner=result.get("winner"),
                    player_ids=tuple(result.get("playerIds", ())),
                    label=result.get("label", ""),
                    end_reason=wire.word(result["endReason"], "END_REASON") if result else None,
                )

    def call(self, name: str, /, **fields: Any) -> Json:
        """Any call that is no stream, such as "AnalysisService/GetScene", in the protocol's JSON.

        Like every call it may be sent twice, so give a `request_id` to one that changes a game.
        """
        return self._transport.call(
            name, {field: value for field, value in fields.items() if value is not None}
        )

    def close(self) -> None:
        """Closes the idle connections. A later call opens another."""
        self._transport.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Server {self._transport.url}>"

"""Plays a game against a bot, taking the server's advice, and then prints it as a spectator sees it.

    pip install grpcio grpcio-reflection
    python play.py [ADDRESS]

It learns the protocol by reflection, so there is no code to generate. Set NIMATRON_API_KEY if the
server needs a key.
"""

import os
import sys
import time
import uuid
from typing import Any

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase


class Nimatron:
    def __init__(self, address: str, key: str | None) -> None:
        self.channel = grpc.insecure_channel(address)
        self.protocol = DescriptorPool(ProtoReflectionDescriptorDatabase(self.channel))
        self.metadata = [("authorization", f"Bearer {key}")] if key else []

    def call(self, path: str, **fields: Any) -> Any:
        service, name = path.split("/")
        method = self.protocol.FindServiceByName(f"nimatron.v1.{service}").methods_by_name[name]
        request, reply = GetMessageClass(method.input_type), GetMessageClass(method.output_type)
        kind = self.channel.unary_stream if method.server_streaming else self.channel.unary_unary
        stub = kind(f"/nimatron.v1.{path}", request.SerializeToString, reply.FromString)
        return stub(request(**fields), metadata=self.metadata)

    def change(self, path: str, **fields: Any) -> Any:
        """Retries while the server is away. The request id makes that safe."""
        fields["request_id"] = str(uuid.uuid4())
        for pause in [0.1, 0.5, 2, 5]:
            try:
                return self.call(path, **fields)
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE:
                    raise
                time.sleep(pause)
        return self.call(path, **fields)


def main(address: str = "127.0.0.1:50051") -> None:
    server = Nimatron(address, os.environ.get("NIMATRON_API_KEY"))
    created = server.change(
        "GameService/NewGame", notation="nim 3 5 7", players=["PLAYER_HUMAN", "PLAYER_HARD"]
    )
    game = created.game
    while not game.HasField("winner"):
        advice = server.call("AnalysisService/Analyse", notation=game.notation).analysis
        game = server.change(
            "GameService/MakeMove",
            game_id=game.id,
            seat_token=created.seat_tokens[0],
            move=advice.best_move,
            expected_revision=game.revision,
        ).game

    for seen in server.call("GameService/WatchGame", game_id=game.id, after_revision=0):
        print(f"{seen.game.notation:12}{seen.game.last_move.description}".rstrip())
    print(f"Seat {game.winner} wins.")


if __name__ == "__main__":
    main(*sys.argv[1:])

// Plays a game against a bot, taking the server's advice, while a spectator prints it live.
//
//     npm ci
//     node play.js [ADDRESS]
//
// Set NIMATRON_API_KEY if the server needs a key.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";

const protocol = loader.loadSync(["nimatron/v1/game_service.proto", "nimatron/v1/analysis_service.proto"], {
  includeDirs: [fileURLToPath(new URL("../../../proto", import.meta.url))],
  longs: String, // A heap can be larger than a JavaScript number holds exactly.
  enums: String,
});
const { GameService, AnalysisService } = grpc.loadPackageDefinition(protocol).nimatron.v1;

const address = process.argv[2] ?? "127.0.0.1:50051";
const games = new GameService(address, grpc.credentials.createInsecure());
const analyst = new AnalysisService(address, grpc.credentials.createInsecure());
const metadata = new grpc.Metadata();
if (process.env.NIMATRON_API_KEY) metadata.set("authorization", `Bearer ${process.env.NIMATRON_API_KEY}`);

const call = (client, method, request) => promisify(client[method].bind(client))(request, metadata);

// Retries while the server is away. The request id makes that safe.
async function change(method, fields) {
  const request = { ...fields, requestId: randomUUID() };
  for (const pause of [100, 500, 2000, 5000]) {
    try {
      return await call(games, method, request);
    } catch (error) {
      if (error.code !== grpc.status.UNAVAILABLE) throw error;
      await sleep(pause);
    }
  }
  return call(games, method, request);
}

async function play(game, seatToken) {
  while (game.status === "GAME_STATUS_ACTIVE") {
    const { analysis } = await call(analyst, "analyse", { notation: game.notation });
    const move = analysis.bestMove;
    ({ game } = await change("makeMove", { gameId: game.id, seatToken, move, expectedRevision: game.revision }));
  }
}

async function watch(gameId) {
  for await (const { game } of games.watchGame({ gameId, afterRevision: 0 }, metadata)) {
    console.log(`${game.notation.padEnd(12)}${game.lastMove?.description ?? ""}`.trimEnd());
    if (game.status === "GAME_STATUS_OVER") console.log(`Seat ${game.winner} wins.`);
  }
}

const { game, seatTokens } = await change("newGame", {
  notation: "nim 3 5 7",
  players: ["PLAYER_HUMAN", "PLAYER_HARD"],
});
await Promise.all([watch(game.id), play(game, seatTokens[0])]);

// A game on the server, against a bot or a person, or only watched.

import { go, rewrite } from "../address.js";
import { pause, Refusal } from "../api.js";
import { loadCatalogue } from "../catalogue.js";
import { el, fill, say } from "../dom.js";
import { createPad } from "../parts/pad.js";
import { createScoreboard } from "../parts/scoreboard.js";
import { invitationCard, linksCard } from "../parts/share.js";
import { createSidebar } from "../parts/sidebar.js";
import { createTools } from "../parts/tools.js";
import { isBot, nameOf, newsOf, statusOf } from "../players.js";
import { loadGame, saveGame } from "../saved.js";
import { watch } from "../watch.js";
import { problem } from "./problem.js";

const BOT_PAUSE_MS = 600;

const stamped = (reply) => ({ ...reply, heardAt: performance.now() });

/** Moves the token of a link into this browser's keeping, and out of the address and the history. */
async function adopt(client, id, token) {
  const { seat } = await client.game("GetGame", { gameId: id, token });
  saveGame(id, seat === undefined ? { spectatorToken: token } : { tokens: { [seat]: token } });
  const chosen = String(seat ?? "none");
  rewrite("game", { id, seat: chosen });
  return chosen;
}

/** A server with keys gives a visitor no catalogue, and only this game. */
async function catalogueIfOpen(client) {
  try {
    return await loadCatalogue(client);
  } catch (error) {
    if (error.reason !== "WRONG_API_KEY") throw error;
    return undefined;
  }
}

export async function game({ id = "", seat, token }, client) {
  if (token) seat = await adopt(client, id, token);
  const { tokens, spectatorToken, invitation } = loadGame(id);
  // This tab plays the seat in its address, or else every seat that this browser holds.
  const seats = [0, 1].filter((held) => tokens[held] && (seat === undefined || seat === String(held)));
  const subject = { gameId: id, token: tokens[seats[0]] ?? spectatorToken };
  const forget = (error) => {
    if (error.reason === "GAME_NOT_FOUND" && seats.length) saveGame(id, { isOpen: false });
    throw error;
  };
  // The newest reply that has the game, and the game that the screen shows.
  let [latest, catalogue] = await Promise.all([
    client.game("GetGame", subject).then(stamped, forget),
    catalogueIfOpen(client),
  ]);
  let shown;
  let drawing = Promise.resolve();

  const name = (of) => nameOf(latest.game, seats, of);
  const [isOpenServer, hasAnalysis] = [Boolean(catalogue), !catalogue?.analysisDisabled];
  const drawn = () => drawing;
  const table = { subject, seats, tokens, isOpenServer, hasAnalysis, act, accept, openRematch, drawn };
  const tools = createTools(client, table);
  const makeMove = (move) => act("MakeMove", shown.turn, { ...move, expectedRevision: shown.revision });
  const pad = (table.pad = createPad(client, makeMove, tools.buttons));
  const scoreboard = createScoreboard(client.signal);
  const showPly = (ply, move) => pad.show({ ...subject, ply }, { move });
  const reviewing = hasAnalysis ? { showPly, mayAnalyse: isOpenServer } : null;
  const sidebar = createSidebar(client, subject, { nameOf: name, reviewing });
  const inviting = invitation && seats.length ? invitationCard(invitation) : el("div");
  const [heading, goal, status, news] = [el("h1"), el("p.muted"), el("strong"), el("span")];

  async function act(call, by, request) {
    await accept(await client.change(call, { gameId: id, seatToken: tokens[by], ...request }));
  }

  function openRematch(nextId) {
    saveGame(nextId, { tokens, spectatorToken });
    go("game", { id: nextId, seat });
  }

  // Replies to our own calls and the watch both come here, in any order.
  function accept(reply) {
    if (Number(reply.game.revision) > Number(latest.game.revision)) {
      latest = stamped(reply);
      drawing = drawing.then(draw);
    }
    return drawing;
  }

  // A bot answers at once. A short look at the board before its move lets a person see what each did.
  async function showBotThinking({ revision, event, lastMove, players }) {
    const isReply = event === "EVENT_MOVED" && isBot(players[lastMove.seat]);
    if (!shown || !isReply || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    say(status, `${name(lastMove.seat)} to move.`);
    const before = Number(revision) - 1;
    if (Number(shown.revision) < before) await pad.show({ ...subject, revision: before });
    await pause(BOT_PAUSE_MS, client.signal);
  }

  async function draw() {
    const [reply, now] = [latest, latest.game];
    if (now === shown) return;
    if (shown && now.nextGameId) return openRematch(now.nextGameId);
    if (shown?.status !== "GAME_STATUS_OVER") {
      pad.allow(false);
      await showBotThinking(now);
      const board = await pad.show({ ...subject, revision: now.revision });
      say(heading, board?.title ?? "A game");
      say(goal, board?.scene.captions[0] ?? "");
    }
    shown = now;
    const [isActive, isWaiting] = ["ACTIVE", "WAITING"].map((state) => now.status === `GAME_STATUS_${state}`);
    inviting.hidden = !isWaiting;
    pad.allow(seats.includes(now.turn));
    pad.retire(!isActive || !seats.length);
    say(status, statusOf(now, seats));
    say(news, newsOf(now, seats));
    banner.classList.toggle("won", seats.includes(now.winner));
    document.title = `${status.textContent} ${heading.textContent} · Nimatron`;
    scoreboard.show(reply, name);
    tools.show(now);
    sidebar.show(now);
    if (!seats.length) return;
    const opponent = seats.length === 1 ? name(1 - seats[0]) : "Both sides";
    saveGame(id, { title: heading.textContent, opponent, seat, isOpen: isActive || isWaiting });
  }

  const banner = el("p.status", { role: "status", onclick: pad.focus }, status, " ", news);
  const watching = !seats.length && el("p.card", "You are watching this game.");
  const playing = el("div.table", banner, inviting, sidebar.steps, pad.element);
  // In a review the arrows step through the game, before the board can take them.
  playing.addEventListener("keydown", sidebar.onKey, { capture: true });
  const element = el(
    "div.screen",
    { onkeydown: tools.onKey },
    el("div.heading", el("div", heading, goal), scoreboard.element),
    el(
      "div.columns",
      playing,
      el("div.side", tools.advice, watching, sidebar.element, linksCard(table, name)),
    ),
  );

  await draw();
  watch(client, subject, accept)
    .catch(forget)
    .catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      fill(element, problem(error, "game").element);
    });
  return { element, focus: pad.focus };
}

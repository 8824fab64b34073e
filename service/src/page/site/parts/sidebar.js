// What stands beside a game: the moves so far, and at the end the review.

import { allPages, Refusal } from "../api.js";
import { el, fill, sentence } from "../dom.js";
import { createReview, moveLine } from "./review.js";

/** `reviewing` is for `createReview`, and is null where the server gives no analysis. */
export function createSidebar(client, subject, { nameOf, reviewing }) {
  const element = el("section.card");
  const steps = el("div");
  let latest, made;

  async function listMoves() {
    const moves = await allPages((page) => client.game("ListMoves", { ...subject, ...page }), "moves");
    const lines = moves.map(({ seat, description }) => el("li", moveLine(nameOf(seat), description)));
    return [el("h2", "Moves"), lines.length ? el("ol.moves", lines) : el("p.muted", "None yet.")];
  }

  async function review() {
    try {
      made = await createReview(client, subject, { nameOf, ...reviewing });
      fill(steps, made.steps);
      return made.list;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return [...(await listMoves()), el("p.muted", `There is no review. ${sentence(error.message)}`)];
    }
  }

  async function show(game) {
    // A review keeps its place when a rematch is offered.
    if (latest?.status === game.status && game.status !== "GAME_STATUS_ACTIVE") return;
    latest = game;
    element.ariaBusy = "true";
    const content = await (game.status === "GAME_STATUS_OVER" && reviewing ? review() : listMoves());
    if (game !== latest) return;
    element.ariaBusy = null;
    fill(element, content);
  }
  return { element, steps, show, onKey: (event) => made?.onkeydown(event) };
}

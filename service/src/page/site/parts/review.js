// A finished game, move by move, with a verdict on each.

import { address } from "../address.js";
import { allPages } from "../api.js";
import { button, capital, el, enable, fill, plural, say } from "../dom.js";

const VERDICTS = {
  QUALITY_KEEPS_WIN: ["good", "Keeps the win"],
  QUALITY_BLUNDER: ["bad", "Blunder"],
  QUALITY_ALREADY_LOST: ["plain", "Already lost"],
};

export const moveLine = (name, description) => el("span.move", el("b", `${name}:`), " ", description);

function verdictOn({ quality }) {
  const [tone, words] = VERDICTS[quality];
  return el(`span.tag.${tone}`, words);
}

/**
 * Gives `steps`, to stand above the board, `list`, and `onkeydown` for the board's keys. `showPly` draws the
 * board after that many moves, perhaps with a move marked.
 */
export async function createReview(client, subject, { nameOf, showPly, mayAnalyse }) {
  const entries = await allPages((page) => client.analysis("ReviewGame", { ...subject, ...page }), "entries");
  const end = entries.length;
  let at = end;

  const caption = el("p", { role: "status" });
  const analyse = el("a", "Analyse this position");
  const better = button("button.small", "Show the better move", () =>
    step(at, better.ariaPressed !== "true"),
  );
  const back = button("button", "← Back", () => step(at - 1));
  const next = button("button", "Next →", () => step(at + 1));
  const first = button("button", "First move", () => step(0));
  const lines = entries.map(({ seat, judgement }, ply) => {
    const words = [
      moveLine(nameOf(seat), judgement.description),
      verdictOn(judgement),
      judgement.betterMove && el("span.better", `Better: ${judgement.betterMoveDescription}`),
    ];
    return button("button", words, () => step(ply));
  });

  function captionOf({ seat, judgement }, showsBetter) {
    const { description, betterMoveDescription, quality } = judgement;
    const words = showsBetter
      ? `${capital(betterMoveDescription)} would have won.`
      : `${nameOf(seat)}: ${description}. ${VERDICTS[quality][1]}.`;
    return `Move ${at + 1} of ${end}. ${words}`;
  }

  function draw(showsBetter) {
    const entry = entries[at];
    say(caption, entry ? captionOf(entry, showsBetter) : "The final position. Step back to review the game.");
    lines.forEach((line, ply) => (line.ariaCurrent = ply === at ? "step" : null));
    enable(first, at > 0);
    enable(back, at > 0);
    enable(next, at < end);
    better.hidden = !entry?.judgement.betterMove;
    better.ariaPressed = String(showsBetter);
    analyse.hidden = !entry || !mayAnalyse;
    analyse.href = address("analyse", { position: entry?.notation });
  }

  function step(ply, showsBetter = false) {
    at = Math.max(0, Math.min(end, ply));
    draw(showsBetter);
    const judgement = entries[at]?.judgement;
    showPly(at, showsBetter ? judgement.betterMove : judgement?.move);
    // Only the list itself scrolls to the move, since on a phone it is far below the board.
    const line = lines[Math.min(at, end - 1)];
    const top = Math.min(moves.scrollTop, line.offsetTop);
    moves.scrollTop = Math.max(top, line.offsetTop + line.offsetHeight - moves.clientHeight);
    steps.scrollIntoView({ block: "nearest" });
  }

  function onkeydown(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || !end || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    // A control that the step hides would take the focus with it.
    if (event.target === better || event.target === analyse) (by < 0 ? back : next).focus();
    step(at + by);
  }

  const steps = el("div.steps", { role: "group", ariaLabel: "Step through the game" });
  fill(steps, el("div.wrap", first, back, next), el("div.wrap.caption", caption, better, analyse));
  const moves = el(
    "ol.moves.review",
    { onkeydown },
    lines.map((line) => el("li", line)),
  );
  const blunders = entries.filter(({ judgement }) => judgement.quality === "QUALITY_BLUNDER").length;
  const list = [
    el("h2", "Review"),
    el("p.muted", `${plural(end, "move")}, ${plural(blunders, "blunder")}.`),
    moves,
  ];
  draw(false);
  return { steps: end > 0 && steps, list, onkeydown };
}

// The puzzle of the day: find a move that wins. The date is its seed, so everyone has the same one.

import { address } from "../address.js";
import { loadCatalogue } from "../catalogue.js";
import { button, capital, el, fill, plural, say } from "../dom.js";
import { explain, EXPLAINED } from "../parts/explanation.js";
import { createPad } from "../parts/pad.js";
import { load, save } from "../saved.js";
import { createGame } from "../start.js";

const DAY_MS = 86_400_000;
const LEVELS = ["easy", "medium", "hard"];

// Days count from 1970, and turn at the visitor's midnight.
const today = () => Math.floor((Date.now() - new Date().getTimezoneOffset() * 60_000) / DAY_MS);
const dateOf = (day) => new Date(day * DAY_MS).toISOString().slice(0, 10);

function streak() {
  const solved = new Set(load("puzzles") ?? []);
  const last = solved.has(today()) ? today() : today() - 1;
  let days = 0;
  while (solved.has(last - days)) days += 1;
  return days ? `You have solved ${plural(days, "day")} in a row.` : "Solve one each day to build a run.";
}

export async function puzzle(fields, client) {
  const { puzzleRulesets } = await loadCatalogue(client);
  const asked = Math.floor(Date.parse(fields.day) / DAY_MS);
  const day = asked >= 0 ? asked : today();
  const level = LEVELS.includes(fields.level) ? fields.level : "medium";
  const ruleset = puzzleRulesets[day % puzzleRulesets.length];
  const request = { notation: ruleset.name, difficulty: `DIFFICULTY_${level.toUpperCase()}`, seed: day };
  const { notation, solutions, legalMoveCount: moves } = await client.analysis("GetPuzzle", request);
  let hasLooked = false;

  const [status, news, run] = [el("strong", "Find a winning move."), el("span"), el("p", streak())];
  const banner = el("p.status", { role: "status", onclick: () => pad.focus() }, status, " ", news);
  const advice = el("div.advice");
  const reveal = button("button", "Show the answer", () => pad.waitFor(showAnswer()));
  const playOut = button("button.primary", "Play it out", () => pad.waitFor(playAgainstBot()), {
    hidden: true,
  });
  const pad = createPad(client, attempt, [playOut, reveal]);

  async function playAgainstBot() {
    playOut.hidden = true;
    try {
      (await createGame(client, notation, { opponent: "PLAYER_PERFECT" })).open();
    } finally {
      playOut.hidden = false;
    }
  }

  async function finish(headline, move) {
    const explained = await client.analysis("Analyse", { notation, ...EXPLAINED });
    const { description } = await pad.mark({ move });
    pad.allow(false);
    pad.retire(true);
    [reveal.hidden, playOut.hidden] = [true, false];
    say(status, headline);
    say(news, `A winning move is to ${description}.`);
    fill(advice, explain(explained));
    playOut.focus({ preventScroll: true });
  }

  async function showAnswer() {
    hasLooked = true;
    await finish("The answer:", solutions[0]);
  }

  async function attempt(given) {
    const { judgement } = await client.analysis("Analyse", { notation, maxMoves: 1, ...given });
    if (judgement.quality !== "QUALITY_KEEPS_WIN") {
      const reply = judgement.refutationDescription;
      const result = reply ? `your opponent wins by replying: ${reply}` : "the game ends and you lose";
      say(status, "Not that one.");
      say(news, `If you ${judgement.description}, ${result}.`);
      return pad.mark({});
    }
    if (day === today() && !hasLooked) save("puzzles", [...new Set([...(load("puzzles") ?? []), day])]);
    say(run, streak());
    banner.classList.add("won");
    return finish("Solved!", judgement.move);
  }

  const drawn = await pad.show({ notation });
  say(news, drawn?.scene.captions[0] ?? "");
  const link = (words, changes, properties) =>
    el(
      "a.button.small",
      { href: address("puzzle", { day: fields.day, level, ...changes }), ...properties },
      words,
    );
  const date = new Date(day * DAY_MS).toLocaleDateString("en-GB", { dateStyle: "full", timeZone: "UTC" });
  const side = el(
    "section.card",
    el("h2", ruleset.title),
    el("p", `${solutions.length} of the ${moves} moves ${solutions.length === 1 ? "wins" : "win"}.`),
    el(
      "div.wrap",
      LEVELS.map((name) =>
        link(capital(name), { level: name }, { ariaCurrent: name === level ? "true" : null }),
      ),
    ),
    run,
    el(
      "div.wrap",
      link("← The day before", { day: dateOf(day - 1) }),
      day !== today() && link("Today", { day: undefined }),
    ),
  );
  const element = el(
    "div.screen",
    el("div.heading", el("div", el("h1", "Puzzle of the day"), el("p.muted", date))),
    el("div.columns", el("div.table", banner, pad.element, advice), el("div.side", side)),
  );
  return { element };
}

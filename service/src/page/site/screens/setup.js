// Sets up a game: its position and ending, the opponent, and who starts.

import { rewrite } from "../address.js";
import { Refusal } from "../api.js";
import { createBoard } from "../board.js";
import { loadCatalogue } from "../catalogue.js";
import { capital, choice, el, say, sentence, whileBusy } from "../dom.js";
import { createEditor } from "../parts/editor.js";
import { load, save } from "../saved.js";
import { createGame, DEFAULT_BOT } from "../start.js";

const OPPONENTS = [
  ["computer", "Computer"],
  ["friend", "Friend by link"],
  ["here", "Friend here"],
];
const STARTERS = [
  ["FIRST_SEAT_0", "You"],
  ["FIRST_SEAT_1", "Opponent"],
  ["FIRST_RANDOM", "Coin toss"],
];

/** Whether a game of the gallery is lost for whoever starts. Any other position might take long to solve. */
async function isLostStart(client, { featured, others, analysisDisabled }, notation) {
  if (analysisDisabled || ![...featured, ...others].some((game) => game.notation === notation)) return false;
  try {
    const { analysis } = await client.analysis("Analyse", { notation, maxMoves: 0 });
    return analysis.outcome === "OUTCOME_LOSS";
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return false;
  }
}

export async function setup(fields, client) {
  const catalogue = await loadCatalogue(client);
  const { featured, bots } = catalogue;
  const opening = await client.analysis("DescribePosition", {
    notation: fields.position ?? featured[0].notation,
  });
  let kind = OPPONENTS.some(([name]) => name === fields.opponent) ? fields.opponent : "computer";
  const isLost = await isLostStart(client, catalogue, opening.notation);
  let position, chosenFirst;

  // Until the visitor chooses, a start that is lost goes to the computer.
  const computerStarts = () => !chosenFirst && isLost && kind === "computer" && position === opening.notation;
  const first = () => chosenFirst ?? (computerStarts() ? "FIRST_SEAT_1" : "FIRST_SEAT_0");
  const why = el("p.muted", "Whoever starts here loses against perfect play, so the computer starts.");
  const starters = choice("Who starts", STARTERS, first(), (chosen) => {
    chosenFirst = chosen;
    showFirst();
  });
  starters.append(why);
  function showFirst() {
    starters.querySelector(`[value=${first()}]`).checked = true;
    why.hidden = !computerStarts();
  }

  const [heading, rules, picture] = [el("h1"), el("p.lead"), el("div.preview")];
  const board = createBoard(picture);
  async function preview({ notation, title }) {
    position = notation;
    say(heading, title);
    showFirst();
    say(fault, "");
    rewrite("setup", { position, opponent: kind });
    const { scene } = await client.analysis("GetScene", { notation });
    if (notation !== position) return;
    board.show(scene);
    say(rules, [...new Set(scene.panels.map((panel) => panel.rule)), scene.captions[0]].join(" "));
  }
  const editor = createEditor(client, preview);

  const chosenBot = load("bot") ?? DEFAULT_BOT;
  const level = el(
    "select",
    { onchange: () => save("bot", level.value) },
    bots.map(
      ({ player, name, summary }) =>
        new Option(`${capital(name)}: ${summary}`, player, false, player === chosenBot),
    ),
  );
  const casual = el("input", { type: "checkbox" });
  const levelField = el("label.field", "Level", level);
  const casualField = el("label.check", casual, "Allow hints and undo");
  const submit = el("button.primary");
  const fault = el("p.fault", { role: "status" });

  function choose(chosen) {
    kind = chosen;
    showFirst();
    levelField.hidden = kind !== "computer";
    casualField.hidden = kind !== "friend";
    say(submit, kind === "friend" ? "Get a link to send" : "Start the game");
  }

  async function start() {
    const described = await editor.settled();
    if (!described) return;
    if (described.over) return say(fault, "This position has no move to make. Add something to the board.");
    const opponent = { computer: level.value, friend: "PLAYER_OPEN", here: "PLAYER_HUMAN" }[kind];
    try {
      const isCasual = kind !== "friend" || casual.checked;
      (await createGame(client, described.notation, { opponent, first: first(), isCasual })).open();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(fault, sentence(error.message));
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    whileBusy(submit, start);
  }

  const form = el(
    "form.card.form",
    { onsubmit },
    editor.controls,
    editor.field,
    choice("Opponent", OPPONENTS, kind, choose),
    levelField,
    casualField,
    starters,
    el("div.submit", submit, fault),
  );
  choose(kind);
  editor.show(opening);
  await preview(opening);
  return { element: el("div.screen.columns.even", el("div.sticky", heading, rules, picture), form) };
}

// Any position: who wins and why, with moves to try. The address holds the position.

import { address, advance, rewrite } from "../address.js";
import { Refusal } from "../api.js";
import { loadCatalogue } from "../catalogue.js";
import { button, capital, el, enable, fill, say, sentence } from "../dom.js";
import { createEditor } from "../parts/editor.js";
import { explain, EXPLAINED } from "../parts/explanation.js";
import { createPad } from "../parts/pad.js";
import { problem } from "./problem.js";

const MOST_WINNING_MOVES = 6;

export async function analyse(fields, client) {
  const { featured, others, analysisDisabled } = await loadCatalogue(client);
  if (analysisDisabled) return problem({ reason: "ANALYSIS_DISABLED" }, "analyse");
  // The position, and the moves tried on the way to it, each with the position that it was made `from`.
  let notation;
  let line = [];
  // Ends the analysis of a position that has been left, which frees the server of it too.
  let analysing;
  // A run of edits is one step for Back. Enter ends it, and so does any other control.
  let isEditing = false;

  const describe = (text) => client.analysis("DescribePosition", { notation: text });
  const back = button("button", "Take back", () => pad.waitFor(takeBack()));
  const playFromHere = el("a.button", "Play from here");
  const pad = createPad(client, tryMove, [back, playFromHere]);
  // While the field cannot be read, what is shown is about some other position.
  const fade = (isFaulty) => (table.inert = reasons.inert = isFaulty);
  const editor = createEditor(client, (described) => show(described, [], true), fade);
  const [verdict, goal, tried] = [el("strong"), el("span"), el("p.muted")];
  const why = el("section.card");

  async function goTo(text, newLine) {
    const described = await describe(text);
    editor.show(described);
    await show(described, newLine);
  }

  async function tryMove(move) {
    const [from, before] = [notation, line];
    const played = await client.analysis("Play", { notation, ...move });
    if (from === notation) await goTo(played.notation, [...before, { from, words: played.description }]);
  }

  function takeBack() {
    pad.focus();
    return goTo(line.at(-1).from, line.slice(0, -1));
  }

  async function show(described, newLine, isEdit = false) {
    const isStep = notation && notation !== described.notation && !(isEdit && isEditing);
    if (isStep) isEditing = isEdit;
    [notation, line] = [described.notation, newLine];
    (isStep ? advance : rewrite)("analyse", { position: notation }, line);
    const isMisere = described.position.ending === "ENDING_MISERE";
    say(goal, sentence(isMisere ? described.misereGoal : described.normalGoal));
    say(tried, line.length ? sentence(`tried: ${line.map(({ words }) => words).join("; ")}`) : "");
    enable(back, line.length > 0);
    playFromHere.hidden = described.over;
    playFromHere.href = address("setup", { position: notation });
    pad.allow(!described.over);
    analysing?.abort();
    analysing = new AbortController();
    judge(client.until(analysing.signal), described.over);
    await pad.show({ notation, start: line[0]?.from });
  }

  async function judge(client, isOver) {
    say(verdict, "Working it out…");
    why.inert = true;
    try {
      const request = { notation, ...EXPLAINED, maxMoves: MOST_WINNING_MOVES };
      const reply = await client.analysis("Analyse", request);
      const { analysis, explanation } = reply;
      const wins = await Promise.all(
        analysis.winningMoves.map((move) => client.analysis("Play", { notation, move })),
      );
      const outcomes = isOver ? ["has won", "has lost"] : ["wins", "loses"];
      say(verdict, `The player to move ${outcomes[analysis.outcome === "OUTCOME_WIN" ? 0 : 1]}.`);
      const theory = explain(reply, why.querySelector("details")?.open ?? !reply.hint.rule);
      const lead = wins.length ? winningMoves(wins, analysis) : el("p", explanation.summary);
      fill(why, el("h2", "Why"), lead, theory);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(verdict, "No verdict.");
      fill(why, el("h2", "Why"), el("p", sentence(error.message)));
    }
    why.inert = false;
  }

  function winningMoves(wins, { moreMoves }) {
    const offer = ({ move, description }) =>
      button("button.small", capital(description), () => {
        pad.focus();
        pad.waitFor(tryMove({ move }));
      });
    const all = wins.length > 1 ? "These moves win:" : "One move wins:";
    return [el("p", moreMoves ? "Some of the winning moves:" : all), el("div.wrap", wins.map(offer))];
  }

  const example = ({ title, notation }) =>
    el("li", el("a", { href: address("analyse", { position: notation }) }, title));
  async function onsubmit(event) {
    event.preventDefault();
    await editor.settled();
    isEditing = false;
  }
  const status = el("p.status", { role: "status", onclick: pad.focus }, verdict, " ", goal);
  const examples = el(
    "details.card",
    el("summary", "Other games"),
    el("ul.examples", [...featured, ...others].map(example)),
  );
  const [table, reasons] = [el("div.table", status, pad.element, tried), el("div", why)];
  const element = el(
    "div.screen",
    el("h1", "Analyse"),
    el(
      "div.card.editing",
      el("form", { onsubmit }, editor.field),
      el("details", el("summary", "Edit the board and the ending"), editor.controls),
    ),
    el("div.columns", table, el("div.side", reasons, examples)),
  );
  element.addEventListener("focusin", () => (isEditing = false));

  const wanted = fields.position ?? featured[0].notation;
  try {
    await goTo(wanted, history.state ?? []);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await goTo(featured[0].notation, []);
    editor.showFault(wanted, error);
    rewrite("analyse", fields);
  }
  return { element };
}

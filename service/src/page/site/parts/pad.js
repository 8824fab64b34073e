// A board to move on, with the button that plays the move. The server turns the clicks into that move.

import { connection, Refusal } from "../api.js";
import { createBoard } from "../board.js";
import { button, capital, el, enable, say, sentence } from "../dom.js";

const HOW = "Pick on the board, then press the button. By keyboard: arrows move, Space picks, Enter plays.";

/** `onMove` gets `{ move }` or `{ moveText }`, and may throw a Refusal. `tools` stand beside the button. */
export function createPad(client, onMove, tools = []) {
  // What GetScene is asked about, and what the board now shows. They differ while a new position loads.
  let subject, shown;
  let reply = {};
  let clicks = [];
  let picking = Promise.resolve();
  let [isAllowed, isPlaying, waits] = [true, false, 0];

  const stage = el("div.stage");
  const board = createBoard(stage, { onPick: pick, onPlay: playPicked, onClear: () => mark({}) });
  const playButton = button("button.primary.play", "", playPicked);
  const note = el("p.note", { role: "status" });
  const entry = el("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const typing = el(
    "form.inline",
    { onsubmit: playTyped },
    el("label", "Your move", entry),
    el("button", "Play it"),
  );
  const help = el("details.help", el("summary", "How to move"), el("p", HOW, " Or type the move:"), typing);
  const element = el("div.pad", stage, el("div.dock", note, el("div.controls", playButton, tools)), help);

  const isLive = () => isAllowed && shown === subject && !isPlaying;

  function draw() {
    board.show(reply.scene, { enabled: isLive(), waiting: waits > 0, ready: Boolean(reply.move) });
    stage.classList.toggle("offline", !connection.isUp);
    say(playButton, reply.move && isAllowed ? capital(reply.description) : "Pick on the board");
    enable(playButton, isLive() && reply.move);
  }

  /** Shows the board as waiting until `work` is done, and then any refusal. */
  async function waitFor(work) {
    waits += 1;
    draw();
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      say(note, sentence(error.message));
    } finally {
      waits -= 1;
      draw();
    }
  }

  async function load(of, marks) {
    const answer = await client.analysis("GetScene", { ...of, ...marks });
    if (of !== subject) return answer;
    [shown, reply] = [of, answer];
    if (!answer.clickRefused) clicks = marks.clicks ?? [];
    say(note, sentence(answer.objection));
    return answer;
  }

  // Picks go one at a time, so a slow line loses none. Those on a board that has gone are dropped.
  function enqueue(marks) {
    const of = subject;
    const loading = picking.then(() => of === subject && load(of, marks()));
    picking = loading.catch(() => {});
    return waitFor(loading);
  }

  function pick(target) {
    enqueue(() => ({ clicks: [...clicks, target] }));
  }

  function mark(marks) {
    return enqueue(() => marks);
  }

  async function play(given) {
    if (!isLive()) return;
    const of = subject;
    isPlaying = true;
    board.focus();
    try {
      await waitFor(picking.then(() => of === subject && given() && onMove(given())));
    } finally {
      isPlaying = false;
      draw();
    }
  }

  function playPicked() {
    play(() => reply.move && { move: reply.move });
  }

  async function playTyped(event) {
    event.preventDefault();
    const moveText = entry.value.trim();
    if (!moveText) return;
    if (!isLive()) return say(note, "Wait for your turn.");
    const playing = play(() => ({ moveText }));
    entry.focus();
    await playing;
    entry.select();
  }

  connection.addEventListener("change", draw, { signal: client.signal });

  return {
    element,
    waitFor,
    mark,
    focus: board.focus,
    /** Shows another position: the fields that name it to GetScene, and perhaps a move to mark. */
    show(fields, marks = {}) {
      subject = fields;
      return waitFor(load(fields, marks));
    },
    allow(mayMove) {
      isAllowed = mayMove;
      draw();
    },
    /** Hides the means to move, on a board where nobody will again. */
    retire(isRetired) {
      playButton.hidden = help.hidden = isRetired;
    },
  };
}

// A player's buttons: hint, undo and resign, calling off a game that waits, and playing again.

import { button, el, enable, fill, say } from "../dom.js";
import { confirm } from "./confirm.js";
import { explain, EXPLAINED } from "./explanation.js";

/** `table` is the game screen's state and means: see `screens/game.js`. */
export function createTools(client, table) {
  const { subject, seats } = table;
  const advice = el("div.advice", { ariaLive: "polite" });
  let game;
  let pressed = Promise.resolve();

  // A press waits for those before it and for the board, and counts only if its button is then still usable.
  function tool(name, words, action, properties) {
    function press() {
      const acting = pressed
        .then(table.drawn)
        .then(() => !control.hidden && control.ariaDisabled !== "true" && action());
      pressed = acting.catch(() => {});
      // The next Enter should play a move, and not press this again.
      table.pad.focus();
      table.pad.waitFor(acting);
    }
    const control = el(name, { type: "button", onclick: press, ...properties }, words);
    return control;
  }

  async function giveHint() {
    const asked = game;
    const reply = await client.analysis("Analyse", { ...subject, ...EXPLAINED });
    if (game !== asked) return;
    fill(advice, el("p", el("strong", reply.hint.summary)), explain(reply));
    if (reply.hint.winningMove) return table.pad.mark({ move: reply.hint.winningMove });
    // With no move to mark, the words are all that shows, and on a phone they lie below the window.
    advice.scrollIntoView({ block: "nearest" });
  }

  async function giveUp() {
    const seat = seats.includes(game.turn) ? game.turn : seats[0];
    if (await confirm("Resign this game? It counts as a loss.", "Resign", "Keep playing")) {
      table.pad.focus();
      await table.pad.waitFor(table.act("Resign", seat));
    }
  }

  async function playAgain() {
    if (game.nextGameId) return table.openRematch(game.nextGameId);
    const seat = seats.find((seat) => seat !== game.rematchOfferedBy);
    const reply = await client.change("Rematch", { gameId: game.id, seatToken: table.tokens[seat] });
    if (reply.game) table.openRematch(reply.game.id);
  }

  const takeBack = () => table.act("UndoMove", game.undoSeat, { expectedRevision: game.revision });
  const callOff = async () => table.accept(await client.change("CancelGame", subject));

  const hint = tool("button", "Hint", giveHint, { ariaKeyShortcuts: "H" });
  const undo = tool("button", "Undo", takeBack, { ariaKeyShortcuts: "U" });
  const resign = button("button", "Resign", giveUp);
  const cancel = tool("button", "Call off", callOff);
  const again = tool("button.primary", "", playAgain);
  const another = el("a.button", { href: "#" }, "Another game");

  function show(now) {
    game = now;
    fill(advice);
    const is = (status) => game.status === `GAME_STATUS_${status}`;
    const isPlaying = is("ACTIVE") && seats.length > 0;
    hint.hidden = !isPlaying || game.advice !== "ADVICE_ANY_TIME" || !table.hasAnalysis;
    enable(hint, seats.includes(game.turn));
    undo.hidden = !isPlaying || !game.allowUndo;
    enable(undo, seats.includes(game.undoSeat));
    resign.hidden = !isPlaying;
    cancel.hidden = !is("WAITING") || !seats.length;
    again.hidden = !is("OVER") || !(seats.length || game.nextGameId);
    const hasAsked = seats.length === 1 && seats[0] === game.rematchOfferedBy;
    enable(again, !hasAsked);
    say(again, game.nextGameId ? "Next game" : hasAsked ? "Waiting for an answer…" : "Play again");
    another.hidden = !(is("OVER") || is("CANCELLED")) || !table.isOpenServer;
  }

  /** Plain letters only: a key with Ctrl is the browser's, and one in a field is text. */
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input"))
      return;
    const control = { h: hint, u: undo }[event.key.toLowerCase()];
    if (control && !control.hidden) control.click();
  }

  return { buttons: [again, another, hint, undo, resign, cancel], advice, show, onKey };
}

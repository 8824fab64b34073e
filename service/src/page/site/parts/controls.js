// Controls for each kind of board. They change a typed component in place, and call `changed`.

import { button, el, enable, fill } from "../dom.js";

// Larger boards are edited as notation.
const [MOST_HEAPS, MOST_COINS, LONGEST_SIDE] = [12, 20, 12];

/** A name for the board's pieces, and the controls. */
export function controlsFor(part, isHeapCountFixed, changed) {
  switch (part.boardKind) {
    case "BOARD_KIND_HEAPS":
    case "BOARD_KIND_LIMITED_HEAP":
      return [
        "Heaps",
        part.heaps.length > MOST_HEAPS ? asNotation() : heaps(part, isHeapCountFixed, changed),
      ];
    case "BOARD_KIND_COINS":
      return ["Coins", part.coins.length > MOST_COINS ? asNotation() : coins(part, changed)];
    case "BOARD_KIND_GRID":
    case "BOARD_KIND_COIN_GRID":
      return ["Size", grid(part, changed)];
    case "BOARD_KIND_BAR":
      return ["Size", bar(part, changed)];
    case "BOARD_KIND_TOKENS":
      return [
        "Graph",
        asNotation("3>2 is an arc from 3 to 2, and the numbers at the end are where the tokens stand."),
      ];
    case "BOARD_KIND_GRAPH":
    case "BOARD_KIND_GROUNDED_GRAPH":
      return ["Graph", asNotation("0-1 is an edge between vertices 0 and 1.")];
    default:
      return ["Board", asNotation()];
  }
}

const asNotation = (advice = "") => el("p.muted", `Edit it in the Position field. ${advice}`);

// A 64-bit number travels as a string, and BigInt keeps its digits.
function stepper(name, value, [least, most], onChange) {
  const isValid = (text) => /^\d+$/.test(text) && BigInt(text) >= least && !(BigInt(text) > most);
  function set(text) {
    if (isValid(text)) onChange((value = text));
  }
  function step(by) {
    set(String(BigInt(value) + by));
    input.value = value;
  }
  const input = el("input", {
    type: "text",
    inputMode: "numeric",
    value,
    ariaLabel: name,
    oninput: () => set(input.value.trim()),
    onblur: () => (input.value = value),
  });
  const less = button("button", "−", () => step(-1n), { ariaLabel: `${name}: one fewer` });
  const more = button("button", "+", () => step(1n), { ariaLabel: `${name}: one more` });
  return el("div.stepper", el("span", { ariaHidden: "true" }, name), el("div", less, input, more));
}

// A list that can be lengthened and shortened. Its two buttons are never redrawn, so they keep the focus.
function growing(noun, list, most, newItem, drawItem, changed) {
  const items = el("div.wrap");
  function draw() {
    fill(items, list.map(drawItem));
    enable(add, list.length < most);
    enable(remove, list.length > 1);
  }
  const control = (words, change) =>
    button("button.small", words, () => {
      change();
      draw();
      changed();
    });
  const add = control(`Add a ${noun}`, () => list.push(newItem));
  const remove = control(`Remove a ${noun}`, () => list.pop());
  draw();
  return [items, el("div.wrap", add, remove)];
}

function heaps(part, isCountFixed, changed) {
  const heap = (size, index) =>
    stepper(`Heap ${String.fromCharCode(65 + index)}`, size, [0], (text) => {
      part.heaps[index] = text;
      // A limit belongs to the old size. Without one, the heap is an opening.
      delete part.limit;
      changed();
    });
  if (isCountFixed) return el("div.wrap", part.heaps.map(heap));
  return growing("heap", part.heaps, MOST_HEAPS, "3", heap, changed);
}

function coins(part, changed) {
  const row = [...part.coins];
  function write() {
    part.coins = row.join("");
    changed();
  }
  function coin(side, index) {
    const turn = () => {
      control.textContent = row[index] = row[index] === "H" ? "T" : "H";
      control.ariaPressed = String(row[index] === "H");
      write();
    };
    const state = { ariaLabel: `Coin ${index + 1} shows heads`, ariaPressed: String(side === "H") };
    const control = button("button.coin", side, turn, state);
    return control;
  }
  return growing("coin", row, MOST_COINS, "H", coin, write);
}

function sides(rows, columns, resize) {
  if (Math.max(rows, columns) > LONGEST_SIDE || !rows || !columns) return asNotation();
  const range = [1, LONGEST_SIDE];
  return el(
    "div.wrap",
    stepper("Rows", String(rows), range, (text) => resize((rows = Number(text)), columns)),
    stepper("Columns", String(columns), range, (text) => resize(rows, (columns = Number(text)))),
  );
}

// The cells that were there stay as they were, and new ones are free, or heads.
function grid(part, changed) {
  const [width, ...cells] = part.numbers.map(Number);
  const cell = (row, column) => (column < width ? cells[row * width + column] : undefined) ?? 1;
  return sides(cells.length / width, width, (rows, columns) => {
    const resized = Array.from({ length: rows * columns }, (_, at) =>
      cell(Math.floor(at / columns), at % columns),
    );
    part.numbers = [columns, ...resized];
    changed();
  });
}

function bar(part, changed) {
  return sides(part.numbers.length, Number(part.numbers[0]), (rows, columns) => {
    part.numbers = Array(rows).fill(columns);
    changed();
  });
}

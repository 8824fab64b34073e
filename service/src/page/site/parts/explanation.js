// Why a position is won or lost: the plain rule first, and the theory on request.

import { el } from "../dom.js";

/** What to ask of Analyse, for `explain` to have all that it shows. */
export const EXPLAINED = { hint: true, explain: true, maxMoves: 1 };

export function explain({ hint, explanation: { reasons, table } }, isOpen = false) {
  const theory = el(
    "details.theory",
    { open: isOpen },
    el("summary", "The theory"),
    table && binaryTable(table),
    reasons.map((reason) => el("p", reason)),
  );
  return [hint.rule && el("p", hint.rule), (table || reasons.length > 0) && theory];
}

function binaryTable({ rows, omittedRows, columnSums, modulus, nimSum }) {
  const powers = columnSums.map((_, column) => BigInt(columnSums.length - 1 - column));
  const isOff = (column) => BigInt(columnSums[column]) % BigInt(modulus) !== 0n;
  const cells = (tag, texts) =>
    texts.map((text, column) => el(isOff(column) ? `${tag}.off` : tag, String(text)));
  const bits = (value) => powers.map((power) => (BigInt(value) >> power) & 1n);
  const line = (label, value, digits) =>
    el("tr", el("th", { scope: "row" }, label), el("td", value), cells("td", digits));
  const name = ({ label, size, value }) =>
    size === undefined || size === value ? label : `${label} (${size})`;
  const [weights, dots] = [powers.map((power) => 1n << power), powers.map(() => "⋮")];
  const lines = rows.map((row) => line(name(row), row.value, bits(row.value)));
  const table = el(
    "table.binary",
    el("thead", el("tr", el("td"), el("th", "Value"), cells("th", weights))),
    el("tbody", lines, omittedRows !== "0" && line(`${omittedRows} more`, "", dots)),
    el("tfoot", line("Column sum", "", columnSums), nimSum && line("Nim-sum", nimSum, bits(nimSum))),
  );
  return el("div.scroll", { role: "group", ariaLabel: "The values in binary", tabIndex: 0 }, table);
}

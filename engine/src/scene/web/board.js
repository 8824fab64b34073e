// Draws a scene, and reports clicks and keys. It knows no game. `board.css` holds its looks.
//
//   const board = createBoard(element, { onPick(target) {}, onPlay() {}, onClear() {} });
//   board.show(scene, { enabled: true, waiting: false, ready: false });
//   board.focus();
//   board.destroy();
//
// `scene` is `nimatron.v1.Scene` as proto3 JSON, with or without its defaults. The board draws its panels,
// and leaves its title and captions to the caller. In the widget, a game of your own adds items with `text`,
// of SHAPE_STATE and SHAPE_OPTION.
//
//   onPick   a click or Space on something with a button. It gets the button's `target`.
//   onPlay   Enter, when `ready`. Otherwise Enter picks.
//   onClear  Escape.
//   enabled  false while the user may not move. The focus stays, and no callback is called.
//   waiting  true while a reply is awaited. A bar shows it. Picks are still reported, for the caller to
//            queue, and Enter is held until the wait ends, since only then is `ready` known.
//   ready    true when a legal move is marked.
//
// With no callbacks the board is a still picture made of spans, which may stand inside a link or a button.

const SVG = "http://www.w3.org/2000/svg";
const KEYS = "Arrow keys move, Space picks, Enter plays, Escape clears.";
const FACES = { SHAPE_POISON: "☠\ufe0e", SHAPE_GAP: "…" };
const VERTEX_RADIUS = 13;

// A scene is first described as plain nodes, which `patch` then brings the page into line with.

const node = (tag, attributes, ...children) => ({ tag, attributes, children: children.flat().filter(Boolean) });
const span = (look, ...children) => node("span", { class: look }, ...children);
const shape = (tag, attributes, ...children) => ({ ...node(tag, attributes, ...children), namespace: SVG });
const classes = (...names) => names.filter(Boolean).join(" ");
const grouped = (number) => String(number ?? 0).replace(/\B(?=(\d{3})+$)/g, ",");
const point = (at) => [at?.x ?? 0, at?.y ?? 0];
const suffix = (name, prefix) => String(name ?? "").replace(prefix, "").toLowerCase().replace("_", "-");

function letters(number) {
  const rest = Math.floor((number - 1) / 26);
  return (rest ? letters(rest) : "") + String.fromCharCode(65 + ((number - 1) % 26));
}

// A button where the thing can be clicked on a live board, and otherwise a span.
function piece(thing, live, attributes, ...children) {
  const look = { ...attributes, class: classes(attributes.class, thing.marked && "nim-marked") };
  if (!live || !thing.button) return node("span", look, ...children);
  const control = {
    type: "button",
    "data-target": thing.button.target,
    "aria-label": thing.button.description,
    "aria-pressed": String(Boolean(thing.marked)),
    "aria-disabled": String(!live.enabled),
  };
  return node("button", { ...look, ...control }, ...children);
}

function drawItem(item, live) {
  const kind = suffix(item.shape, "SHAPE_");
  const number = item.number == null ? "" : String(item.number);
  if (kind === "row-number") return span("nim-row-number", number);
  if (kind === "column-letter") return span("nim-column-letter", number ? letters(Number(number)) : "…");
  const look = { class: classes("nim-item", `nim-${kind}`, item.changed && "nim-changed") };
  const face = span("nim-face", item.text || FACES[item.shape]);
  return piece(item, live, look, face, number && span("nim-number", number));
}

function drawRow(row, live) {
  if (row.omitted) return span("nim-omitted", row.omitted);
  const items = (row.items ?? []).map((item) => drawItem(item, live));
  if (isTiled(row)) return span("nim-tiles", items);
  const line = span(classes("nim-items", row.picksToEnd && "nim-to-end"), items);
  if (!row.label) return span("nim-row", line);
  const { name, count, largestCount, description, marked } = row.label;
  const room = { class: "nim-label", "aria-hidden": "true", "--digits": grouped(largestCount).length };
  const label = node("span", room, span("nim-name", name), span("nim-count", grouped(count)));
  const look = classes("nim-row nim-heap", marked && "nim-marked");
  return node("span", { class: look, role: "group", "aria-label": description }, label, line);
}

const isTiled = (row) => row.items?.[0]?.shape === "SHAPE_ROW_NUMBER";

// Rows of tiles share their columns, so they shrink together where other rows wrap.
function drawRows(rows, live) {
  const drawn = rows.map((row) => drawRow(row, live));
  const tiled = rows.filter(isTiled).map((row) => row.items);
  if (!tiled.length) return drawn;
  const columns = Math.max(1, ...tiled.map((items) => items.length - 1));
  const digits = Math.max(...tiled.map(([first]) => String(first.number ?? "").length));
  return span("nim-wide", node("span", { class: "nim-grid", "--columns": columns, "--digits": digits }, drawn));
}

function drawLink(link) {
  const [[x0, y0], [x1, y1], [x2, y2]] = [link.start, link.via, link.end].map(point);
  const look = classes("nim-link", link.marked && "nim-marked");
  if (x0 === x2 && y0 === y2) {
    const r = Math.hypot(x1 - x0, y1 - y0) / 2;
    return shape("circle", { class: look, cx: (x0 + x1) / 2, cy: (y0 + y1) / 2, r });
  }
  const [cx, cy] = [2 * x1 - (x0 + x2) / 2, 2 * y1 - (y0 + y2) / 2];
  let d = `M${x0} ${y0}Q${cx} ${cy} ${x2} ${y2}`;
  if (link.arrow) {
    const length = Math.max(1, Math.hypot(cx - x2, cy - y2));
    const [dx, dy] = [(cx - x2) / length, (cy - y2) / length];
    const at = (back, aside) => `${x2 + dx * back - dy * aside} ${y2 + dy * back + dx * aside}`;
    d += `M${at(VERTEX_RADIUS + 8, 4)} ${at(VERTEX_RADIUS + 2, 0)} ${at(VERTEX_RADIUS + 8, -4)}`;
  }
  return shape("path", { class: look, d });
}

function drawSpot(spot, live) {
  const [x, y] = point(spot.at);
  const look = classes("nim-spot", `nim-${suffix(spot.kind, "SPOT_KIND_")}`);
  return piece(spot, live, { class: look, "--x": x, "--y": y }, span("nim-face", spot.label));
}

function drawDiagram({ width = 1, height = 1, ground, links = [], spots = [], lines = [] }, live) {
  const picture = shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": lines.join("; ") || "A graph" },
    ground != null && shape("path", { class: "nim-ground", d: `M4 ${ground}H${width - 4}` }),
    links.map(drawLink),
  );
  const shown = spots.filter((spot) => live || spot.marked || spot.kind !== "SPOT_KIND_HANDLE");
  const size = { class: "nim-diagram", "--width": width, "--height": height };
  return span("nim-wide", node("span", size, picture, shown.map((spot) => drawSpot(spot, live))));
}

function drawPanel(panel, live) {
  if (panel.omitted) return span("nim-omitted", panel.omitted);
  return node(
    "span",
    { class: "nim-panel", role: "group", "aria-label": panel.title },
    panel.needsTitle && span("nim-title", panel.title),
    live && span("nim-rule", panel.rule),
    span("nim-pieces", panel.diagram && drawDiagram(panel.diagram, live), drawRows(panel.rows ?? [], live)),
  );
}

const written = new WeakMap();

// Elements are kept wherever they can be, so a redraw loses no click that is half made and restarts no
// animation. A name such as `--x` is set through the CSSOM, which a content security policy allows.
function patch(element, { attributes, children }) {
  const old = written.get(element) ?? {};
  for (const name of Object.keys({ ...old, ...attributes })) {
    const value = attributes[name];
    if (value === old[name]) continue;
    if (name.startsWith("--")) element.style.setProperty(name, value ?? "");
    else if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  written.set(element, attributes);
  children.forEach((child, index) => {
    const there = element.childNodes[index];
    const fits = there && there.localName === child.tag;
    const kept = fits ? there : create(child);
    if (child.tag) patch(kept, child);
    else if (kept.data !== child) kept.data = child;
    if (!there) element.append(kept);
    else if (!fits) there.replaceWith(kept);
  });
  while (element.childNodes.length > children.length) element.lastChild.remove();
}

function create({ tag, namespace }) {
  if (!tag) return document.createTextNode("");
  return namespace ? document.createElementNS(namespace, tag) : document.createElement(tag);
}

function centre(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2, height };
}

// The button that a key leads to: the next in order sideways, the nearest in sight up or down.
function neighbour(buttons, from, key) {
  const at = buttons.indexOf(from);
  const sideways = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 };
  if (key in sideways) return buttons[sideways[key]] ?? from;
  const sign = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!sign || !from) return undefined;
  const here = centre(from);
  const ranked = buttons
    .map((button) => [button, centre(button)])
    .filter(([, there]) => sign * (there.y - here.y) > here.height / 2)
    .map(([button, there]) => [button, 10 * Math.abs(there.y - here.y) + Math.abs(there.x - here.x)]);
  return ranked.sort((a, b) => a[1] - b[1])[0]?.[0] ?? from;
}

export function createBoard(element, { onPick, onPlay, onClear } = {}) {
  const still = !(onPick || onPlay || onClear);
  const root = document.createElement("span");
  element.append(root);
  let state = { enabled: false };
  // The target that has the board's one Tab stop, and the target of an Enter that is held.
  let stop = "";
  let held = null;

  const buttons = () => [...root.querySelectorAll("button")];
  const hasFocus = () => root.contains(root.getRootNode().activeElement);

  // When the stop's piece has gone, the stop moves to the end of the same row.
  function stopButton() {
    const all = buttons();
    const row = stop.slice(0, stop.lastIndexOf(":") + 1);
    return (
      all.find((button) => button.dataset.target === stop) ??
      all.findLast((button) => row && button.dataset.target.startsWith(row)) ??
      all[0]
    );
  }

  function placeStop() {
    const chosen = stopButton();
    for (const button of buttons()) button.tabIndex = button === chosen ? 0 : -1;
  }

  const focus = () => (stopButton() ?? root).focus({ preventScroll: true });

  function enter(target) {
    if (!state.enabled) return;
    if (state.waiting) held = target;
    else if (state.ready) onPlay?.();
    else if (buttons().some((button) => button.dataset.target === target)) onPick?.(target);
  }

  function show(scene, { enabled = true, waiting = false, ready = false } = {}) {
    state = { enabled, waiting, ready };
    const focused = hasFocus();
    const live = !still && state;
    const attributes = still
      ? { class: "nim-board nim-still", role: "img", "aria-label": scene?.title || "A board" }
      : {
          class: classes("nim-board", enabled && "nim-enabled", waiting && "nim-waiting"),
          role: "group",
          tabindex: -1,
          "aria-label": `Board. ${KEYS}`,
          "aria-busy": String(waiting),
        };
    patch(root, node("span", attributes, (scene?.panels ?? []).map((panel) => drawPanel(panel, live))));
    if (still) return;
    placeStop();
    if (focused) focus();
    if (held !== null && !waiting) {
      const target = held;
      held = null;
      // The caller is still drawing, and may not expect a callback until it has finished.
      queueMicrotask(() => enter(target));
    }
  }

  if (!still) {
    root.addEventListener("focusin", ({ target }) => {
      stop = target.dataset.target ?? stop;
      placeStop();
    });
    root.addEventListener("click", (event) => {
      const button = event.target.closest("button");
      if (!button) return focus();
      // Safari does not focus a button that is clicked.
      button.focus({ preventScroll: true });
      held = null;
      if (state.enabled) onPick?.(button.dataset.target);
    });
    root.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      const from = event.target.closest("button") ?? stopButton();
      const next = neighbour(buttons(), from, event.key);
      if (next) next.focus();
      else if (event.key === "Enter") {
        if (!event.repeat) enter(from?.dataset.target ?? "");
      } else if (event.key === "Escape") {
        held = null;
        if (state.enabled) onClear?.();
      } else return;
      event.preventDefault();
    });
  }

  function destroy() {
    state = { enabled: false };
    root.remove();
  }

  return { show, focus, destroy };
}

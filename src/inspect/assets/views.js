// The contents of a column: a list of rows, or a picture. Only what is in view is in the document, so size costs little.
// The input's text reaches the document as text nodes, or in SVG that the compiler has escaped.

const ROW_HEIGHT = 18;
const SPARE_ROWS = 20;
const GUTTER_COLUMNS = 16;
const LONGEST_ROW = 400;
const MOST_STAND_INS = 32;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function uniformity(entry) {
  return { true: "uniform", false: "divergent" }[current.entries[entry]?.uniform] ?? "";
}

/** The entries that stand for the selection in the stage that `node` shows: itself, and those that absorbed it. */
function standIns(node) {
  if (state.selected === null) return [];
  const place = (name) => current.stages.findIndex((stage) => stage.name === name);
  const name = node.closest("section")?.dataset.stage;
  const shown = name === "cfg" ? Infinity : place(name);
  const found = new Set([state.selected]);
  for (const entry of found) {
    const { absorbed_by: absorber, absorbed_into: replacements, code_at: end, merged_into: wider } = current.entries[entry];
    if (wider !== null && place("merge") <= shown) found.add(wider);
    if (absorber === null || place(absorber) > shown) continue;
    (found.size < MOST_STAND_INS ? replacements : [end ?? entry]).forEach((replacement) => found.add(replacement));
  }
  return [...found];
}

function highlight(node) {
  const replacements = standIns(node).slice(1);
  for (const part of node.querySelectorAll("[data-entry]")) {
    part.classList.toggle("selected", Number(part.dataset.entry) === state.selected);
    part.classList.toggle("replacement", replacements.includes(Number(part.dataset.entry)));
  }
}

/** The cycles of a line of assembly and the registers that are live after it, over a bar for the VGPRs. */
function costCells(cost, mostVgprs) {
  const cells = element("span", "costs", ...(cost ?? ["", "", ""]).map((figure) => element("span", "", `${figure}`)));
  cells.style.setProperty("--share", `${cost ? (100 * cost[2]) / mostVgprs : 0}%`);
  return cells;
}

/** Rows have a `text` and an `entry`, which is null for a label. They may have a `gutter`, a `style` and a `cost`. */
function list(rows) {
  const node = element("div", "sheet");
  const longest = rows.reduce((most, row) => Math.max(most, row.text.length), 0);
  const mostVgprs = rows.reduce((most, row) => Math.max(most, row.cost?.[2] ?? 0), 1);
  node.style.height = `${rows.length * ROW_HEIGHT}px`;
  node.style.width = `${Math.min(longest, LONGEST_ROW) + GUTTER_COLUMNS}ch`;
  function line(index) {
    const { text, entry, gutter = "", style = "", cost } = rows[index];
    const shown = text.length > LONGEST_ROW ? `${text.slice(0, LONGEST_ROW)}…` : text;
    const row = element("div", `row ${style} ${entry === null ? "label" : uniformity(entry)}`, shown);
    if (entry !== null) {
      row.prepend(cost === undefined ? element("span", "gutter", gutter) : costCells(cost, mostVgprs));
      Object.assign(row.dataset, { entry, row: index });
    }
    return row;
  }
  let [first, end, cursor] = [0, 0, null];
  function draw(top, bottom) {
    let from = Math.max(0, Math.floor(top / ROW_HEIGHT) - SPARE_ROWS);
    let to = Math.min(rows.length, Math.ceil(bottom / ROW_HEIGHT) + SPARE_ROWS);
    const marked = getSelection();
    // Text that is marked for copying has to stay.
    if (!marked.isCollapsed && node.contains(marked.anchorNode)) [from, to] = [Math.min(from, first), Math.max(to, end)];
    if (from >= end || to <= first) {
      node.replaceChildren();
      first = end = from;
    }
    for (; first < from; first++) node.firstChild.remove();
    for (; end > to; end--) node.lastChild.remove();
    while (first > from) node.prepend(line(--first));
    while (end < to) node.append(line(end++));
    node.style.paddingTop = `${first * ROW_HEIGHT}px`;
    highlight(node);
    [...node.children].forEach((row, place) => row.classList.toggle("cursor", first + place === at()));
  }
  /** The row that the keyboard is on. */
  const at = () => (rows[cursor]?.entry === state.selected ? cursor : null);
  function top(entry) {
    const index = entry === state.selected && at() !== null ? at() : rows.findIndex((row) => row.entry === entry);
    return index < 0 ? null : index * ROW_HEIGHT;
  }
  /** The entry of the next row in that direction. */
  function step(direction, entries, scrolled) {
    const known = entries.map(top).find((it) => it !== null);
    let index = known === undefined ? Math.ceil(scrolled / ROW_HEIGHT) : known / ROW_HEIGHT + direction;
    while (rows[index]?.entry === null) index += known === undefined ? 1 : direction;
    return rows[index] ? rows[(cursor = index)].entry : state.selected;
  }
  return { node, draw, top, step, point: (row) => (cursor = row), text: () => rows.map((row) => `${row.text}\n`).join("") };
}

function picture({ width, height, stripHeight, strips, tops }) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  Object.entries({ class: "graph", width, height }).forEach(([name, value]) => node.setAttribute(name, value));
  let drawn = "";
  function draw(top, bottom) {
    const [first, end] = [Math.max(0, Math.floor(top / stripHeight) - 1), Math.ceil(bottom / stripHeight) + 1];
    if (drawn !== `${first}-${end}`) {
      drawn = `${first}-${end}`;
      node.innerHTML = strips.slice(first, end).join("");
    }
    highlight(node);
  }
  function step(direction, entries) {
    const order = [...tops.keys()].filter((entry) => tops[entry] !== null).sort((one, other) => tops[one] - tops[other]);
    const place = entries.map((entry) => order.indexOf(entry)).find((it) => it >= 0);
    return order[place === undefined ? 0 : place + direction] ?? state.selected;
  }
  return { node, draw, step, top: (entry) => tops[entry] };
}

/** A scrolling area that the keyboard can reach, for a list or a picture. */
function scroller(content, label) {
  const node = Object.assign(element("div", "scroller", content.node), { tabIndex: 0, role: "group", ariaLabel: label });
  const draw = () => content.draw(node.scrollTop, node.scrollTop + node.clientHeight);
  node.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(node);
  function reveal(isCentred = true) {
    const top = standIns(node).map(content.top).find((it) => it !== null) ?? null;
    const lowest = node.clientHeight - 2 * ROW_HEIGHT;
    if (top !== null && (top < node.scrollTop || top > node.scrollTop + lowest)) {
      node.scrollTop = top - (isCentred ? node.clientHeight / 2 : top < node.scrollTop ? 0 : lowest);
    }
    draw();
    const box = node.querySelector(".node.selected, .node.replacement, .node:has(.selected, .replacement)")?.getBoundingClientRect();
    const frame = node.getBoundingClientRect();
    if (!box && !content.text && isCentred) node.scrollLeft = (node.scrollWidth - node.clientWidth) / 2;
    if (box && (box.left < frame.left || box.right > frame.right)) {
      node.scrollLeft += box.left - frame.left - Math.max(0, (frame.width - box.width) / 2);
    }
  }
  return { ...content, node, draw, reveal, step: (direction) => content.step(direction, standIns(node), node.scrollTop) };
}

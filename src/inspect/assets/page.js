// Draws the stages of one function side by side. Each line and node names its entry, the IR instruction that it came
// from, and selecting an entry highlights it everywhere. Only what is in view is in the document, so size costs little.
// The input's text reaches the document as text nodes, or in SVG that the compiler has escaped.
"use strict";

const ROW_HEIGHT = 18;
const SPARE_ROWS = 20;
const GUTTER_COLUMNS = 10;
const LONGEST_ROW = 400;
const MOST_STAND_INS = 32;

const byId = (id) => document.getElementById(id);
const sources = [...document.querySelectorAll("script[data-function]")];
const phrases = new Map(JSON.parse(byId("phrases").textContent));
/** The stages that are shown. They stay when another function is picked. */
const open = new Set(["parse", "legalize", "print"]);

let current = null;
let selected = null;
let columns = [];
let remarks = null;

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
  if (selected === null) return [];
  const place = (name) => current.stages.findIndex((stage) => stage.name === name);
  const shown = place(node.closest("section")?.dataset.stage);
  const found = new Set([selected]);
  for (const entry of found) {
    const { absorbed_by: absorber, absorbed_into: replacements } = current.entries[entry];
    if (absorber !== null && place(absorber) <= shown && found.size < MOST_STAND_INS) replacements.forEach((replacement) => found.add(replacement));
  }
  return [...found];
}

/** A scrolling area. `content` has a `node`, `draw(top, bottom)`, and `top(entry)`, the height at which an entry is. */
function scroller(content) {
  const node = element("div", "scroller", content.node);
  const draw = () => content.draw(node.scrollTop, node.scrollTop + node.clientHeight);
  node.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(node);
  function reveal() {
    const top = standIns(node).map(content.top).find((it) => it !== null) ?? null;
    if (top !== null && (top < node.scrollTop || top > node.scrollTop + node.clientHeight - 2 * ROW_HEIGHT)) {
      node.scrollTop = top - node.clientHeight / 2;
    }
    draw();
  }
  return { node, draw, reveal };
}

function highlight(node) {
  const replacements = standIns(node).slice(1);
  for (const part of node.querySelectorAll("[data-entry]")) {
    part.classList.toggle("selected", Number(part.dataset.entry) === selected);
    part.classList.toggle("replacement", replacements.includes(Number(part.dataset.entry)));
  }
}

/** Rows have a `text`, and may have an `entry`, a `gutter` and a `style`. */
function list(rows) {
  const node = element("div", "sheet");
  const longest = rows.reduce((most, row) => Math.max(most, row.text.length), 0);
  node.style.height = `${rows.length * ROW_HEIGHT}px`;
  node.style.width = `${Math.min(longest, LONGEST_ROW) + GUTTER_COLUMNS}ch`;
  function line({ text, entry, gutter = "", style = "" }, index) {
    const shown = text.length > LONGEST_ROW ? `${text.slice(0, LONGEST_ROW)}…` : text;
    const row = element("div", `row ${style} ${entry === null ? "label" : uniformity(entry)}`, shown);
    if (entry !== null) {
      row.prepend(element("span", "gutter", gutter));
      row.dataset.entry = entry;
    }
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  }
  let drawn = "";
  function draw(top, bottom) {
    const first = Math.max(0, Math.floor(top / ROW_HEIGHT / SPARE_ROWS - 1) * SPARE_ROWS);
    const end = Math.ceil(bottom / ROW_HEIGHT / SPARE_ROWS + 1) * SPARE_ROWS;
    if (drawn !== `${first}-${end}`) {
      drawn = `${first}-${end}`;
      node.replaceChildren(...rows.slice(first, end).map((row, index) => line(row, first + index)));
    }
    highlight(node);
  }
  function top(entry) {
    const index = rows.findIndex((row) => row.entry === entry);
    return index < 0 ? null : index * ROW_HEIGHT;
  }
  return { node, draw, top };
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
  return { node, draw, top: (entry) => tops[entry] };
}

/** A titled scroller. With an `option`, a checkbox chooses between the two contents that `make` gives. */
function panel(section, title, note, make, option) {
  const heading = element("h2", "", title, element("span", "faint", note));
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: option?.checked });
  let view;
  function fill() {
    view = scroller(make(box.checked));
    section.replaceChildren(heading, view.node);
    view.reveal();
  }
  if (option) {
    heading.append(element("label", "", box, option.name));
    box.addEventListener("change", fill);
  }
  fill();
  return { section, draw: () => view.draw(), reveal: () => view.reveal() };
}

function sourceRows() {
  return current.entries.flatMap(({ text, label, position, inlined }, entry) => {
    const heading = inlined && !current.entries[entry - 1].inlined ? "inlined from other functions:" : label;
    const row = { text, entry, gutter: position?.line ?? "" };
    return heading === null ? [row] : [{ text: heading, entry: null }, row];
  });
}

function stageRows(stage, withRemoved) {
  const styles = { "+": "added", "-": "removed" };
  return stage.rows
    .filter(([, , mark]) => withRemoved || mark !== "-")
    .map(([text, entry, mark]) => ({ text: current.texts[text], entry, gutter: mark, style: styles[mark] }));
}

const marked = (stage, mark) => stage.rows.filter((row) => row[2] === mark).length;

function column(stage) {
  const section = element("section", stage.rows ? stage.form : "source");
  const show = (make, option) => panel(section, stage.name, stage.form, make, option);
  section.dataset.stage = stage.name;
  if (stage.picture) {
    section.style.flexBasis = `${stage.picture.width + 18}px`;
    return show((asText) => (asText ? list(stageRows(stage)) : picture(stage.picture)), { name: "as text" });
  }
  // Where a stage rewrites most lines, the old ones would only hide the new.
  const checked = stage.compared && 3 * marked(stage, "-") < stage.rows.length;
  const option = stage.compared && marked(stage, "-") > 0 ? { name: "removed lines", checked } : null;
  return show((withRemoved) => list(stage.rows ? stageRows(stage, withRemoved) : sourceRows()), option);
}

function showColumns() {
  const kept = new Map(columns.map((it) => [it.section.dataset.stage, it]));
  kept.forEach((it, name) => open.has(name) || it.section.remove());
  columns = current.stages.filter((stage) => open.has(stage.name)).map((stage) => kept.get(stage.name) ?? column(stage));
  // Only new columns are inserted: moving one would lose its scroll position.
  columns.forEach((it, index) => {
    if (!it.section.isConnected) {
      byId("columns").insertBefore(it.section, byId("columns").children[index] ?? null);
    }
  });
  columns.filter((it) => !kept.has(it.section.dataset.stage)).forEach((it) => it.reveal());
}

function stageButton(stage) {
  const button = element("button", "", stage.name);
  if (stage.compared) {
    const [added, removed] = [marked(stage, "+"), marked(stage, "-")];
    if (added) button.append(element("span", "good", `+${added}`));
    if (removed) button.append(element("span", "bad", `−${removed}`));
    button.classList.toggle("idle", added + removed === 0);
  }
  button.dataset.stage = stage.name;
  button.ariaPressed = open.has(stage.name);
  button.addEventListener("click", () => {
    if (!open.delete(stage.name)) open.add(stage.name);
    button.ariaPressed = open.has(stage.name);
    showColumns();
    columns.find((it) => it.section.dataset.stage === stage.name)?.section.scrollIntoView({ inline: "nearest" });
  });
  return button;
}

function remarkText({ taken, kind, message, cause }) {
  return `${taken ? "taken" : "missed"} [${kind}]: ${message}${cause ? ` (see line ${cause.line})` : ""}`;
}

function showRemarks() {
  const rows = current.entries.flatMap((it, entry) =>
    it.remarks.map((remark) => ({ text: remarkText(remark), entry, gutter: it.position?.line, style: remark.taken ? "" : "bad" })),
  );
  const missed = rows.filter((row) => row.style);
  const note = `${rows.length - missed.length} taken, ${missed.length} missed`;
  remarks = panel(byId("remarks"), "Remarks", note, (only) => list(only ? missed : rows), { name: "missed only" });
}

function link(entry) {
  const { name, position } = current.entries[entry];
  const button = element("button", "", name);
  button.dataset.entry = entry;
  return element("span", "", button, ` (line ${position?.line})`);
}

function absorption({ absorbed_by: stage, absorbed_into: replacements }) {
  const links = replacements.flatMap((replacement, index) => [index === 0 ? ": see " : ", ", link(replacement)]);
  return element("div", "faint", `no code of its own after ${stage}`, ...links);
}

function chain(steps) {
  const parts = steps.flatMap(({ entry, reason }, index) =>
    index === 0 ? [`it ${phrases.get(reason)} `] : [link(entry), `, which ${phrases.get(reason)} `],
  );
  return element("div", "", element("span", "faint", "why: "), ...parts);
}

function showDetails() {
  const entry = current.entries[selected];
  if (!entry) {
    const hint = "Click a line or a node to follow it through the stages. ↑ and ↓ move the selection, Esc clears it.";
    return byId("details").replaceChildren(element("div", "faint", hint));
  }
  const place = (rule) => (rule ? `${rule.name}  ${rule.file}:${rule.line}` : "");
  const badge = uniformity(selected) && element("span", `badge ${uniformity(selected)}`, uniformity(selected));
  const lines = [
    element("div", "", badge, element("b", "", entry.text)),
    ...(entry.divergence.length ? [chain(entry.divergence)] : []),
    ...entry.remarks.map((remark) => element("div", remark.taken ? "good" : "bad", remarkText(remark))),
    ...entry.code.map(({ text, rule }) => element("div", "code", text, element("span", "faint", place(rule)))),
    ...(entry.absorbed_by ? [absorption(entry)] : []),
    ...entry.rewrites.map((rule) => element("div", "faint", `rewritten by ${place(rule)}`)),
  ];
  byId("details").replaceChildren();
  lines.forEach((line) => byId("details").append(line));
}

/** The panel that holds `origin` keeps its place. */
function select(entry, origin) {
  selected = entry;
  [...columns, remarks].forEach((it) => (it.section.contains(origin ?? null) ? it.draw() : it.reveal()));
  showDetails();
}

function cost({ gpu, statistics: it }) {
  if (!it) return "";
  const spills = it.spilled_sgprs + it.spilled_vgprs;
  const parts = [gpu, `${it.code_bytes} bytes`, `${it.sgprs} SGPRs`, `${it.vgprs} VGPRs`, `occupancy ${it.occupancy}`];
  return [...parts, ...(spills ? [`${spills} spills`] : [])].join(" · ");
}

function pick(index) {
  current = JSON.parse(sources[index].textContent);
  current.stages.unshift({ name: "parse", form: "IR as written" });
  [selected, columns] = [null, []];
  byId("cost").textContent = cost(current);
  Object.assign(byId("error"), { hidden: !current.error, textContent: current.error });
  byId("stages").replaceChildren(...current.stages.map(stageButton));
  byId("columns").replaceChildren();
  showColumns();
  showRemarks();
  showDetails();
}

/** Selects the next entry that holds the text, or the first from the line of that number on. */
function find(query) {
  const { entries } = current;
  const isLine = /^\d+$/.test(query);
  const matches = (entry) => (isLine ? entry.position?.line >= Number(query) : entry.text.includes(query));
  const start = isLine || selected === null ? 0 : selected + 1;
  const found = entries.map((_, step) => (start + step) % entries.length).find((entry) => matches(entries[entry]));
  byId("search").classList.toggle("absent", found === undefined);
  if (found !== undefined) select(found);
}

function onKey({ key, target }) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (target === byId("search") && key === "Enter") {
    find(target.value.trim());
  } else if (key === "Escape") {
    select(null);
  } else if (step && selected !== null && target !== byId("picker")) {
    select(Math.max(0, Math.min(current.entries.length - 1, selected + step)));
    return true;
  }
  return false;
}

if (sources.length === 0) {
  Object.assign(byId("error"), { hidden: false, textContent: "The input defines no function." });
} else {
  sources.forEach((source, index) => byId("picker").add(new Option(`@${source.dataset.function}`, index)));
  byId("picker").addEventListener("change", (event) => pick(event.target.selectedIndex));
  document.addEventListener("click", ({ target }) => {
    const part = target.closest("[data-entry]");
    if (part) select(Number(part.dataset.entry), part);
  });
  document.addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
  pick(0);
}

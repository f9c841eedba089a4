// The columns and their buttons, and the handles that resize them.

const LEAST_SIZE = 80;
const KEY_STEP = 24;

/** The panels of the open stages, from the left. */
let columns = [];

/** A checkbox whose state is in the address, under `key`. */
function option(key, name, atFirst, onChange) {
  const box = Object.assign(element("input", ""), { type: "checkbox", checked: atFirst !== state.toggled.has(key) });
  box.addEventListener("change", () => {
    if (!state.toggled.delete(key)) state.toggled.add(key);
    writeAddress();
    onChange();
  });
  return { box, label: element("label", "", box, name) };
}

/** A handle on the right edge of a column, or on the top edge of the footer. A double click undoes its work. */
function handle(node, key, isUpright) {
  const grip = element("div", `handle ${isUpright ? "upright" : "level"}`);
  Object.assign(grip, { tabIndex: 0, role: "separator", ariaLabel: `Resize ${key}`, ariaOrientation: isUpright ? "vertical" : "horizontal" });
  const size = () => (isUpright ? node.offsetWidth : node.offsetHeight);
  function apply() {
    node.style.flex = state.sizes.has(key) ? `0 1 ${state.sizes.get(key)}px` : "";
    grip.ariaValueNow = size();
  }
  function resize(pixels) {
    state.sizes.set(key, Math.max(LEAST_SIZE, Math.round(pixels)));
    apply();
  }
  grip.addEventListener("pointerdown", (down) => {
    const start = size();
    down.preventDefault();
    grip.setPointerCapture(down.pointerId);
    grip.onpointermove = (move) => resize(start + (isUpright ? move.clientX - down.clientX : down.clientY - move.clientY));
  });
  grip.addEventListener("lostpointercapture", () => {
    grip.onpointermove = null;
    writeAddress();
  });
  grip.addEventListener("dblclick", () => {
    state.sizes.delete(key);
    apply();
    writeAddress();
  });
  grip.addEventListener("keydown", (event) => {
    const direction = (isUpright ? { ArrowRight: 1, ArrowLeft: -1 } : { ArrowUp: 1, ArrowDown: -1 })[event.key];
    if (!direction) return;
    event.preventDefault();
    event.stopPropagation();
    resize(size() + direction * KEY_STEP);
    writeAddress();
  });
  apply();
  return grip;
}

function sourceRows() {
  return current.entries.flatMap(({ text, continued = [], label, position, inlined, compiled_from: source }, entry) => {
    const headings = [inlined && !current.entries[entry - 1].inlined ? "inlined from other functions:" : null, label];
    const lines = [source ? `${text}  ; ${sourceText(source)}` : text, ...continued.map((line) => `  ${line}`)];
    return [
      ...headings.filter((heading) => heading !== null).map((heading) => ({ text: heading, entry: null })),
      ...lines.map((line, offset) => ({ text: line, entry, gutter: position ? position.line + offset : "" })),
    ];
  });
}

function stageRows(stage, withRemoved) {
  if (!stage.rows) return sourceRows();
  const styles = { "+": "added", "-": "removed" };
  return stage.rows
    .map(([text, entry, mark], row) => ({ text: current.texts[text], entry, gutter: mark, style: styles[mark], cost: stage.costs?.[row] }))
    .filter((row) => withRemoved || row.gutter !== "-");
}

const marked = (stage, mark) => stage.rows.filter((row) => row[2] === mark).length;

function stageOption(stage, onChange) {
  if (stage.picture && stage.rows.length > 0) return option(stage.name, "as text", false, onChange);
  const removed = stage.compared ? marked(stage, "-") : 0;
  // Where a stage rewrites most lines, the old ones would only hide the new.
  return removed > 0 ? option(stage.name, "removed lines", 3 * removed < stage.rows.length, onChange) : null;
}

function column(stage) {
  const section = element("section", stage.rows ? stage.form.replace(" ", "-") : "source");
  const copy = Object.assign(element("button", "copy", "copy"), { title: "Copy the whole column" });
  const panel = { section, stage, view: null, choice: stageOption(stage, fill) };
  const heading = element("h2", "", stage.name, element("span", "faint", stage.form), panel.choice?.label ?? "", copy);
  const titles = stage.costs ? element("div", "titles", costCells(["cycles", "SGPRs", "VGPRs"], Infinity)) : "";
  section.dataset.stage = stage.name;
  section.append(heading, titles, handle(section, stage.name, true));
  copy.addEventListener("click", () => navigator.clipboard.writeText(panel.view.text()));
  function fill() {
    const isChecked = panel.choice?.box.checked;
    panel.view?.node.remove();
    panel.view = scroller(stage.picture && !isChecked ? picture(stage.picture) : list(stageRows(stage, isChecked)), stage.name);
    section.lastChild.before(panel.view.node);
    copy.hidden = !panel.view.text;
    panel.view.reveal();
  }
  fill();
  return panel;
}

function showColumns() {
  const kept = new Map(columns.map((it) => [it.stage.name, it]));
  kept.forEach((it, name) => state.open.has(name) || it.section.remove());
  columns = current.stages.filter((stage) => state.open.has(stage.name)).map((stage) => kept.get(stage.name) ?? column(stage));
  // Only new columns are inserted: moving one would lose its scroll position.
  columns.forEach((it, index) => {
    if (!it.section.isConnected) byId("columns").insertBefore(it.section, byId("columns").children[index] ?? null);
  });
  columns.filter((it) => !kept.has(it.stage.name)).forEach((it) => it.view.reveal());
  [...byId("stages").children].forEach((button) => (button.ariaPressed = state.open.has(button.dataset.stage)));
}

function toggleColumn(name) {
  if (!state.open.delete(name)) state.open.add(name);
  showColumns();
  columns.find((it) => it.stage.name === name)?.section.scrollIntoView({ inline: "nearest" });
  writeAddress();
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
  button.addEventListener("click", () => toggleColumn(stage.name));
  return button;
}

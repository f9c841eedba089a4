// Draws the stages of one function side by side. Each line and node names its entry, the IR instruction that it came
// from, and selecting an entry highlights it everywhere.

/** The panel that holds `origin` keeps its place. */
function select(entry, origin = null, isNewStep = false) {
  state.selected = entry;
  columns.forEach((it) => (it.section.contains(origin) ? it.view.draw() : it.view.reveal()));
  highlight(byId("remarks"));
  if (!byId("remarks").contains(origin)) {
    document.querySelector(".remark.cursor")?.classList.remove("cursor");
    document.querySelector(".remark.selected")?.scrollIntoView({ block: "nearest" });
  }
  showDetails();
  writeAddress(isNewStep);
}

function cost({ gpu, statistics: it }) {
  if (!it) return "";
  const spills = it.spilled_sgprs + it.spilled_vgprs;
  const parts = [gpu, `${it.code_bytes} bytes`, `${it.cycles} cycles`, `${it.sgprs} SGPRs`, `${it.vgprs} VGPRs`, `occupancy ${it.occupancy}`];
  return [...parts, ...(spills ? [`${spills} spills`] : [])].join(" · ");
}

/** Draws everything anew from `state`, with the entry at `place` selected. */
async function show(place, isNewStep = false) {
  const source = state.source;
  byId("picker").selectedIndex = sources.indexOf(source);
  const data = current?.source === source ? current : await load(source);
  if (state.source !== source) return;
  current = Object.assign(data, { source, places: new Map(data.entries.map((entry, index) => [placeOf(entry), index])) });
  [state.selected, columns, search.key] = [null, [], null];
  Object.assign(byId("cost"), { textContent: cost(current), title: current.statistics?.occupancy_limit ?? "" });
  Object.assign(byId("error"), { hidden: !current.error, textContent: current.error });
  byId("matches").textContent = "";
  byId("stages").replaceChildren(...current.stages.map(stageButton));
  byId("columns").replaceChildren();
  byId("footer").querySelector(".handle")?.remove();
  byId("footer").prepend(handle(byId("footer"), "footer", false));
  showColumns();
  showRemarks();
  select(current.places.get(place) ?? null, null, isNewStep);
}

function pick(source) {
  state.source = source;
  return show(null, true);
}

function onClick({ target }) {
  const [followed, part] = [target.closest("[data-link]"), target.closest("[data-entry]")];
  if (followed) return select(Number(followed.dataset.link), null, true);
  if (!part) return;
  if (part.matches(".remark")) pointAtRemark(part);
  columns.find((it) => it.section.contains(part))?.view.point?.(Number(part.dataset.row));
  select(Number(part.dataset.entry), part);
}

/** The arrows move within the panel that has the focus, and else through the IR. */
function move(direction, target) {
  const panel = columns.find((it) => it.view.node === target);
  if (panel) {
    select(panel.view.step(direction), target);
    panel.view.reveal(false);
  } else if (target.matches(".remarks")) {
    select(stepInRemarks(direction), target);
  } else {
    select(Math.max(0, Math.min(current.entries.length - 1, (state.selected ?? -direction) + direction)));
  }
}

/** Returns whether the key has been used. */
function onKey({ key, target, shiftKey, altKey, ctrlKey, metaKey }) {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (altKey || ctrlKey || metaKey || target === byId("picker")) return false;
  if (key === "Enter" && target === byId("search")) find(target.value.trim(), shiftKey ? -1 : 1);
  else if (key === "Enter" && target.matches(".remarks")) target.querySelector(".cursor button")?.click();
  else if (key === "/" && target !== byId("search")) byId("search").select();
  else if (key === "Escape") select(null);
  else if (direction && !shiftKey && target !== byId("details")) move(direction, target);
  else return false;
  return true;
}

function pickerText({ dataset }) {
  const mark = "refused" in dataset ? "  ✗ refused" : Number(dataset.missed) > 0 ? `  · ${dataset.missed} missed` : "";
  return `@${dataset.function}${mark}`;
}

if (sources.length === 0) {
  Object.assign(byId("error"), { hidden: false, textContent: "The input defines no function." });
} else {
  sources.forEach((source) => byId("picker").add(new Option(pickerText(source))));
  byId("picker").addEventListener("change", (event) => pick(sources[event.target.selectedIndex]));
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
  window.addEventListener("popstate", () => show(readAddress()));
  show(readAddress());
}

// What the page shows. All of it is in the address, so that a link, a reload and Back show the same.
"use strict";

const FIRST_OPEN = ["parse", "legalize", "print"];

const byId = (id) => document.getElementById(id);
/** One element for each function, which is only read when that is picked. */
const sources = [...document.querySelectorAll("script[data-function]")];

/** The data of the function that is shown. */
let current = null;
const state = {
  source: null,
  /** The names of the columns, and of the panels whose checkbox is not as at first. */
  open: new Set(),
  toggled: new Set(),
  /** The index of an entry, which is an IR instruction or an argument. */
  selected: null,
  /** In pixels, for the columns and the footer that have been resized. */
  sizes: new Map(),
};

const placeOf = ({ position }) => (position ? `${position.line}:${position.column}` : "");

/** A step that Back should undo is `isNew`. */
function writeAddress(isNew = false) {
  const parts = {
    function: state.source.dataset.function,
    open: [...state.open].join(),
    at: state.selected === null ? "" : placeOf(current.entries[state.selected]),
    toggled: [...state.toggled].join(),
    sizes: [...state.sizes].map((pair) => pair.join(":")).join(),
  };
  const query = new URLSearchParams(Object.entries(parts).filter(([key, value]) => value || key === "open"));
  const address = `#${query.toString().replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
  if (address !== location.hash) history[isNew ? "pushState" : "replaceState"](null, "", address);
}

/** Gives the place of the selection, which only the function's data can turn into an entry. */
function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  const list = (key) => query.get(key)?.split(",").filter(Boolean);
  const sizes = (list("sizes") ?? []).map((pair) => pair.split(":")).map(([name, size]) => [name, Number(size)]);
  state.source = sources.find((source) => source.dataset.function === query.get("function")) ?? sources[0];
  state.open = new Set(list("open") ?? FIRST_OPEN);
  state.toggled = new Set(list("toggled"));
  state.sizes = new Map(sizes.filter(([, size]) => size > 0));
  return query.get("at");
}

async function load(source) {
  let json = source.textContent;
  if (source.type !== "application/json") {
    const bytes = Uint8Array.from(atob(json), (letter) => letter.charCodeAt(0));
    json = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
  }
  const data = JSON.parse(json);
  // A stage that has changed nothing leaves out its rows and its picture.
  data.stages.forEach((stage, index) => {
    const before = data.stages[index - 1];
    if (stage.rows !== null) return;
    stage.rows = before.rows.filter((row) => row[2] !== "-").map(([text, entry]) => [text, entry, ""]);
    stage.picture = before.picture;
  });
  data.stages.unshift({ name: "parse", form: "IR as written" });
  return data;
}

// Finds a name, any text of any stage, or a line of the input.

let search = { key: null, matches: [], place: -1 };

/** The entry that holds the line, or else the nearest after it. */
function entryAtLine(line) {
  const distance = ({ position, continued = [] }) =>
    !position || position.line + continued.length < line ? Infinity : Math.max(0, position.line - line);
  const distances = current.entries.map(distance);
  const least = distances.reduce((one, other) => Math.min(one, other), Infinity);
  return least === Infinity ? [] : [{ entry: distances.indexOf(least) }];
}

/** Exact names come first, then the open columns, then the others. A line that several stages share counts once. */
function matchesOf(query) {
  if (/^\d+$/.test(query)) return entryAtLine(Number(query));
  const bare = (name) => name.replace(/^[%@]/, "").replace(/^"(.*)"$/, "$1");
  const isNamed = ({ name }) => /^[%@]/.test(name) && bare(name) === bare(query);
  const matches = [...current.entries.keys()].filter((entry) => isNamed(current.entries[entry])).map((entry) => ({ entry }));
    const block = current.entries.findIndex(({ label }) => label !== null && bare(label.replace(/:$/, "")) === bare(query.replace(/:$/, "")));
  if (block >= 0 && matches.length === 0) matches.push({ entry: block });
  const seen = new Set(matches.map(({ entry }) => `${entry} parse`));
  const rank = (stage) => (stage.name === "parse" ? 0 : state.open.has(stage.name) ? 1 : 2);
  const wanted = query.toLowerCase();
  for (const stage of current.stages.toSorted((one, other) => rank(one) - rank(other))) {
    const before = new Set(seen);
    const rows = stageRows(stage, true);
    rows.forEach(({ text, gutter }, row) => {
      if (gutter === "-" || !text.toLowerCase().includes(wanted)) return;
      // A label stands for the code after it.
      while (rows[row]?.entry === null) row += 1;
      const entry = rows[row]?.entry;
      if (entry === undefined) return;
      const key = `${entry} ${stage.rows ? text : "parse"}`;
      if (before.has(key)) return;
      seen.add(key);
      matches.push({ entry, stage, text });
    });
  }
  return matches;
}

async function find(query, direction) {
  const isInside = ({ dataset }) => Number(dataset.first) <= query && query <= Number(dataset.last);
  const hasLine = current.entries.some((entry) => entry.position?.line === Number(query));
  const elsewhere = /^\d+$/.test(query) && !hasLine && sources.find(isInside);
  if (elsewhere && elsewhere !== state.source) await pick(elsewhere);
  const key = `${state.source.dataset.function} ${query}`;
  if (search.key !== key) search = { key, matches: query ? matchesOf(query) : [], place: direction > 0 ? -1 : 0 };
  const count = search.matches.length;
  search.place = (search.place + direction + count) % count;
  byId("search").classList.toggle("absent", count === 0);
  byId("matches").textContent = count > 0 ? `${search.place + 1} of ${count}` : query && "no match";
  if (count === 0) return;
  const { entry, stage, text } = search.matches[search.place];
  if (stage && !state.open.has(stage.name)) toggleColumn(stage.name);
  const panel = columns.find((it) => it.stage === stage);
  panel?.view.point?.(stageRows(stage, panel.choice?.box.checked).findIndex((row) => (row.entry ?? entry) === entry && row.text === text));
  select(entry);
}

// The footer: all that is known of the selection, and the function's remarks.

const phrases = new Map(JSON.parse(byId("phrases").textContent));

const sourceText = ({ file, line, column }) => `${file}:${line}${column ? `:${column}` : ""}`;

function link(entry, text) {
  const button = element("button", "link", text);
  button.dataset.link = entry;
  return button;
}

function namedLink(entry) {
  const { name, position } = current.entries[entry];
  return element("span", "", link(entry, name), ` (line ${position?.line})`);
}

const listed = (links) => links.flatMap((it, index) => (index === 0 ? [it] : [", ", it]));

/** A cause outside the function, such as a callee, has no entry. */
function remarkParts({ taken, kind, message, cause, live }, withValues) {
  const parts = [`${taken ? "taken" : "missed"} [${kind}]: `];
  if (live && withValues) {
    const entries = live.map((position) => current.places.get(placeOf({ position }))).filter((entry) => entry !== undefined);
    return [...parts, message, ". All that are live: ", ...listed(entries.map(namedLink))];
  }
  const entry = cause ? current.places.get(placeOf({ position: cause })) : undefined;
  const see = cause ? [" (see ", entry === undefined ? `line ${cause.line}` : link(entry, `line ${cause.line}`), ")"] : [];
  return [...parts, message, ...see];
}

function showRemarks() {
  const all = current.entries.flatMap((it, entry) => it.remarks.map((remark) => ({ remark, entry })));
  const missed = all.filter(({ remark }) => !remark.taken);
  const rows = Object.assign(element("div", "remarks"), { tabIndex: 0, role: "group", ariaLabel: "Remarks" });
  const only = option("remarks", "missed only", false, fill);
  function row({ remark, entry }) {
    const gutter = element("span", "gutter", current.entries[entry].position?.line ?? "");
    const made = element("div", `remark ${remark.taken ? "" : "bad"}`, gutter, element("span", "", ...remarkParts(remark)));
    made.dataset.entry = entry;
    // Enter follows the link of the remark that the keyboard is on, so Tab need not visit each.
    made.querySelectorAll("button").forEach((button) => (button.tabIndex = -1));
    return made;
  }
  function fill() {
    rows.replaceChildren();
    (only.box.checked ? missed : all).forEach((it) => rows.append(row(it)));
    highlight(rows);
  }
  const note = element("span", "faint", `${all.length - missed.length} taken, ${missed.length} missed`);
  byId("remarks").replaceChildren(element("h2", "", "Remarks", note, only.label), rows);
  fill();
}

/** Puts the keyboard on a remark, and gives its entry. */
function pointAtRemark(row) {
  document.querySelector(".remark.cursor")?.classList.remove("cursor");
  row.classList.add("cursor");
  row.scrollIntoView({ block: "nearest" });
  return Number(row.dataset.entry);
}

function stepInRemarks(direction) {
  const from = document.querySelector(".remark.cursor");
  const next = from ? from[direction > 0 ? "nextElementSibling" : "previousElementSibling"] ?? from : document.querySelector(".remark.selected") ?? document.querySelector(".remark");
  return next ? pointAtRemark(next) : state.selected;
}

function absorption({ absorbed_by: stage, absorbed_into: replacements, code_at: end, dead, name }) {
  const why = name.startsWith("%") ? "no code depends on it" : "it has no effect here";
  if (dead) return element("div", "faint", `dead: ${why}, and ${stage} removes it`);
  if (end === null) return element("div", "faint", `no code of its own after ${stage}`);
  const onward = replacements.includes(end) ? [] : [", and from there ", namedLink(end)];
  return element("div", "faint", `no code of its own after ${stage}: see `, ...listed(replacements.map(namedLink)), ...onward);
}

function chain(steps) {
  const parts = steps.flatMap(({ entry, reason }, index) =>
    index === 0 ? [`it ${phrases.get(reason)} `] : [namedLink(entry), `, which ${phrases.get(reason)} `],
  );
  return element("div", "", element("span", "faint", "why: "), ...parts);
}

function detailLines(entry) {
  if (!entry) return [element("div", "faint", "Click a line or a node, or press ↓, to follow it through the stages. Esc clears the selection.")];
  const place = (rule) => (rule ? `${rule.name}  ${rule.file}:${rule.line}` : "");
  const kind = uniformity(state.selected);
  return [
    element("div", "", kind && element("span", `badge ${kind}`, kind), element("b", "", [entry.text, ...(entry.continued ?? [])].join(" "))),
    ...(entry.compiled_from ? [element("div", "faint", `compiled from ${sourceText(entry.compiled_from)}`)] : []),
    ...(entry.divergence.length ? [chain(entry.divergence)] : []),
    ...entry.remarks.map((remark) => element("div", remark.taken ? "good" : "bad", ...remarkParts(remark, true))),
    ...entry.code.map(({ text, rule }) => element("div", "code", element("span", "", text), element("span", "faint", place(rule)))),
    ...(entry.absorbed_by ? [absorption(entry)] : []),
    ...(entry.merged_into === null ? [] : [element("div", "faint", "merged into ", namedLink(entry.merged_into))]),
    ...entry.rewrites.map((rule) => element("div", "faint", `rewritten by ${place(rule)}`)),
  ];
}

function showDetails() {
  const details = byId("details");
  if (details.contains(document.activeElement)) details.focus();
  details.replaceChildren();
  detailLines(current.entries[state.selected]).forEach((line) => details.append(line));
}

// What the tests' scripts use to look at the page, through its elements only.
window.failures = [];
addEventListener("error", (event) => failures.push(event.error?.stack ?? event.message));
addEventListener("unhandledrejection", (event) => failures.push(event.reason?.stack));

Object.assign(window, {
  all: (selector) => [...document.querySelectorAll(selector)],
  one: (selector) => document.querySelector(selector),
  within: (stage, selector) => all(`main [data-stage="${stage}"] ${selector}`),
  holding: (nodes, text) => nodes.find((node) => node.textContent.includes(text)),
  rowOf: (stage, text) => holding(within(stage, ".row"), text),
  buttonOf: (stage) => one(`nav [data-stage="${stage}"]`),
  highlighted: (stage) => within(stage, ".selected:not(.edge)").map((node) => node.textContent).join("\n"),
  openStages: () => all("main > section").map((section) => section.dataset.stage).join(),
  picked: () => one("#picker").selectedOptions[0].textContent,
  isInView(node) {
    const [own, frame] = [node, node.closest(".scroller")].map((it) => it.getBoundingClientRect());
    return own.top >= frame.top && own.top < frame.bottom;
  },
  isShownEverywhere: (pattern) =>
    all("main > section").every(({ dataset: { stage } }) => pattern.test(highlighted(stage)) && within(stage, ".selected:not(.edge)").some(isInView)),
  pointIn(node) {
    node.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { left, top, width, height } = node.getBoundingClientRect();
    const frame = (node.closest("section") ?? node).getBoundingClientRect();
    return [Math.max(left, frame.left) + Math.min(width / 2, 8), top + Math.min(height / 2, 40)];
  },
});

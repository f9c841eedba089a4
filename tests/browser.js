// Uses the page as a reader does, through its elements only, and leaves the verdict as the document's only content.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const click = (node) => {
    node.scrollIntoView({ block: "center" });
    node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };
  const press = (node, key) => node.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const within = (stage, selector) => all(`main [data-stage="${stage}"] ${selector}`);
  const holding = (nodes, text) => nodes.find((node) => node.textContent.includes(text));
  const highlighted = (stage) => within(stage, ".selected:not(.edge)").map((node) => node.textContent).join("\n");
  const details = () => document.getElementById("details").textContent;

  const expect = (what, holds) => {
    if (!holds) throw new Error(what);
  };
  const choose = (index) => {
    const picker = document.getElementById("picker");
    picker.selectedIndex = index;
    picker.dispatchEvent(new Event("change"));
  };
  const isInView = (node) => {
    const [own, frame] = [node, node.closest(".scroller")].map((it) => it.getBoundingClientRect());
    return own.top >= frame.top && own.top < frame.bottom;
  };
  const expectEverywhere = (pattern) => {
    for (const { dataset } of all("main > section")) {
      expect(`${dataset.stage} highlights ${pattern}, not "${highlighted(dataset.stage)}"`, pattern.test(highlighted(dataset.stage)));
      expect(`${dataset.stage} shows the selection`, within(dataset.stage, ".selected:not(.edge)").some(isInView));
    }
  };

  const checks = () => {
    all('nav button[aria-pressed="false"]').forEach(click);
    expect("every stage opens", all("main > section").length === all("nav button").length && all("nav button").length > 10);
    expect("nothing is selected at first", all(".selected").length === 0);

    const row = holding(within("parse", ".row"), "store float");
    const plain = getComputedStyle(row).backgroundColor;
    click(row);
    expectEverywhere(/store/i);
    expect("a selected line looks different", getComputedStyle(row).backgroundColor !== plain);

    click(holding(within("parse", ".row"), "argument float %a"));
    expect("a merged load leads to the wide one", holding(within("print", ".replacement"), "s_load_dwordx"));
    expect("until then it stands for itself", within("fixup", ".replacement").length === 0 && highlighted("fixup").includes("S_LOAD"));

    click(holding(within("build", ".node"), "fm"));
    expectEverywhere(/fma|mad|fmuladd|mac/i);
    expect("the store is no longer selected", !/store/i.test(highlighted("print")));
    expect("the details name the source of divergence", details().includes("%lane"));
    click(holding(all("#details button"), "%lane"));
    expect("a step of the chain selects its value", highlighted("parse").includes("workitem.id.x"));

    const look = (kind) => {
      const { stroke, strokeWidth, strokeDasharray } = getComputedStyle(within("build", `.edge.${kind}`)[0]);
      return `${stroke}|${strokeWidth} ${strokeDasharray}`.split("|");
    };
    press(document.body, "Escape");
    expect("Escape clears the selection", all(".selected").length === 0);
    const looks = ["uniform", "divergent", "chain"].map(look);
    expect("edges differ in colour and in line", [0, 1].every((part) => new Set(looks.map((it) => it[part])).size === 3));
    expect("an inserted wait is marked", holding(within("waitcnt", ".added"), "S_WAITCNT"));

    choose(1);
    expect("a name is text in the picture", holding(within("build", ".node"), "<img src=x"));
    expect("a name is text everywhere", !window.ran && all("img, h1 b").length === 0);

    choose(2);
    const search = Object.assign(document.getElementById("search"), { value: "%v9000 =" });
    press(search, "Enter");
    expectEverywhere(/mul/i);
    expect("the search finds the value", highlighted("parse").includes("%v9000 ="));
    expect("only what is in view is drawn", all("main *").length < 10000);
  };

  const verdict = document.createElement("output");
  try {
    checks();
    verdict.textContent = "passed";
  } catch (error) {
    verdict.textContent = error.stack;
  }
  document.documentElement.replaceChildren(verdict);
}

//! Uses the page of `wavesel view` as a reader does, in headless Chromium. Without that browser the tests are ignored.

mod chromium;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use serde_json::json;
use wavesel::{Compiler, Options, inspect};

use self::chromium::Tab;

const SAXPY: &str = include_str!("../../examples/saxpy.ll");
const TOUR: &str = include_str!("../inspect/tour.ll");
/// A name that would run a script, were it not text.
const MARKUP: &str = r#"
define float @"</script><script>window.ran=1</script>"(float %"<img src=x onerror='window.ran=1'>") {
  %address = ptrtoint ptr addrspace(1) @"<img src=x onerror='window.ran=1'>" to i32
  %number = bitcast i32 %address to float
  %sum = fadd float %number, %"<img src=x onerror='window.ran=1'>"
  ret float %sum
}
@"<img src=x onerror='window.ran=1'>" = addrspace(1) global i32 0
"#;

fn page(name: &str, input: &str) -> String {
    inspect::page(&Compiler::new(Options::default()).unwrap(), name, input).unwrap().html
}

fn line_of(text: &str) -> usize {
    TOUR.lines().position(|line| line.contains(text)).unwrap() + 1
}

/// A list that the browser itself draws takes no clicks from here.
fn pick(tab: &mut Tab, name: &str) {
    let option = format!("holding(all('option'), '@{name}')");
    tab.value(&format!("{option}.selected = true; one('#picker').dispatchEvent(new Event('change'))"));
    tab.expect(&format!("rowOf('parse', 'define @{name}')"));
}

fn tour(tab: &mut Tab, function: &str) {
    tab.open(&page("tour.ll", TOUR));
    pick(tab, function);
}

fn search(tab: &mut Tab, text: &str) {
    tab.value("document.activeElement.blur()");
    tab.press("/");
    tab.call("Input.insertText", json!({"text": text}));
    tab.press("Enter");
}

fn a_selection_shows_in_every_stage(tab: &mut Tab) {
    tab.open(&page("saxpy.ll", SAXPY));
    tab.click("rowOf('parse', 'store float')");
    tab.expect("getComputedStyle(rowOf('parse', 'store float')).backgroundColor != getComputedStyle(rowOf('parse', 'ret')).backgroundColor");
    tab.value(r#"all('nav button[aria-pressed="false"]').forEach((button) => button.click())"#);
    tab.expect("all('main > section').length == all('nav button').length && all('nav button').length > 10");
    tab.expect("isShownEverywhere(/store/i)");
    tab.expect("holding(within('waitcnt', '.added'), 'S_WAITCNT')");

    tab.click("rowOf('parse', 'argument float %a')");
    tab.expect("holding(within('print', '.replacement'), 's_load_dwordx')");
    tab.expect("within('fixup', '.replacement').length == 0 && highlighted('fixup').includes('S_LOAD')");
    tab.value("holding(within('build', '.node'), 'fm').scrollIntoView({block: 'center'})");
    tab.value("holding(within('build', '.node'), 'fm').dispatchEvent(new MouseEvent('click', {bubbles: true}))");
    tab.expect("isShownEverywhere(/fma|mad|fmuladd|mac/i) && !/store/i.test(highlighted('print'))");
    tab.click("holding(all('#details button'), '%lane')");
    tab.expect("highlighted('parse').includes('workitem.id.x')");
    tab.press("Escape");
    tab.expect("all('.selected').length == 0");
    let looks = "['uniform', 'divergent', 'chain'].map((kind) => getComputedStyle(one(`.legend .edge.${kind}`)))";
    for look in ["it.stroke", "it.strokeWidth + it.strokeDasharray"] {
        tab.expect(&format!("new Set({looks}.map((it) => {look})).size == 3"));
    }
}

fn names_stay_text(tab: &mut Tab) {
    tab.open(&page("<b>input</b>.ll", MARKUP));
    tab.click("rowOf('parse', '%sum')");
    tab.reload();
    tab.expect("holding(within('legalize', '.node'), '<img src=x') && highlighted('parse').includes('%sum')");
    tab.expect("!window.ran && all('img, h1 b').length == 0");
}

fn reload_and_back_restore_the_view(tab: &mut Tab) {
    tour(tab, "choose");
    tab.click("buttonOf('fixup')");
    tab.click("one('main [data-stage=legalize] input')");
    tab.click("rowOf('parse', '%chosen =')");
    let is_as_left = "picked().startsWith('@choose') && openStages() == 'parse,legalize,fixup,print' \
        && highlighted('parse').includes('%chosen =') && within('legalize', '.row').length > 0";
    tab.reload();
    tab.expect(is_as_left);
    pick(tab, "count");
    tab.value("history.back()");
    tab.expect(is_as_left);
    tab.value("history.forward()");
    tab.expect("picked().startsWith('@count') && rowOf('parse', 'define @count')");
    // A script that replaces its own page may get no reply.
    tab.value("setTimeout(() => (location.href = 'about:blank'))");
    tab.expect("!one('main')");
    tab.value("setTimeout(() => history.back())");
    tab.expect("picked().startsWith('@count') && rowOf('parse', 'define @count')");
    tab.value("location.hash = 'function=gone&at=1:x&sizes=parse:NaN'");
    tab.expect("one('#picker').selectedIndex == 0 && rowOf('parse', 'define @stores')");
}

fn copies_keep_their_lines(tab: &mut Tab) {
    tour(tab, "count");
    let lines = "within('print', '.row').map((row) => row.lastChild.textContent)";
    tab.value("getSelection().selectAllChildren(one('[data-stage=print] .sheet'))");
    tab.copy();
    tab.expect(&format!("(await navigator.clipboard.readText()).trim() == {lines}.join('\\n') && {lines}.length > 5"));
    tab.click("one('main [data-stage=parse] .copy')");
    tab.expect("(await navigator.clipboard.readText()).startsWith('define @count\\nargument')");
}

fn remarks_lead_to_their_causes(tab: &mut Tab) {
    tour(tab, "stores");
    tab.click(&format!("holding(all('#remarks button'), 'line {}')", line_of("ptr addrspace(1) %other, align")));
    tab.expect("highlighted('parse').includes('%other, align')");
    tab.expect("/missed/.test(picked()) && /refused/.test(holding(all('option'), '@bare').textContent)");
    tab.expect("holding(all('option'), '@0').textContent == '@0'");
    tab.expect("all('.remark').every((row) => row.scrollWidth <= one('.remarks').clientWidth)");
}

fn the_control_flow_is_drawn(tab: &mut Tab) {
    tour(tab, "count");
    tab.click("buttonOf('cfg')");
    tab.expect("within('cfg', '.node').length >= 3 && within('cfg', '.edge.loop.divergent').length == 1");
    tab.click("holding(within('cfg', 'text'), 'v_mul')");
    tab.expect("highlighted('parse').includes('%product =')");
    pick(tab, "cases");
    tab.click("rowOf('parse', 'i32 7, label %seven')");
    tab.expect("highlighted('parse').includes('switch')");
}

fn the_search_finds_names_code_and_lines(tab: &mut Tab) {
    tour(tab, "count");
    search(tab, "%next");
    tab.expect("highlighted('parse').includes('%next =') && /^1 of \\d+$/.test(one('#matches').textContent)");
    tab.press("Enter");
    tab.expect("highlighted('parse').includes('phi') && one('#matches').textContent.startsWith('2 of')");
    search(tab, "v_mul_f32_e32 v");
    tab.expect("highlighted('parse').includes('%product =') && openStages() == 'parse,legalize,print'");
    search(tab, "SI_LOOP");
    tab.expect("highlighted('select').includes('SI_LOOP')");
    for label in ["again", "again:", ".LBB2_1"] {
        search(tab, label);
        tab.expect("one('#matches').textContent.startsWith('1 of') && /%(trip|next) =/.test(highlighted('parse'))");
    }
    search(tab, "nowhere");
    tab.expect("one('#matches').textContent == 'no match'");
    pick(tab, "caller");
    search(tab, &line_of("%cube =").to_string());
    tab.expect("picked().startsWith('@caller') && highlighted('parse').includes('%cube =')");
    search(tab, &line_of("%chosen =").to_string());
    tab.expect("picked().startsWith('@choose') && highlighted('parse').includes('%chosen =')");
    pick(tab, "0");
    search(tab, "größe");
    tab.expect(r#"highlighted('parse').includes('argument i32 %"größe"')"#);
}

fn columns_fit_and_can_be_resized(tab: &mut Tab) {
    tour(tab, "count");
    let is_on_screen = "one('main [data-stage=print]').getBoundingClientRect().right <= innerWidth + 1";
    for stage in ["fixup", "regalloc"] {
        tab.click(&format!("buttonOf('{stage}')"));
        tab.expect(&format!("{is_on_screen} && one('main').scrollWidth <= innerWidth + 1"));
    }
    let width = "one('main [data-stage=parse]').offsetWidth";
    let before = tab.value(width).as_i64().unwrap();
    tab.drag("one('main [data-stage=parse] .handle')", [90.0, 0.0]);
    tab.expect(&format!("{width} == {}", before + 90));
    tab.drag("one('footer .handle')", [0.0, -100.0]);
    tab.expect("location.hash.includes('footer')");
    tab.reload();
    tab.expect(&format!("{width} == {} && one('footer').offsetHeight > 250", before + 90));
    tab.value(r#"all('nav button[aria-pressed="false"]').forEach((it) => it.click()); one('main').scrollLeft = 0"#);
    tab.expect(is_on_screen);
}

fn the_keyboard_reaches_everything(tab: &mut Tab) {
    tour(tab, "stores");
    tab.press("ArrowDown");
    tab.expect("highlighted('parse').includes('define @stores')");
    tab.tab_to("[data-stage=legalize] input");
    tab.press(" ");
    tab.expect(
        "within('legalize', '.row').length > 0 && document.activeElement.matches('[data-stage=legalize] input')",
    );
    tab.press("Escape");
    tab.tab_to("[data-stage=print] .scroller");
    for row in 0..3 {
        tab.press("ArrowDown");
        tab.expect(&format!("within('print', '.row[data-entry]')[{row}].matches('.selected.cursor')"));
    }
    tab.tab_to(".remarks");
    tab.press("Escape");
    for _ in 0..=tab.value("all('.remark').findIndex((row) => row.querySelector('button'))").as_u64().unwrap() {
        tab.press("ArrowDown");
    }
    tab.press("Enter");
    tab.expect("highlighted('parse').includes('%other, align') && document.activeElement.matches('.remarks')");
    tab.tab_to("#details button");
    tab.press("Enter");
    tab.expect("document.activeElement.matches('#details') && !highlighted('parse').includes('%other, align')");
    tab.tab_to("[data-stage=parse] .handle");
    tab.press("ArrowRight");
    tab.expect("location.hash.includes('sizes=parse:')");
}

fn the_assembly_shows_cycles_and_pressure(tab: &mut Tab) {
    tab.open(&page("saxpy.ll", SAXPY));
    let figures =
        "within('print', '.row .costs').map((cells) => [...cells.children].map((it) => Number(it.textContent)))";
    let figures: Vec<[u64; 3]> = serde_json::from_value(tab.value(figures)).unwrap();
    let mut options = Options::default();
    options.estimate_cycles = true;
    let statistics = Compiler::new(options).unwrap().compile("", SAXPY).statistics.remove(0);
    assert_eq!(figures.iter().map(|it| it[0]).sum::<u64>(), u64::from(statistics.cycles));
    let most = |column: usize| figures.iter().map(|it| it[column]).max().unwrap();
    assert!(
        (4..=u64::from(statistics.sgprs)).contains(&most(1)) && (3..=u64::from(statistics.vgprs)).contains(&most(2))
    );
    assert_eq!(figures.last().unwrap()[1..], [0, 0]);
}

fn a_large_page_is_small_and_draws_little(tab: &mut Tab) {
    let steps: String = (1..=10_000).map(|n| format!("  %v{n} = fmul float %v{}, %factor\n", n - 1)).collect();
    let html = page(
        "long.ll",
        &format!("define float @long(float %v0, float inreg %factor) {{\n{steps}  ret float %v10000\n}}\n"),
    );
    assert!(html.len() < 10_000_000, "{} bytes", html.len());
    tab.open(&html);
    search(tab, "v9000");
    tab.expect("isShownEverywhere(/mul/i) && highlighted('parse').includes('%v9000 =') && all('main *').length < 3000");
}

/// With `SCREENSHOTS=FOLDER` it leaves the pictures of the documentation there.
fn both_colour_schemes_can_be_read(tab: &mut Tab) {
    use base64::prelude::{BASE64_STANDARD, Engine};
    tab.open(&page("saxpy.ll", SAXPY));
    tab.click("rowOf('parse', 'fmuladd')");
    for (scheme, file, is_dark) in [("light", "view.png", false), ("dark", "view-dark.png", true)] {
        tab.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        let is_dim = |colour| format!("getComputedStyle(document.body).{colour}.match(/\\d+/)[0] < 128");
        tab.expect(&format!("({}) == {is_dark} && ({}) != {is_dark}", is_dim("backgroundColor"), is_dim("color")));
        if let Some(folder) = std::env::var_os("SCREENSHOTS") {
            let picture = tab.call("Page.captureScreenshot", json!({}))["data"].take();
            std::fs::write(
                std::path::Path::new(&folder).join(file),
                BASE64_STANDARD.decode(picture.as_str().unwrap()).unwrap(),
            )
            .unwrap();
        }
    }
}

macro_rules! named {
    ($($test:ident),*) => { [$((stringify!($test), $test as fn(&mut Tab))),*] };
}

fn main() -> ExitCode {
    let tests = named![
        a_selection_shows_in_every_stage,
        names_stay_text,
        reload_and_back_restore_the_view,
        copies_keep_their_lines,
        remarks_lead_to_their_causes,
        the_control_flow_is_drawn,
        the_search_finds_names_code_and_lines,
        columns_fit_and_can_be_resized,
        the_keyboard_reaches_everything,
        the_assembly_shows_cycles_and_pressure,
        a_large_page_is_small_and_draws_little,
        both_colour_schemes_can_be_read
    ];
    let trial = |(name, test): (&str, fn(&mut Tab))| {
        let run = move || {
            test(&mut Tab::new(&chromium::find().ok_or("Chromium is not on PATH")?));
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(chromium::find().is_none())
    };
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).into()).exit_code()
}

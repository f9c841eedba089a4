//! Opens the page of `wavesel view` in headless Chromium, and runs the checks of browser.js in it.
//!
//! The browser is the one that `CHROMIUM` names, or else one on `PATH`. Without one the test is ignored.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use libtest_mimic::{Arguments, Failed, Trial};
use wavesel::{Compiler, Options, inspect};

const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1440,900",
    "--dump-dom",
];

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

fn chromium() -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let mut candidates = NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| candidates.find(|path| path.is_file()))
}

/// Chromium does not start as root with its sandbox.
#[cfg(unix)]
fn is_root(own_file: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&fs::metadata(own_file).unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

fn long_function() -> String {
    let steps: String = (1..=10_000).map(|n| format!("  %v{n} = fmul float %v{}, %factor\n", n - 1)).collect();
    format!("define float @long(float %v0, float inreg %factor) {{\n{steps}  ret float %v10000\n}}\n")
}

fn highlighting(browser: &Path) -> Result<(), Failed> {
    let input = [include_str!("../examples/saxpy.ll"), MARKUP, &long_function()].concat();
    let page = inspect::page(&Compiler::new(Options::default())?, "<b>input</b>.ll", input)?;
    assert_eq!(page.errors, []);
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("page.html");
    fs::write(&path, format!("{}<script>{}</script>", page.html, include_str!("browser.js")))?;
    let mut command = Command::new(browser);
    command.args(FLAGS).args(is_root(&path).then_some("--no-sandbox"));
    let output =
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(&path).output()?;
    let document = String::from_utf8_lossy(&output.stdout);
    match document.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>")) {
        Some(("passed", _)) => Ok(()),
        Some((failure, _)) => Err(failure.into()),
        None => Err(format!("the checks did not run:\n{}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}

fn main() -> ExitCode {
    let browser = chromium();
    let is_missing = browser.is_none();
    let trial = Trial::test("highlighting", move || highlighting(&browser.ok_or("Chromium is not on PATH")?));
    libtest_mimic::run(&Arguments::from_args(), vec![trial.with_ignored_flag(is_missing)]).exit_code()
}

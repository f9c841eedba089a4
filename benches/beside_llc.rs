//! Times wavesel beside an installed llc on a folder of `.ll` files.
//!
//!     cargo bench --bench beside_llc -- FOLDER [FLAGS FOR BOTH...]
//!
//! Each time is the least wall time of three runs of the whole process, less that of an empty file just after.
//! `LLC` names the other compiler; it is `llc-22` by default.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

struct Tool {
    program: String,
    flags: Vec<String>,
}

impl Tool {
    /// None if the tool refuses the file.
    fn time(&self, file: &Path) -> Option<Duration> {
        let once = |_| {
            let mut command = Command::new(&self.program);
            command.args(&self.flags).arg(file).args(["-o", "-"]).stdout(Stdio::null()).stderr(Stdio::null());
            let start = Instant::now();
            command.status().ok()?.success().then(|| start.elapsed())
        };
        (0..3).map(once).min().flatten()
    }

    /// Start-up is timed anew for each file, as it drifts by more than a small file takes.
    fn net_time(&self, file: &Path, empty: &Path) -> Option<Duration> {
        let time = self.time(file)?;
        // Noise must not make a time vanish.
        Some(time.saturating_sub(self.time(empty)?).max(time / 10))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = env::args().skip(1).filter(|argument| argument != "--bench");
    let folder = arguments.next().map_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("examples"), PathBuf::from);
    let mut shared: Vec<String> = arguments.collect();
    for default in ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"] {
        let name = default.split('=').next().unwrap_or(default);
        if !shared.iter().any(|flag| flag.contains(name)) {
            shared.push(default.to_owned());
        }
    }
    let tool =
        |program: String, own: &str| Tool { program, flags: shared.iter().cloned().chain([own.into()]).collect() };
    let tools = [
        tool(env!("CARGO_BIN_EXE_wavesel").into(), "--jobs=1"),
        tool(env::var("LLC").unwrap_or("llc-22".into()), "-O2"),
    ];

    let empty = tempfile::Builder::new().suffix(".ll").tempfile()?;
    if tools[1].time(empty.path()).is_none() {
        println!("{} does not run; install it, or name another llc in LLC", tools[1].program);
        return Ok(());
    }
    let mut files: Vec<PathBuf> =
        fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "ll"));
    files.sort();

    let print = |name: &str, ours: Duration, theirs: Duration| {
        let [ours, theirs] = [ours, theirs].map(|time| 1e3 * time.as_secs_f64());
        println!("{name:<44}{ours:>12.2}{theirs:>12.2}{:>8.1}x", theirs / ours);
    };
    println!("{:<44}{:>12}{:>12}{:>9}", "file", "wavesel ms", "llc ms", "ratio");
    let mut totals = [Duration::ZERO; 2];
    for file in files {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let [Some(ours), Some(theirs)] = tools.each_ref().map(|tool| tool.net_time(&file, empty.path())) else {
            println!("{name:<44}{:>24}", "refused by one");
            continue;
        };
        print(&name, ours, theirs);
        totals = [totals[0] + ours, totals[1] + theirs];
    }
    print("total", totals[0], totals[1]);
    Ok(())
}

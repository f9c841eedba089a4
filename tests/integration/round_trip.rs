//! The MIR that we print is read back unchanged, before and after register allocation.

use std::fs;
use std::path::Path;

use wavesel::{Compiler, Options, Stage};

fn compile(gpu: &str, stage: Stage, as_pass: bool, input: &str) -> wavesel::Output {
    let mut options = Options::default();
    options.gpu = Some(gpu.into());
    options.stop_after = stage;
    options.run_pass = as_pass.then_some(stage);
    options.disabled = vec![Stage::Workarounds.name().into()];
    options.keep_going = true;
    Compiler::new(options).unwrap().compile("input", input)
}

/// The hazard pass finds nothing to add to its own output, and the workarounds are disabled.
const IDLE_STAGES: [Stage; 2] = [Stage::Workarounds, Stage::Hazards];

#[test]
fn printed_mir_reads_back_unchanged() {
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let folders = ["assembly", "build", "mir", "parse"].map(|folder| fs::read_dir(golden.join(folder)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut functions = 0;
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "ll")) {
        let source = fs::read_to_string(&path).unwrap();
        for (gpu, stage) in ["gfx700", "gfx1030"].into_iter().flat_map(|gpu| IDLE_STAGES.map(|stage| (gpu, stage))) {
            let printed = compile(gpu, stage, false, &source).text;
            let again = compile(gpu, stage, true, &printed);
            assert!(again.errors.is_empty(), "{} on {gpu}: {:?}", path.display(), again.errors);
            assert_eq!(again.text, printed, "{} on {gpu} after {stage}", path.display());
            functions += printed.matches("\nbody:").count();
        }
    }
    assert!(functions >= 100, "only {functions} functions compiled");
}

#[test]
fn mir_cut_anywhere_is_read_or_refused() {
    let whole = include_str!("../golden/mir/as-llc-writes-it.mir");
    let refused =
        (0..whole.len()).filter(|&end| !compile("gfx900", Stage::Fixup, true, &whole[..end]).errors.is_empty());
    assert!(refused.count() > whole.len() / 2);
}

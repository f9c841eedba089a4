//! Every built-in rule fires on some LLVM IR.
//!
//! For most rules that IR is made up from the rule's own left, with random choices of GPU, types, constants and
//! operands until the rule fires. The files of tests/rules are for the rules whose nodes only other stages make,
//! and the golden tests of modifiers serve the rules that fold several nodes into one instruction.

mod instructions;
mod llvm;
mod mutants;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use tablegen_lite::Records;
use tablegen_lite::rules::{self, Rule};

use crate::patterns::example::Recipe;
use crate::patterns::outline::Outline;
use crate::patterns::prove::{self, Situation};
use crate::patterns::transfer;
use crate::{Compiler, Options, Stage, matcher};

const ATTEMPTS: usize = 1000;
const GPUS: [&str; 13] = [
    "gfx600", "gfx700", "gfx701", "gfx703", "gfx803", "gfx810", "gfx900", "gfx906", "gfx1010", "gfx1030", "gfx1100",
    "gfx1151", "gfx1201",
];

fn compiler(stop_after: Stage, gpu: Option<&str>) -> Compiler {
    let (gpu, verify) = (gpu.map(Into::into), stop_after == Stage::Print);
    Compiler::new(Options { stop_after, gpu, verify, jobs: 1, ..Options::default() }).unwrap()
}

/// A number that depends on a name alone, so that a new rule changes nothing in the tests of the others.
fn seed(name: &str) -> u64 {
    name.bytes().fold(0, |sum, byte| (sum * 31 + u64::from(byte)) % 65_521)
}

/// A module that makes the rule fire.
fn search(records: &Records, rule: &Rule, name: &str, has_fired: impl Fn(&str) -> bool) -> Option<String> {
    let (mut random, instances) = (fastrand::Rng::with_seed(seed(name)), prove::instances(records, rule));
    let outline = Arc::new(Outline::new(records, rule));
    let (targets, modes) = (outline.targets(), outline.modes());
    let mut attempt = |_| {
        let (types, &target) = (random.choice(&instances)?.clone(), random.choice(&targets)?);
        let space = random.choice(transfer::spaces(&outline, &types, target))?;
        let situation = Situation { outline: outline.clone(), types, target, space };
        let recipe = Recipe { situation: &situation, mode: *random.choice(&modes)?, constants: &[] };
        Some(recipe.example(&mut random)?.text)
    };
    (0..ATTEMPTS).filter_map(&mut attempt).find(|module| has_fired(module))
}

#[test]
fn every_builtin_rule_fires() {
    let (mut watched, whole) = (compiler(Stage::Select, None), compiler(Stage::Print, None));
    watched.rules.watch(None);
    let mut failures = Vec::new();
    let folders = [
        ("tests/rules", &GPUS[..]),
        ("tests/rules/rdna", &["gfx1201"]),
        ("tests/rules/cdna", &["gfx950"]),
        ("tests/golden/modifiers", &["gfx900", "gfx1030"]),
    ];
    for (folder, gpus) in folders {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
        for path in
            entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "ll"))
        {
            let (path, text) = (path.display().to_string(), fs::read(&path).unwrap());
            for &gpu in gpus {
                watched.options.gpu = Some(gpu.into());
                failures.extend(watched.compile(&path, &text).errors.iter().map(|error| format!("{gpu}: {error}")));
            }
        }
    }
    watched.options.gpu = None;
    let (records, ids) = (watched.rules.records(), watched.rules.ids().collect::<Vec<_>>());
    let by_name = ids.chunk_by(|&a, &b| watched.rules.name(a) == watched.rules.name(b));
    let (mut unfired, mut modules) = (Vec::new(), Vec::new());
    for (record, ids) in records.of_class("Rule").zip(by_name) {
        let count = || ids.iter().map(|&id| watched.rules.count(id)).sum::<u64>();
        if count() == 0 {
            let fires = |module: &str| {
                let before = count();
                watched.compile("example.ll", module).errors.is_empty() && count() > before
            };
            let found = rules::check(record, &matcher::signature)
                .iter()
                .find_map(|rule| search(&records, rule, record.name(), fires));
            modules.extend(found);
            unfired.push(ids);
        }
    }
    unfired.retain(|ids| ids.iter().all(|&id| watched.rules.count(id) == 0));
    failures.extend(unfired.iter().map(|ids| format!("never fires: {}", watched.rules.name(ids[0]))));
    for module in modules {
        failures
            .extend(whole.compile("example.ll", &module).errors.iter().map(|error| format!("{error}\nin\n{module}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

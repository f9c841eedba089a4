//! Every built-in rule fires on some LLVM IR.
//!
//! For most rules that IR is made up from the rule's own left, with random choices of GPU, types, constants and
//! operands until the rule fires. The files of tests/rules are for the rules whose nodes only other stages make.

mod example;
mod instructions;
mod memory;
mod operations;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use tablegen_lite::Records;
use tablegen_lite::rules::{self, Rule};

use crate::patterns::prove;
use crate::target::{Feature, Gpu, Os, Target};
use crate::{Compiler, Options, Stage, matcher};

const ATTEMPTS: usize = 1000;
const GPUS: [&str; 10] =
    ["gfx600", "gfx700", "gfx701", "gfx703", "gfx803", "gfx810", "gfx900", "gfx906", "gfx1010", "gfx1030"];

fn compiler(stop_after: Stage, gpu: Option<&str>) -> Compiler {
    let (gpu, verify) = (gpu.map(Into::into), stop_after == Stage::Print);
    Compiler::new(Options { stop_after, gpu, verify, jobs: 1, ..Options::default() }).unwrap()
}

/// The attributes of a function in which the rule may fire.
fn attributes(records: &Records, rule: &Rule, random: &mut fastrand::Rng) -> String {
    let needs =
        |feature: Feature, present| rule.requirements.guarantees(records.get(feature.name()).unwrap().id(), present);
    let modes = [Feature::F32Denormals, Feature::F16F64Denormals, Feature::Ieee];
    let is_mode = |feature: &Feature| modes.contains(feature) || *feature == Feature::DynamicDenormals;
    let suits = |gpu: &&'static Gpu| {
        let target = Target::new(gpu, Os::None);
        Feature::ALL.iter().all(|feature| is_mode(feature) || !needs(*feature, !target.has(*feature)))
    };
    let gpus: Vec<_> =
        Gpu::all().iter().filter(|gpu| GPUS.contains(&gpu.name)).filter(suits).map(|gpu| gpu.name).collect();
    let [single, other, ieee] = modes.map(|mode| needs(mode, true) || (!needs(mode, false) && random.bool()));
    let [single, other] = [single, other].map(|keeps| if keeps { "ieee" } else { "preserve-sign" });
    let single = if needs(Feature::DynamicDenormals, true) { "dynamic" } else { single };
    format!(
        r#""target-cpu"="{}" "denormal-fp-math-f32"="{single},{single}" "denormal-fp-math"="{other},{other}" "amdgpu-ieee"="{ieee}""#,
        random.choice(gpus).unwrap_or(Gpu::DEFAULT_NAME),
    )
}

/// A module that makes the rule fire.
fn search(records: &Records, rule: &Rule, name: &str, has_fired: impl Fn(&str) -> bool) -> Option<String> {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    let (mut random, instances) = (fastrand::Rng::with_seed(hasher.finish()), prove::instances(records, rule));
    let mut attempt = |_| {
        let (types, attributes) = (random.choice(&instances)?, attributes(records, rule, &mut random));
        example::module(records, rule, types, &attributes, &mut random)
    };
    (0..ATTEMPTS).map_while(&mut attempt).find(|module| has_fired(module))
}

#[test]
fn every_builtin_rule_fires() {
    let (mut watched, whole) = (compiler(Stage::Select, None), compiler(Stage::Print, None));
    watched.rules.watch(None);
    let mut failures = Vec::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap() {
        let (path, text) =
            entry.map(|entry| entry.path()).map(|path| (path.display().to_string(), fs::read(path).unwrap())).unwrap();
        for gpu in GPUS {
            watched.options.gpu = Some(gpu.into());
            failures.extend(watched.compile(&path, &text).errors.iter().map(|error| format!("{gpu}: {error}")));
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

//! The evaluator agrees with LLVM.
//!
//! The folder, the checker and the emulator all use the one evaluator, so only another program can show it wrong. The
//! left of each built-in rule is written with constants for its variables, and `opt` folds it.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::process::Command;

use tablegen_lite::rules;

use crate::matcher::{self, Rules};
use crate::ops::{FloatMode, Op, Type};
use crate::patterns::example::Recipe;
use crate::patterns::prove::{self, Agreement, Claim, Domain, Sampler, Situation, Statement};

const OPT: &str = "/usr/lib/llvm-22/bin/opt";
/// How many inputs a left is folded on. One that is a single operation tests the evaluator most directly.
const INPUTS: usize = 4;
const INPUTS_OF_AN_OPERATION: usize = 24;

/// The operations that LLVM folds in another way than the hardware computes them, or that its IR cannot say exactly.
const OTHERWISE_IN_LLVM: [(Op, &str); 10] = [
    (Op::Undef, "an example says it as poison"),
    (Op::Ffbh, "an example says it as a count that is poison for zero"),
    (Op::Ffbl, "an example says it as a count that is poison for zero"),
    (Op::ShlHalves, "an example says it as a shift that is poison for a large amount"),
    (Op::LshrHalves, "an example says it as a shift that is poison for a large amount"),
    (Op::AshrHalves, "an example says it as a shift that is poison for a large amount"),
    (Op::Fdot2Bf16, "an example says its bfloats as integers"),
    (Op::Fdot2F32Bf16, "an example says its bfloats as integers"),
    (Op::DivScale, "an example chooses its first operand"),
    (Op::DivScaleFlag, "an example chooses its first operand"),
];

/// The evaluator follows the hardware's manual where LLVM's folding does not: a denormal reciprocal is flushed,
/// `trig_preop` reads only the exponent of a NaN, the median of an infinity, a number and a NaN is their minimum, and
/// the sine of -0 is -0.
const ON_ORDINARY_NUMBERS: [Op; 4] = [Op::Rcp, Op::TrigPreop, Op::Fmed3, Op::NativeSin];

/// A left, on some inputs.
struct Folding<'a> {
    rule: &'a str,
    situation: &'a Situation,
    claim: &'a Claim,
    inputs: Vec<u128>,
    /// A function's type and body, which returns the bits of the left.
    ty: Type,
    body: String,
}

fn foldings<'a>(rule: &'a str, situation: &'a Situation, claim: &'a Claim, seed: u64) -> Vec<Folding<'a>> {
    let mut sampler = Sampler::new(&claim.formula, seed);
    sampler.moderate = situation.outline.operations().any(|op| ON_ORDINARY_NUMBERS.contains(&op));
    let count = if situation.outline.operations().count() == 1 { INPUTS_OF_AN_OPERATION } else { INPUTS };
    let folding = |_| {
        let mut inputs = sampler.fresh(&claim.formula.inputs);
        for (bits, input) in inputs.iter_mut().zip(&claim.formula.inputs) {
            *bits = if input.role == prove::formula::Role::Variable { *bits } else { 0 };
        }
        let constant = |part: &Option<_>| Some(inputs[claim.formula.input_under((*part)?)?]);
        let constants: Vec<_> = claim.parts.iter().map(constant).collect();
        let recipe = Recipe { situation, mode: FloatMode::IEEE, constants: &constants };
        let (lines, result) = recipe.expression(&mut sampler.random)?;
        let ty = Type::int(result.ty.total_bits());
        let body = format!("{lines}\n%bits = bitcast {result} to {ty}\nret {ty} %bits");
        Some(Folding { rule, situation, claim, inputs, ty, body })
    };
    (0..count).filter_map(folding).collect()
}

/// What each function returns once it is folded.
fn fold(foldings: &[Folding]) -> Vec<String> {
    let mut module = String::from("target triple = \"amdgcn--\"\n");
    for (number, Folding { ty, body, .. }) in foldings.iter().enumerate() {
        writeln!(module, "define {ty} @f{number}() {{\n{body}\n}}").unwrap();
    }
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(module.as_bytes()).unwrap();
    let passes = "-passes=instcombine<no-verify-fixpoint>";
    let output = Command::new(OPT).args(["-S", "-mcpu=gfx1030", passes, "-o", "-"]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().filter_map(|line| Some(line.strip_prefix("  ret ")?.split_once(' ')?.1.to_owned())).collect()
}

/// Whether the evaluator and LLVM agree, if both give the left a value or LLVM alone calls it poison.
fn agrees(Folding { claim, inputs, ty, .. }: &Folding, folded: &str) -> Option<bool> {
    let result = match folded {
        "poison" => None,
        "true" | "false" => Some((folded == "true").into()),
        _ => Some(folded.parse::<i128>().ok()? as u128 & prove::formula::ones(ty.bits())),
    };
    let mut values = Vec::new();
    claim.formula.evaluate(inputs, FloatMode::IEEE, &mut values);
    match claim.compare(inputs, FloatMode::IEEE, &values, result) {
        Agreement::Inapplicable | Agreement::Excused => None,
        agreement => Some(agreement == Agreement::Agrees),
    }
}

#[test]
#[ignore = "needs LLVM"]
fn the_evaluator_agrees_with_llvm_on_the_left_of_every_rule() {
    let records = Rules::builtin().records();
    let stated = records.of_class("Rule").map(|record| (record, rules::check(record, &matcher::signature)));
    let pure = stated.filter(|(_, alternatives)| !records.record(alternatives[0].root()).bit("Chained"));
    let statements: Vec<_> = pure.map(|(record, it)| (rules::name_of(record), Statement::new(&records, &it))).collect();
    let mut all = Vec::new();
    for (rule, statement) in statements.iter().filter(|(_, statement)| statement.domain != Domain::Effect) {
        let is_sayable = |op| OTHERWISE_IN_LLVM.iter().all(|entry| entry.0 != op);
        for (place, claim) in statement.claims.iter().flatten().enumerate().take(8) {
            let (situation, _) = statement.situations.iter().find(|entry| entry.1 == place).unwrap();
            if situation.outline.operations().all(is_sayable) && !situation.types.iter().copied().any(prove::is_wide) {
                all.extend(foldings(rule, situation, claim, super::seed(rule) ^ place as u64));
            }
        }
    }
    let (mut compared, mut operations, mut failures) = (0, BTreeSet::new(), Vec::new());
    for (folding, folded) in all.iter().zip(fold(&all)) {
        let Some(agrees) = agrees(folding, &folded) else { continue };
        compared += 1;
        operations.extend(folding.situation.outline.operations().map(Op::name));
        failures.extend(
            (!agrees)
                .then(|| format!("{}: LLVM gives {folded} for {}", folding.rule, folding.body.replace('\n', "; "))),
        );
    }
    println!("LLVM folds {compared} of {} lefts, with {} operations: {operations:?}", all.len(), operations.len());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(compared > 20_000 && operations.len() > 130);
}

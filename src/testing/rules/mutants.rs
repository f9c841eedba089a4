//! The checker catches the built-in rules with a slip in them.
//!
//! A mutant is judged by comparing its two sides alone, without running it. One that survives has to be proved right.

use rayon::prelude::*;
use tablegen_lite::Records;
use tablegen_lite::rules::{self, Rule, TypeSource};

use crate::matcher::{self, Rules};
use crate::ops::Type;
use crate::patterns::prove::{self, Prover, Statement, Status};
use crate::target::{Accepts, Action, Field, Opcode};

type RuleStep = rules::Step<TypeSource>;
type Slip = fn(&Records, &Rule) -> Vec<Rule>;

const SLIPS: [(&str, Slip); 5] = [
    ("swapped operands", swap_operands),
    ("an offset off by one", shift_offsets),
    ("a dropped policy", drop_policies),
    ("a dropped condition", drop_conditions),
    ("a wrong width", change_widths),
];
/// One mutant in so many is judged.
const ONE_IN: u64 = 4;

/// The survivors that z3 cannot prove, by the start of their names, each with why it is right.
const RIGHT_BY_ARGUMENT: [(&str, &str); 5] = [
    ("swapped operands in DivScaleFlag", "the flag says that two exponents lie far apart, in either order"),
    ("swapped operands in Intrinsic_sad", "a sum of absolute differences is symmetric"),
    ("a dropped condition in ShiftTwice", "where one of the two amounts is out of range, the left is poison"),
    ("a dropped condition in DivideByPowerOfTwo", "a denormal divisor whose reciprocal is normal has an exact one"),
    ("a dropped condition in RemainderSmall", "a remainder is at most the dividend, whatever the divisor"),
];

/// Parts of instructions' names, and what makes them the name of a sibling of another width.
const WIDTHS: [(&str, &str); 9] = [
    ("BYTE", "SHORT"),
    ("SHORT", "BYTE"),
    ("DWORDX4", "DWORDX2"),
    ("DWORDX2", "DWORD"),
    ("_X2", ""),
    ("XYZ", "XY"),
    ("64", "32"),
    ("32", "16"),
    ("32", "24"),
];

fn arguments(step: &mut RuleStep) -> &mut [u8] {
    match step {
        RuleStep::Operation { arguments, .. } | RuleStep::Instruction { arguments, .. } => arguments,
        RuleStep::Second(step) | RuleStep::Scc(step) => std::slice::from_mut(step),
        _ => &mut [],
    }
}

/// Each instruction of the right, with its place and its arguments.
fn instructions<'a>(records: &'a Records, rule: &'a Rule) -> impl Iterator<Item = (usize, Opcode, &'a [u8])> {
    rule.result.iter().enumerate().filter_map(|(place, step)| match step {
        RuleStep::Instruction { instruction, arguments, .. } => {
            Some((place, matcher::opcode(records, *instruction), &arguments[..]))
        }
        _ => None,
    })
}

/// The rule with new steps before the one at `place`, whose argument at `position` is the last of them.
fn with_argument(rule: &Rule, place: usize, position: usize, steps: Vec<RuleStep>) -> Rule {
    let (mut mutant, count) = (rule.clone(), steps.len() as u8);
    for argument in mutant.result.iter_mut().flat_map(arguments).filter(|argument| usize::from(**argument) >= place) {
        *argument += count;
    }
    arguments(&mut mutant.result[place])[position] = place as u8 + count - 1;
    mutant.result.splice(place..place, steps);
    mutant
}

/// An instruction on lane masks is as the real one that it stands for.
fn is_commutative(records: &Records, opcode: Opcode) -> bool {
    let record = records.get(opcode.name()).unwrap();
    let record = record.list("ByWave").pop().unwrap_or(record);
    let commuted = record.optional("Commuted").and_then(|field| field.record());
    record.bit("Commutative") || commuted.is_some_and(|other| other.name() == record.name())
}

/// Each two neighbouring operands of one size and kind, in an instruction that is not commutative.
fn swap_operands(records: &Records, rule: &Rule) -> Vec<Rule> {
    let mut mutants = Vec::new();
    for (place, opcode, given) in instructions(records, rule).filter(|it| !is_commutative(records, it.1)) {
        let sources = opcode.info().sources();
        let kind = |at: usize| (sources[at].ty.total_bits(), sources[at].accepts == Accepts::ImmediateField);
        // Factors that are both signed, or both unsigned, commute too.
        let has_like_signs = opcode.notation() == crate::target::Notation::Signs
            && given.last().is_some_and(|&step| matches!(rule.result[usize::from(step)], RuleStep::Integer(0 | 3, _)));
        let is_swappable =
            |&at: &usize| kind(at - 1) == kind(at) && given[at - 1] != given[at] && !(at == 1 && has_like_signs);
        for second in (1..given.len().min(sources.len())).filter(is_swappable) {
            let mut mutant = rule.clone();
            arguments(&mut mutant.result[place]).swap(second - 1, second);
            mutants.push(mutant);
        }
    }
    mutants
}

/// Each argument that the rule gives this field of a memory instruction: the instruction's place, and its position.
fn fields(records: &Records, rule: &Rule, field: Field) -> Vec<(usize, usize, u8)> {
    let given = instructions(records, rule).filter_map(|(place, opcode, given)| {
        let position = opcode.info().sources().iter().position(|source| source.field == field)?;
        opcode.info().memory.and(Some((place, position, *given.get(position)?)))
    });
    given.collect()
}

fn word(value: i64) -> RuleStep {
    RuleStep::Integer(value, TypeSource::Fixed(Type::I32.into()))
}

fn shift_offsets(records: &Records, rule: &Rule) -> Vec<Rule> {
    let (operation, ty) = (records.get("add").unwrap().id(), TypeSource::Fixed(Type::I32.into()));
    let shifted = fields(records, rule, Field::Offset).into_iter().map(|(place, position, offset)| {
        let arguments = vec![offset, place as u8];
        let sum = RuleStep::Operation { operation, ty, flags: Vec::new(), inherit: false, arguments };
        with_argument(rule, place, position, vec![word(1), sum])
    });
    shifted.collect()
}

/// An access through a pointer has a policy to drop only if it is an atomic that returns a value.
fn drop_policies(records: &Records, rule: &Rule) -> Vec<Rule> {
    let returns =
        |opcode: Opcode| matches!(opcode.info().memory.map(|it| it.action), Some(Action::Atomic { returns: true, .. }));
    let has_policy =
        records.record(rule.root()).name().contains("buffer") || instructions(records, rule).any(|it| returns(it.1));
    let policies = fields(records, rule, Field::Policy).into_iter().filter(|_| has_policy);
    policies.map(|(place, position, _)| with_argument(rule, place, position, vec![word(0)])).collect()
}

fn drop_conditions(_: &Records, rule: &Rule) -> Vec<Rule> {
    let dropped = (0..rule.conditions.len()).map(|index| {
        let mut mutant = rule.clone();
        mutant.conditions.remove(index);
        mutant
    });
    dropped.collect()
}

fn change_widths(records: &Records, rule: &Rule) -> Vec<Rule> {
    let changed = instructions(records, rule).filter_map(|(place, opcode, _)| {
        let names = WIDTHS.iter().map(|(from, to)| opcode.name().replace(from, to));
        let shape = |it: Opcode| (it.info().operands().len(), it.info().inputs, it.info().properties);
        let sibling =
            names.filter_map(|name| Opcode::from_name(&name)).find(|&it| it != opcode && shape(it) == shape(opcode))?;
        let mut mutant = rule.clone();
        let RuleStep::Instruction { instruction, .. } = &mut mutant.result[place] else { return None };
        *instruction = records.get(sibling.name())?.id();
        Some(mutant)
    });
    changed.collect()
}

#[test]
#[ignore = "needs z3"]
fn mutants_of_the_builtin_rules_are_caught_or_right() {
    let records = Rules::builtin().records();
    let all = records.of_class("Rule").flat_map(|record| rules::check(record, &matcher::signature));
    let (all, mut mutants) = (all.collect::<Vec<_>>(), Vec::new());
    for (rule, (slip, mutate)) in all.iter().flat_map(|rule| SLIPS.map(|slip| (rule, slip))) {
        let name = format!("{slip} in {}", rules::name_of(records.record(rule.record)));
        let is_chosen = super::seed(&name).is_multiple_of(ONE_IN);
        let chosen = if is_chosen { mutate(&records, rule) } else { Vec::new() };
        let state = |rule| Statement::new(&records, std::slice::from_ref(rule));
        if !chosen.is_empty() && state(rule).claims.is_ok() {
            mutants.extend(chosen.iter().map(|mutant| (name.clone(), state(mutant))));
        }
    }
    let judged = mutants.par_iter().map(|(name, statement)| (name, prove::judge(statement, Prover::Z3)));
    let survivors: Vec<_> = judged.filter(|(_, verdict)| verdict.0 != Status::Wrong).collect();
    println!(
        "{} of {} mutants are caught; these are not: {survivors:?}",
        mutants.len() - survivors.len(),
        mutants.len()
    );

    let is_argued = |name: &str| RIGHT_BY_ARGUMENT.iter().any(|entry| name.starts_with(entry.0));
    let unexplained = survivors.iter().filter(|(name, verdict)| verdict.0 != Status::Proved && !is_argued(name));
    let unexplained: Vec<_> = unexplained.collect();
    assert!(unexplained.is_empty(), "{unexplained:#?}");
    assert!(mutants.len() >= 300 && survivors.len() * 50 <= mutants.len());
}

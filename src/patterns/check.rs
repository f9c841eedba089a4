//! Gives each rule its verdict: from comparing its two sides, and for a pattern also from running it as it is emitted.

use std::collections::HashMap;

use rayon::prelude::*;
use tablegen_lite::rules::{self, RuleKind};
use tablegen_lite::{Record, Records};

use super::example::is_known_across_lanes;
use super::example::trial::{self, Candidate, Trial};
use super::prove::{self, Domain, Finding, Prover, Situation, Statement, Status, Verdict};
use crate::matcher::{self, Rules};

/// How many examples of a pattern run on each instruction set. The built-in patterns share most of what examples test.
const BUILTIN_EXAMPLES: usize = 1;
const LOADED_EXAMPLES: usize = 6;

/// Checks some of the `records` that `rules` come from.
pub fn check<'a>(
    rules: &Rules,
    records: &'a Records,
    chosen: impl Iterator<Item = Record<'a>>,
    prover: Prover,
) -> Vec<Finding> {
    let kinds = [RuleKind::Rewrite, RuleKind::Combine, RuleKind::Expand];
    let rewrites = kinds.into_iter().flat_map(|kind| {
        let class = format!("{kind:?}");
        records.of_class("Rule").filter(move |record| record.is_a(&class)).map(move |it| (rules::name_of(it), kind))
    });
    let rewrites: HashMap<_, _> = rewrites.collect();
    let stated = chosen.map(|record| {
        let statement = Statement::new(records, &rules::check(record, &matcher::signature));
        let examples = if record.in_library() { BUILTIN_EXAMPLES } else { LOADED_EXAMPLES };
        (rules::name_of(record), record.place().to_string(), examples, statement)
    });
    let judged =
        stated.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(|(rule, place, examples, statement)| {
            let candidate = Candidate { name: &rule, statement: &statement, rules, rewrites: &rewrites, examples };
            let (status, reason) = judge(&candidate, prover);
            Finding { rule, place, domain: statement.domain, status, reason }
        });
    judged.collect()
}

fn is_one_crossing((situation, _): &(Situation, usize)) -> bool {
    situation.outline.operations().count() == 1 && is_known_across_lanes(situation.outline.root())
}

fn judge(candidate: &Candidate, prover: Prover) -> Verdict {
    let statement = candidate.statement;
    let (status, reason) = prove::judge(statement, prover);
    let can_run = match &statement.claims {
        Ok(_) => statement.emits && status <= Status::Tested,
        Err(_) => !candidate.rewrites.contains_key(candidate.name) && statement.domain != Domain::Effect,
    };
    if !can_run {
        return (status, reason);
    }
    match (trial::run(candidate), status) {
        (Trial::Failed(counterexample), _) => (Status::Wrong, counterexample),
        (Trial::NotRun(_), Status::Unchecked) => (status, reason),
        (Trial::NotRun(why), _) => (Status::Unchecked, format!("its meanings agree, but {why}")),
        (Trial::Passed(gpus), Status::Unchecked) if statement.situations.iter().all(is_one_crossing) => {
            (Status::Tested, format!("{reason}, but its examples give the right values in each lane on {gpus}"))
        }
        (Trial::Passed(gpus), Status::Unchecked) => {
            (Status::Tested, format!("{reason}, but its examples give what they give without it on {gpus}"))
        }
        (Trial::Passed(gpus), _) => match statement.hook() {
            Some(hook) => (Status::Tested, format!("{reason}; `{hook}` is Rust, and was only run, on {gpus}")),
            None => (status, format!("{reason}; ran as emitted on {gpus}")),
        },
    }
}

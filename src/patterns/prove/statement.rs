//! Lists the situations in which a rule applies, and states its claim in each.

use std::sync::Arc;

use tablegen_lite::Records;
use tablegen_lite::rules::{self, Rule, RuleKind};

use super::claim::{self, Claim};
use super::{Domain, instances};
use crate::matcher;
use crate::ops::{AddressSpace, Op, Type};
use crate::patterns::hooks::Contract;
use crate::patterns::outline::Outline;
use crate::patterns::transfer::{self, Transfer};
use crate::target::{Accepts, Target};

/// One alternative of a rule, at one choice of its types, on one GPU.
#[derive(Clone)]
pub struct Situation {
    pub outline: Arc<Outline>,
    pub types: Vec<Type>,
    pub target: Target,
    /// Where the left's access lies, if it has one.
    pub space: Option<AddressSpace>,
}

pub struct Statement {
    /// Whether it is a pattern that gives more than one of its variables.
    pub emits: bool,
    pub domain: Domain,
    /// Each with the place of its claim, which situations may share.
    pub situations: Vec<(Situation, usize)>,
    /// The error is why the two sides cannot be compared.
    pub claims: Result<Vec<Claim>, String>,
}

impl Statement {
    pub fn new(records: &Records, alternatives: &[Rule]) -> Self {
        let emits = alternatives
            .iter()
            .any(|rule| rule.kind == RuleKind::Pat && !matches!(rule.result[..], [rules::Step::Input(_)]));
        let mut statement = Self { emits, domain: Domain::Integer, situations: Vec::new(), claims: Ok(Vec::new()) };
        for rule in alternatives {
            statement.add(records, rule);
        }
        if statement.claims.as_ref().is_ok_and(Vec::is_empty) {
            statement.claims = Err("it applies to none of the types and GPUs that are tried".into());
        }
        statement
    }

    fn add(&mut self, records: &Records, rule: &Rule) {
        let outline = Arc::new(Outline::new(records, rule));
        self.domain = domain(rule, &outline);
        if let Some(obstacle) = obstacle(records, rule, &outline) {
            self.claims = Err(obstacle);
        }
        let (targets, differs_by_gpu) = (outline.targets(), differs_by_gpu(records, rule, &outline));
        for types in instances(records, rule) {
            let mut claim = None;
            for &target in &targets {
                for space in transfer::spaces(&outline, &types, target) {
                    let situation = Situation { outline: outline.clone(), types: types.clone(), target, space };
                    if differs_by_gpu || claim.is_none() {
                        claim = Some(self.state(records, rule, &situation, differs_by_gpu));
                    }
                    self.situations.push((situation, claim.unwrap_or_default()));
                }
            }
        }
    }

    /// Returns the place of the claim.
    fn state(&mut self, records: &Records, rule: &Rule, situation: &Situation, differs_by_gpu: bool) -> usize {
        let Ok(claims) = &mut self.claims else { return 0 };
        match claim::state(records, rule, situation) {
            Ok(claim) if !differs_by_gpu => claims.push(Claim { gpu: None, ..claim }),
            Ok(claim) => match claims.iter().position(|known| known.is_same_as(&claim)) {
                Some(place) => return place,
                None => claims.push(claim),
            },
            Err(obstacle) => {
                self.claims = Err(obstacle);
                return 0;
            }
        }
        claims.len() - 1
    }

    /// A hook that the rule calls.
    pub fn hook(&self) -> Option<&str> {
        self.situations.iter().flat_map(|(situation, _)| &situation.outline.parts).find_map(|part| part.hook())
    }
}

fn domain(rule: &Rule, outline: &Outline) -> Domain {
    let is_float = |set| match set {
        rules::TypeSet::Exactly(ty) => ty.kind == rules::Kind::Float,
        rules::TypeSet::Any(shape) => !shape.int,
    };
    let converts_packed_floats = |op| crate::target::Conversion::of(op).is_some();
    if outline.operations().any(|op| op.info().chained) {
        Domain::Effect
    } else if rule.types.iter().copied().any(is_float) || outline.operations().any(converts_packed_floats) {
        Domain::Float
    } else {
        Domain::Integer
    }
}

/// Fields have other widths and units on other GPUs.
fn differs_by_gpu(records: &Records, rule: &Rule, outline: &Outline) -> bool {
    let mut sources = rule.instructions().flat_map(|id| matcher::opcode(records, id).info().sources());
    outline.accesses().next().is_some() || sources.any(|source| source.accepts == Accepts::ImmediateField)
}

/// Why the left cannot be stated, if it cannot.
fn obstacle(records: &Records, rule: &Rule, outline: &Outline) -> Option<String> {
    let is_pattern = rule.kind == RuleKind::Pat;
    let has_more_than_operands =
        |op: Op| records.get(op.name()).is_some_and(|record| record.bit("Payload") || record.bit("Variadic"));
    for op in outline.operations() {
        let is_described = is_pattern && (op == Op::Branch || Transfer::of(op).is_some());
        let problem = match op.info() {
            info if info.chained && !is_described => "has effects that are not modelled",
            info if info.convergent && op != Op::MergeLanes => "depends on other lanes",
            _ if crate::target::Conversion::of(op).is_some() => "has no meaning in other operations",
            _ if has_more_than_operands(op) => "is more than the operands that the rule names",
            _ => continue,
        };
        return Some(format!("`{}` {problem}", op.name()));
    }
    let mut accesses = outline.accesses();
    let address = accesses.next().map(|(index, transfer)| transfer.roles(&outline.parts[index].operands).address);
    if accesses.next().is_some() {
        return Some("it matches several accesses".into());
    }
    let mut hooks = outline.parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.hook()?)));
    let unknown = hooks.find(|&(index, hook)| Some(index) != address || Contract::named(hook).is_none());
    unknown.map(|(_, hook)| format!("the hook `{hook}` is Rust, and promises nothing here"))
}

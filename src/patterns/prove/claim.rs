//! States what a rule claims in one situation: wherever its conditions hold and its left is not poison, its right has
//! the same value and meets its obligations.
//!
//! What the right leaves unspecified may be anything. What the left leaves open is chosen in a few ways, of which one
//! must do.

use tablegen_lite::Records;
use tablegen_lite::rules::{Rule, RuleKind};

use super::formula::{Formula, Node, Symbolic};
use super::left::{Choice, Left};
use super::likeness::Tolerance;
use super::statement::Situation;
use super::steps::Steps;
use super::tuples::is_wide;
use crate::ops::{FloatMode, Op, Type};
use crate::patterns::transfer::Transfer;
use crate::target::Action;

/// Something that must hold beside the equality of the results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obligation {
    pub holds: Symbolic,
    /// What is wrong if it does not hold.
    pub complaint: String,
    /// The values that show it, each after some words.
    pub evidence: Vec<(&'static str, Symbolic)>,
}

pub struct Claim {
    pub formula: Formula,
    /// The open types, for messages.
    pub types: String,
    /// The oldest GPU of which it is the claim, if GPUs differ.
    pub gpu: Option<&'static str>,
    pub assumptions: Vec<Symbolic>,
    /// The value of each part of the left.
    pub parts: Vec<Option<Symbolic>>,
    /// What the left's access finds in memory.
    pub loaded: Option<Symbolic>,
    /// Of a result that is too wide to compare whole, the input that picks the lane that stands for it.
    pub lane: Option<Symbolic>,
    /// The left, for each way of choosing what it leaves open.
    pub left: Vec<Symbolic>,
    pub right: Symbolic,
    pub obligations: Vec<Obligation>,
    pub tolerance: Tolerance,
    pub modes: Vec<FloatMode>,
}

/// The error is why the claim cannot be stated.
pub fn state(records: &Records, rule: &Rule, situation: &Situation) -> Result<Claim, String> {
    let outline = &*situation.outline;
    let mut left = Left::new(rule, situation);
    let mut lefts = vec![left.root(Choice::Shared)];
    let bindings = rule.bindings.iter().map(|&part| left.value(part)).collect();
    let (parts, wanted) = (left.values.clone(), left.wanted.clone());
    let mut steps = Steps {
        records,
        rule,
        situation,
        bindings,
        assumptions: std::mem::take(&mut left.assumptions),
        inherited: left.inherited.clone(),
        formula: &mut left.formula,
        wanted: wanted.as_ref(),
        accesses: 0,
        obligations: Vec::new(),
    };
    let right = steps.rule()?;
    if let Some(transfer) = Transfer::of(outline.root()).filter(|_| wanted.is_some() && steps.accesses == 0) {
        steps.refute(match transfer.action {
            Action::Load => "the right does not read memory".into(),
            _ => "the right does not write memory".into(),
        });
    }
    let Steps { assumptions, mut obligations, .. } = steps;
    let is_met =
        |holds: Symbolic| left.formula.nodes[holds.node].0 == Node::Constant(1) || assumptions.contains(&holds);
    obligations.retain(|obligation| !is_met(obligation.holds));

    let has_result = outline.root() == Op::Branch || situation.types[outline.parts[0].ty] != Type::VOID;
    let is_read = has_result && !(rule.kind == RuleKind::Pat && outline.parts[0].has("unused"));
    let right = if is_read { left.formula.reinterpret(right, lefts[0].ty) } else { lefts[0] };
    let lane = (wanted.is_none() && is_wide(right.ty)).then(|| left.formula.any_lane(right.ty));
    let compared = |formula: &mut Formula, value: Symbolic| {
        lane.map_or(value, |lane| formula.apply(Op::Extract, value.ty.element(), &[value, lane]))
    };
    let right = compared(&mut left.formula, right);
    lefts.extend(left.choices(right).into_iter().map(|choice| left.root(choice)));
    lefts.iter_mut().for_each(|value| *value = compared(&mut left.formula, *value));
    Ok(Claim {
        formula: left.formula,
        types: super::instances::describe(rule, &situation.types, outline),
        gpu: Some(situation.target.gpu.name),
        assumptions,
        parts,
        loaded: wanted.map(|wanted| wanted.loaded),
        lane,
        left: lefts,
        right,
        obligations,
        tolerance: Tolerance::new(outline, records.record(rule.record)),
        modes: outline.modes(),
    })
}

impl Claim {
    pub fn has_floats(&self) -> bool {
        let mut operations = self.formula.operations();
        self.right.ty.is_float()
            || operations.any(|(_, ty, operands)| ty.is_float() || operands.iter().any(|operand| operand.ty.is_float()))
    }

    /// Whether it holds by its form alone.
    pub fn is_plain(&self) -> bool {
        self.obligations.is_empty() && self.left.iter().any(|left| left.node == self.right.node)
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.formula.nodes == other.formula.nodes
            && (&self.assumptions, &self.obligations) == (&other.assumptions, &other.obligations)
            && (&self.parts, &self.left, self.right) == (&other.parts, &other.left, other.right)
    }
}

//! States what a rule claims, at one choice of its types: wherever its conditions hold and its left is not poison, its
//! right has the same value.
//!
//! Variables hold any value but poison. What the right leaves unspecified may be anything, and what the left leaves
//! unspecified (`undef`, `anyext`, `fmuladd`) is chosen in a few ways, of which one must do.

use tablegen_lite::Records;
use tablegen_lite::rules::{PartKind, Rule};

use super::formula::{Formula, Role, Value};
use super::steps::Steps;
use crate::matcher;
use crate::ops::{Flags, FloatMode, Op, Type};

/// How alike two floats must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Bits,
    /// Any NaN stands for any other, and a denormal for zero if the mode flushes it.
    Value {
        signed_zeros: bool,
    },
    /// As `Value`, but a signalling NaN or a denormal that the mode flushes is wrong.
    Canonical,
    /// The rule may round differently, so it is only compared roughly, on moderate values.
    Roughly,
}

pub struct Claim {
    pub formula: Formula,
    /// The open types, for messages.
    pub types: String,
    pub assumptions: Vec<Value>,
    /// The left, for each way of choosing what it leaves unspecified.
    pub left: Vec<Value>,
    pub right: Value,
    pub likeness: Likeness,
    /// The error that a float may have, in units of its last place.
    pub ulps: u128,
    pub modes: Vec<FloatMode>,
    /// Why the right is malformed at these types, if it is.
    pub defect: Option<String>,
}

/// One way of choosing what the left leaves unspecified.
#[derive(Clone, Copy)]
enum Choice {
    /// As the right does.
    Shared,
    Zeros,
    Ones,
    /// `anyext` copies the sign, and `fmuladd` rounds twice.
    Other,
    /// `fmuladd` is `fmad`.
    Flushing,
    Like(Value),
    /// Each operand has the part of the value that lies at its position.
    PartOf(Value),
}

const APPROXIMATE_FLAGS: Flags =
    Flags::ARCP.union(Flags::CONTRACT).union(Flags::AFN).union(Flags::REASSOC).union(Flags::RELAXED);

struct Left<'a> {
    records: &'a Records,
    rule: &'a Rule,
    types: &'a [Type],
    formula: Formula,
    assumptions: Vec<Value>,
    choice: Choice,
    values: Vec<Option<Value>>,
    /// The parts whose values are being stated.
    open: Vec<usize>,
    /// The root's flags that the right may inherit, each with whether the root has it.
    inherited: Vec<(Flags, Value)>,
}

/// The error is why the claim cannot be stated.
pub fn state(records: &Records, rule: &Rule, types: &[Type]) -> Result<Claim, String> {
    let (formula, assumptions, values, open, inherited) = Default::default();
    let mut left = Left { records, rule, types, formula, assumptions, choice: Choice::Shared, values, open, inherited };
    let mut lefts = vec![left.root(Choice::Shared)];
    let mut assumptions = std::mem::take(&mut left.assumptions);
    let bindings: Vec<_> = rule.bindings.iter().map(|&part| left.value(part)).collect();
    let inherited = left.inherited.clone();
    let mut steps = Steps { records, rule, types, formula: &mut left.formula, bindings, inherited, defect: None };
    for condition in &rule.conditions {
        assumptions.push(steps.run(&condition.steps)?);
    }
    let (right, defect) = (steps.run(&rule.result)?, steps.defect);
    let right = left.formula.reinterpret(right, lefts[0].ty);
    for choice in left.choices(right) {
        lefts.push(left.root(choice));
    }
    let (likeness, modes, types) = (left.likeness(), modes(records, rule), super::instances::describe(rule, types));
    let ulps = records.record(rule.record).int("Ulps").max(0) as u128;
    Ok(Claim { formula: left.formula, ulps, types, assumptions, left: lefts, right, likeness, modes, defect })
}

/// The floating-point modes in which the rule applies.
fn modes(records: &Records, rule: &Rule) -> Vec<FloatMode> {
    let allows =
        |name, on: bool| records.get(name).is_none_or(|feature| !rule.requirements.guarantees(feature.id(), !on));
    let all = (0..8).map(|bits| FloatMode {
        f32_denormals: bits & 1 == 0,
        f16_f64_denormals: bits & 2 == 0,
        ieee: bits & 4 == 0,
    });
    all.filter(|mode| {
        allows("F32Denormals", mode.f32_denormals)
            && allows("F16F64Denormals", mode.f16_f64_denormals)
            && allows("Ieee", mode.ieee)
    })
    .collect()
}

impl Left<'_> {
    fn operations(&self) -> impl Iterator<Item = Op> {
        self.rule.parts.iter().filter_map(|part| {
            if let PartKind::Operation(id) = part.kind { Some(matcher::operation(self.records, id)) } else { None }
        })
    }

    fn likeness(&self) -> Likeness {
        use Op::*;
        let flags: Flags = self.rule.parts.iter().map(|part| matcher::flags(self.records, &part.predicates)).collect();
        let moves_bits =
            |op| matches!(op, Fneg | Fabs | Copysign | Bitcast | Select | Freeze | Extract | Insert | Undef);
        if flags.intersects(APPROXIMATE_FLAGS) || self.records.record(self.rule.record).bit("Approximate") {
            Likeness::Roughly
        } else if self.operations().next() == Some(Canonicalize) {
            Likeness::Canonical
        } else if self.operations().all(moves_bits) && !flags.contains(Flags::NSZ) {
            Likeness::Bits
        } else {
            Likeness::Value { signed_zeros: !flags.contains(Flags::NSZ) }
        }
    }

    fn choices(&mut self, right: Value) -> Vec<Choice> {
        let mut choices = Vec::new();
        if self.operations().any(|op| op == Op::Fmuladd) {
            choices.extend([Choice::Other, Choice::Flushing]);
        }
        if self.operations().any(|op| matches!(op, Op::Undef | Op::Anyext)) {
            choices.extend([Choice::Zeros, Choice::Ones, Choice::Other, Choice::Like(right), Choice::PartOf(right)]);
            let upper = self.formula.shift(Op::Lshr, right.bits(), right.ty.total_bits() / 2);
            choices.extend([upper, self.formula.concatenate(&[right, right])].map(Choice::Like));
            for input in self.formula.inputs.clone().iter().filter(|input| input.role == Role::Variable) {
                let (value, right) = (input.value.bits(), self.formula.resize(right, input.value.bits().ty, Op::Zext));
                let solved = [(Op::Sub, right, value), (Op::Sub, value, right), (Op::Xor, right, value)];
                choices.extend(solved.map(|(op, a, b)| Choice::Like(self.formula.binary(op, a, b))));
                choices.push(Choice::Like(value));
            }
        }
        choices
    }

    fn root(&mut self, choice: Choice) -> Value {
        (self.choice, self.values) = (choice, vec![None; self.rule.parts.len()]);
        self.value(0)
    }

    /// The parts that are the same node as `index`, itself included.
    fn twins(&self, index: usize) -> impl Iterator<Item = usize> {
        let first = self.rule.parts[index].repeats.first().copied().unwrap_or(index);
        (0..self.rule.parts.len())
            .filter(move |&other| other == first || self.rule.parts[other].repeats.contains(&first))
    }

    fn value(&mut self, index: usize) -> Value {
        if let Some(value) = self.values[index] {
            return value;
        }
        self.open.push(index);
        let value = self.by_kind(index);
        self.open.pop();
        self.values[index] = Some(value);
        for twin in
            self.twins(index).filter_map(|twin| self.values[twin]).filter(|twin| *twin != value).collect::<Vec<_>>()
        {
            self.assume_equal(value, twin);
        }
        if self.rule.parts[index].predicates.iter().any(|&id| self.records.record(id).name() == "canonical") {
            let canonical = self.formula.apply(Op::Canonicalize, value.ty, &[value]);
            self.assume_equal(value, canonical);
        }
        value
    }

    fn assume_equal(&mut self, a: Value, b: Value) {
        self.assumptions.push(self.formula.compare(Op::Eq, a.bits(), b.bits()));
    }

    fn by_kind(&mut self, index: usize) -> Value {
        let parts = &self.rule.parts;
        let ty = self.types[parts[index].ty];
        let is_described = |&twin: &usize| {
            !matches!(parts[twin].kind, PartKind::Any | PartKind::Constant) && !self.open.contains(&twin)
        };
        let described = self.twins(index).find(is_described);
        match (parts[index].kind, described) {
            (PartKind::Integer(value), _) => self.formula.integer(value, ty),
            (PartKind::Float(bits), _) => self.formula.constant(ty.float_literal(bits).into(), ty),
            (PartKind::Operation(operation), _) => {
                self.operation(index, matcher::operation(self.records, operation), ty)
            }
            (_, Some(twin)) => self.value(twin),
            _ => {
                let first = parts[index].repeats.first().copied().unwrap_or(index);
                let namesakes = (0..first)
                    .filter(|&other| parts[other].name == parts[first].name && parts[other].repeats.is_empty());
                let name = format!("${}{}", parts[first].name.as_deref().unwrap_or("_"), "'".repeat(namesakes.count()));
                self.formula.input(name, Role::Variable, ty)
            }
        }
    }

    fn operation(&mut self, index: usize, op: Op, ty: Type) -> Value {
        let part = &self.rule.parts[index];
        let operands: Vec<_> = part.operands.iter().map(|&operand| self.value(operand)).collect();
        let plain = self.chosen(index, op, ty, &operands);
        let (flags, mut value) = (matcher::flags(self.records, &part.predicates), plain);
        let inherits = index == 0
            && self
                .rule
                .result
                .iter()
                .any(|step| matches!(step, tablegen_lite::rules::Step::Operation { inherit: true, .. }));
        for (name, flag) in Flags::all().iter_names().filter(|(_, flag)| inherits || flags.contains(*flag)) {
            let Some(kept) = self.formula.keeps(flag, op, plain, &operands) else { continue };
            let has = match flags.contains(flag) {
                true => self.formula.constant(1, Type::I1),
                false => {
                    self.formula.input(format!("the root is {}", name.to_lowercase()), Role::Unspecified, Type::I1)
                }
            };
            let kept = self.formula.compare(Op::Ule, has, kept);
            value = self.formula.guard(value, kept);
            self.inherited.extend(inherits.then_some((flag, has)));
        }
        value
    }

    fn chosen(&mut self, index: usize, op: Op, ty: Type, operands: &[Value]) -> Value {
        let formula = &mut self.formula;
        let filler = match (op, self.choice, operands) {
            (Op::Fmuladd, Choice::Flushing, _) => return formula.apply(Op::Fmad, ty, operands),
            (Op::Fmuladd, Choice::Other, &[a, b, c]) => {
                let product = formula.binary(Op::Fmul, a, b);
                return formula.binary(Op::Fadd, product, c);
            }
            (Op::Fmuladd, ..) => return formula.apply(Op::Fma, ty, operands),
            (Op::Anyext, Choice::Other, _) => return formula.apply(Op::Sext, ty, operands),
            (Op::Undef | Op::Anyext, Choice::Zeros, _) => formula.constant(0, ty),
            (Op::Undef | Op::Anyext, Choice::Ones, _) => formula.integer(-1, ty),
            (Op::Undef | Op::Anyext, Choice::Like(value), _) => formula.resize(value, ty, Op::Zext),
            (Op::Undef, Choice::PartOf(value), _) => {
                let siblings =
                    self.rule.parts[index].parent.map_or(&[][..], |parent| &self.rule.parts[parent].operands);
                let offset = siblings.iter().take_while(|&&sibling| sibling != index).count() as u32 * ty.total_bits();
                formula.slice(value, offset % value.ty.total_bits(), ty)
            }
            _ => return formula.apply(op, ty, operands),
        };
        match *operands {
            [low] if !ty.is_vector() => {
                let high = formula.slice(filler, low.ty.bits(), Type::int(ty.bits() - low.ty.bits()));
                formula.concatenate(&[low, high])
            }
            [_] => formula.apply(Op::Zext, ty, operands),
            _ => filler,
        }
    }
}

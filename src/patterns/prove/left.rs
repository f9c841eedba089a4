//! States the value of a rule's left, and what matching it says about the inputs.

use tablegen_lite::rules::{self, Rule, RuleKind};

use super::formula::{Formula, Role, Symbolic};
use super::statement::Situation;
use super::tuples::is_wide;
use super::wanted::{Reach, Wanted};
use crate::ops::{Flags, Op, Type};
use crate::patterns::outline::{Matches, Outline};
use crate::patterns::transfer::Transfer;

/// One way of choosing what the left leaves open.
#[derive(Clone, Copy)]
pub enum Choice {
    /// As the right does.
    Shared,
    Zeros,
    Ones,
    /// `anyext` copies the sign, and `fmuladd` rounds twice.
    Other,
    /// `fmuladd` is `fmad`.
    Flushing,
    Like(Symbolic),
    /// Each operand has the part of the value that lies at its position.
    PartOf(Symbolic),
    /// Which of the liberties that fast-math flags give are taken, as a number.
    Liberties(u32),
    /// Which of the parts with `nsz` below the root give the other zero, a bit for each.
    OtherZeros(u32),
}

pub struct Left<'a> {
    rule: &'a Rule,
    pub situation: &'a Situation,
    pub outline: &'a Outline,
    pub formula: Formula,
    pub assumptions: Vec<Symbolic>,
    choice: Choice,
    pub values: Vec<Option<Symbolic>>,
    /// The parts whose values are being stated.
    open: Vec<usize>,
    /// The root's flags that the right may inherit, each with whether the root has it.
    pub inherited: Vec<(Flags, Symbolic)>,
    /// What a hook has said of the address.
    pub reach: Option<Reach>,
    pub wanted: Option<Wanted>,
}

impl<'a> Left<'a> {
    pub fn new(rule: &'a Rule, situation: &'a Situation) -> Self {
        let outline = &*situation.outline;
        // Any other operation passes poison on, and a poison left claims nothing. A register holds no poison, so to a
        // pattern it matters only that the facts about a poison value may be false.
        let stops_poison = outline.operations().any(|op| matches!(op, Op::Select | Op::Freeze));
        let mut conditions = rule.conditions.iter().flat_map(|condition| &condition.steps);
        let reads_facts = conditions.any(|step| matches!(step, rules::Step::Fact(..)));
        let mut formula = Formula::default();
        formula.has_poison_inputs = stops_poison && (rule.kind != RuleKind::Pat || reads_facts);
        Self {
            rule,
            situation,
            outline,
            formula,
            assumptions: Vec::new(),
            choice: Choice::Shared,
            values: Vec::new(),
            open: Vec::new(),
            inherited: Vec::new(),
            reach: None,
            wanted: None,
        }
    }

    pub fn type_of(&self, part: usize) -> Type {
        self.situation.types[self.outline.parts[part].ty]
    }

    /// The choices beside [`Choice::Shared`].
    pub fn choices(&mut self, right: Symbolic) -> Vec<Choice> {
        let mut choices: Vec<_> = (1..self.liberty_count()).map(Choice::Liberties).collect();
        choices.extend((1..1 << self.parts_with_any_zero().len()).map(Choice::OtherZeros));
        if self.outline.operations().any(|op| op == Op::Fmuladd) {
            choices.extend([Choice::Other, Choice::Flushing]);
        }
        if self.outline.operations().any(|op| matches!(op, Op::Undef | Op::Anyext | Op::Freeze)) {
            // A choice is some value, even where the right is poison.
            let zero = self.formula.constant(0, right.ty);
            let right = if self.formula.has_poison_inputs { self.formula.or_else(right, zero) } else { right };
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

    pub fn root(&mut self, choice: Choice) -> Symbolic {
        (self.choice, self.values) = (choice, vec![None; self.rule.parts.len()]);
        self.value(0)
    }

    /// The parts that are the same node as `index`, itself included.
    fn twins(&self, index: usize) -> Vec<usize> {
        let first = self.outline.parts[index].repeats.unwrap_or(index);
        let is_twin = |&other: &usize| other == first || self.rule.parts[other].repeats.contains(&first);
        (0..self.rule.parts.len()).filter(is_twin).collect()
    }

    pub fn value(&mut self, index: usize) -> Symbolic {
        if let Some(value) = self.values[index] {
            return value;
        }
        self.open.push(index);
        let value = self.by_kind(index);
        self.open.pop();
        self.values[index] = Some(value);
        for twin in self.twins(index) {
            if let Some(twin) = self.values[twin].filter(|&twin| twin != value) {
                self.assume_equal(value, twin);
            }
        }
        if self.outline.parts[index].has("canonical") {
            let canonical = self.formula.apply(Op::Canonicalize, value.ty, &[value]);
            self.assume_equal(value, canonical);
        }
        value
    }

    /// Unless the first is poison.
    fn assume_equal(&mut self, a: Symbolic, b: Symbolic) {
        let equal = self.formula.compare(Op::Eq, a.bits(), b.bits());
        let always = self.formula.constant(1, Type::I1);
        let assumption = if self.formula.has_poison_inputs { self.formula.or_else(equal, always) } else { equal };
        self.assumptions.push(assumption);
    }

    fn by_kind(&mut self, index: usize) -> Symbolic {
        let (parts, ty) = (&self.outline.parts, self.type_of(index));
        let is_described = |&twin: &usize| {
            !matches!(parts[twin].matches, Matches::Any | Matches::Constant) && !self.open.contains(&twin)
        };
        match (&parts[index].matches, self.twins(index).into_iter().find(is_described)) {
            (&Matches::Integer(value), _) => self.formula.integer(value, ty),
            (&Matches::Float(bits), _) => self.formula.constant(ty.float_literal(bits).into(), ty),
            (&Matches::Operation(op), _) => self.operation(index, op, ty),
            (Matches::Hook(name), _) => self.hook(index, name),
            (_, Some(twin)) => self.value(twin),
            _ => self.variable(index, ty),
        }
    }

    fn variable(&mut self, index: usize, ty: Type) -> Symbolic {
        let (parts, first) = (&self.rule.parts, self.outline.parts[index].repeats.unwrap_or(index));
        let namesakes =
            (0..first).filter(|&other| parts[other].name == parts[first].name && parts[other].repeats.is_empty());
        let name = format!("${}{}", parts[first].name.as_deref().unwrap_or("_"), "'".repeat(namesakes.count()));
        if !is_wide(ty) {
            return self.unknown(index, name, ty);
        }
        let lanes = (0..ty.lanes()).map(|lane| self.unknown(index, format!("{name}[{lane}]"), ty.element())).collect();
        self.formula.list(ty, lanes)
    }

    fn unknown(&mut self, index: usize, name: String, ty: Type) -> Symbolic {
        let value = self.formula.input(name.clone(), Role::Variable, ty);
        let is_constant = self.twins(index).iter().any(|&twin| self.outline.parts[twin].matches == Matches::Constant);
        // A lane mask is a register. Legalization drops its `freeze`, as the builder has frozen what it is made from.
        let drops_freeze =
            self.rule.kind == RuleKind::Expand && self.outline.root() == Op::Freeze && self.outline.parts.len() == 2;
        let is_mask = ty == Type::I1 && (self.rule.kind == RuleKind::Pat || drops_freeze);
        if !self.formula.has_poison_inputs || is_constant || is_mask {
            return value;
        }
        let is_poison = self.formula.input(format!("{name} is poison"), Role::Poison, Type::I1);
        let is_defined = self.formula.not(is_poison);
        self.formula.guard(value, is_defined)
    }

    fn operation(&mut self, index: usize, op: Op, ty: Type) -> Symbolic {
        let part = &self.outline.parts[index];
        let operands: Vec<_> = part.operands.iter().map(|&operand| self.value(operand)).collect();
        if let Some(transfer) = Transfer::of(op) {
            return self.access(index, transfer, &operands);
        }
        if op == Op::Branch {
            return operands[0];
        }
        let mut plain = self.chosen(index, op, ty, &operands);
        if let Choice::OtherZeros(chosen) = self.choice {
            plain = self.with_other_zero(index, chosen, plain);
        }
        let inherits = index == 0
            && self.rule.result.iter().any(|step| matches!(step, rules::Step::Operation { inherit: true, .. }));
        let mut value = plain;
        for (name, flag) in Flags::all().iter_names().filter(|(_, flag)| inherits || part.flags.contains(*flag)) {
            let Some(kept) = self.formula.keeps(flag, op, plain, &operands) else { continue };
            let has = match part.flags.contains(flag) {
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

    fn chosen(&mut self, index: usize, op: Op, ty: Type, operands: &[Symbolic]) -> Symbolic {
        if let Choice::Liberties(number) = self.choice
            && let Some(value) = self.with_liberty(index, number, operands)
        {
            return value;
        }
        let (formula, parts) = (&mut self.formula, &self.outline.parts);
        let filler = match (op, self.choice, operands) {
            _ if is_wide(ty) => return formula.apply(op, ty, operands),
            (Op::Fmuladd, Choice::Flushing, _) => return formula.apply(Op::Fmad, ty, operands),
            (Op::Fmuladd, Choice::Other, &[a, b, c]) => {
                let product = formula.binary(Op::Fmul, a, b);
                return formula.binary(Op::Fadd, product, c);
            }
            (Op::Fmuladd, ..) => return formula.apply(Op::Fma, ty, operands),
            (Op::Anyext, Choice::Other, _) => return formula.apply(Op::Sext, ty, operands),
            (Op::Undef | Op::Anyext | Op::Freeze, Choice::Zeros, _) => formula.constant(0, ty),
            (Op::Undef | Op::Anyext | Op::Freeze, Choice::Ones, _) => formula.integer(-1, ty),
            (Op::Undef | Op::Anyext | Op::Freeze, Choice::Like(value), _) => formula.resize(value, ty, Op::Zext),
            (Op::Undef, Choice::PartOf(value), _) => {
                let siblings = parts[index].parent.map_or(&[][..], |parent| &parts[parent].operands);
                let offset = siblings.iter().take_while(|&&sibling| sibling != index).count() as u32 * ty.total_bits();
                formula.slice(value, offset % value.ty.total_bits(), ty)
            }
            _ => return formula.apply(op, ty, operands),
        };
        match *operands {
            [value] if op == Op::Freeze => formula.or_else(value, filler),
            [low] if !ty.is_vector() => {
                let high = formula.slice(filler, low.ty.bits(), Type::int(ty.bits() - low.ty.bits()));
                formula.concatenate(&[low, high])
            }
            [_] => formula.apply(Op::Zext, ty, operands),
            _ => filler,
        }
    }
}

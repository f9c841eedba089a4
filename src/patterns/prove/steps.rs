//! States what a rule computes, with each instruction replaced by its meaning, and what its fields must hold.

use tablegen_lite::Records;
use tablegen_lite::rules::{self, Rule, RuleKind, TypeSource, widths_agree};

use super::claim::Obligation;
use super::formula::{Formula, Role, Symbolic};
use super::statement::Situation;
use super::wanted::Wanted;
use crate::forms::mir::field_range;
use crate::matcher;
use crate::ops::{Expression, Flags, Op, Type};
use crate::target::{Accepts, Feature, Field, Implicit, Opcode, Properties};

type RuleStep = rules::Step<TypeSource>;

pub struct Steps<'a> {
    pub records: &'a Records,
    pub rule: &'a Rule,
    pub situation: &'a Situation,
    pub formula: &'a mut Formula,
    pub bindings: Vec<Symbolic>,
    pub assumptions: Vec<Symbolic>,
    /// The flags that the root may have, each with whether it does.
    pub inherited: Vec<(Flags, Symbolic)>,
    pub wanted: Option<&'a Wanted>,
    /// How many memory instructions there have been.
    pub accesses: usize,
    pub obligations: Vec<Obligation>,
}

/// An instruction, with what it reads.
pub struct Call {
    pub opcode: Opcode,
    sources: Vec<Symbolic>,
    /// The implicit inputs that the pattern gives.
    pub inputs: Vec<Symbolic>,
}

impl Call {
    pub fn get(&self, field: Field) -> Option<Symbolic> {
        self.opcode.info().sources().iter().position(|source| source.field == field).map(|at| self.sources[at])
    }
}

impl Steps<'_> {
    fn ty(&self, source: TypeSource) -> Type {
        super::instances::resolve(self.rule, &self.situation.types, source)
    }

    pub fn require(&mut self, holds: Symbolic, complaint: String, evidence: Vec<(&'static str, Symbolic)>) {
        self.obligations.push(Obligation { holds, complaint, evidence });
    }

    pub fn require_same(&mut self, what: &str, left: Symbolic, right: Symbolic) {
        if left.node != right.node {
            let holds = self.formula.compare(Op::Eq, left.bits(), right.bits());
            self.require(holds, format!("{what} differs"), vec![("the left has ", left), ("the right has", right)]);
        }
    }

    /// The rule is wrong wherever it applies.
    pub fn refute(&mut self, complaint: String) {
        let never = self.formula.constant(0, Type::I1);
        self.require(never, complaint, Vec::new());
    }

    /// Assumes the conditions, and returns the value of the right. The error names what has no meaning.
    pub fn rule(&mut self) -> Result<Symbolic, String> {
        let rule = self.rule;
        for condition in &rule.conditions {
            let holds = self.run(&condition.steps)?;
            self.assumptions.push(holds);
        }
        if rule.kind == RuleKind::Pat && self.formula.has_poison_inputs {
            for binding in &mut self.bindings {
                *binding = self.formula.frozen(*binding);
            }
        }
        self.run(&rule.result)
    }

    /// The value of the last step.
    fn run(&mut self, steps: &[RuleStep]) -> Result<Symbolic, String> {
        let mut values = Vec::new();
        for step in steps {
            let value = self.step(step, steps, &values)?;
            values.push(value);
        }
        Ok(values[steps.len() - 1])
    }

    fn step(&mut self, step: &RuleStep, steps: &[RuleStep], values: &[Symbolic]) -> Result<Symbolic, String> {
        Ok(match *step {
            RuleStep::Input(binding) => self.bindings[usize::from(binding)],
            RuleStep::Integer(value, ty) => self.formula.integer(value, self.ty(ty)),
            RuleStep::Float(bits, ty) => self.formula.constant(self.ty(ty).float_literal(bits).into(), self.ty(ty)),
            RuleStep::Width(of, ty) => self.formula.integer(self.ty(of).bits().into(), self.ty(ty)),
            RuleStep::Fact(fact, binding, ty) => {
                self.formula.fact(fact, self.bindings[usize::from(binding)], self.ty(ty))
            }
            RuleStep::Operation { .. } => self.operation(step, values),
            RuleStep::Exec => self.formula.is_active(),
            RuleStep::Instruction { clamp, .. } => {
                let call = self.call(step, values);
                self.require_fitting_fields(&call);
                self.require_intact_scc(&steps[..=values.len()]);
                self.first_result(&call, clamp)?
            }
            RuleStep::Second(index) => {
                let call = self.call(&steps[usize::from(index)], values);
                self.meaning(&call, call.opcode.meanings().second)?
            }
            RuleStep::Scc(index) => match self.call(&steps[usize::from(index)], values) {
                call if call.opcode.info().is(Properties::LANE_MASK) => self.any_lane(index, steps, values)?,
                call => self.meaning(&call, call.opcode.meanings().scc)?,
            },
        })
    }

    fn operation(&mut self, step: &RuleStep, values: &[Symbolic]) -> Symbolic {
        let RuleStep::Operation { operation, ty, ref flags, inherit, ref arguments } = *step else {
            unreachable!("the step is an operation")
        };
        let (op, ty) = (matcher::operation(self.records, operation), self.ty(ty));
        let mut operands: Vec<_> = arguments.iter().map(|&argument| values[usize::from(argument)]).collect();
        if self.rule.kind == RuleKind::Pat {
            self.retype(op, ty, &mut operands);
        } else if let [operand] = operands[..]
            && !widths_agree(self.records.record(operation), ty.into(), operand.ty.into())
        {
            self.refute(format!("`{}` cannot turn {} into {ty}", op.name(), operand.ty));
        } else if op == Op::Undef && self.situation.outline.root() == Op::Freeze {
            self.refute("`undef` may be poison, and a frozen value is not".into());
        }
        if op == Op::Saturate {
            self.require_clamping(operands[0]);
        }
        let plain = match (op, &operands[..]) {
            (Op::Trunc | Op::Zext | Op::Sext, &[operand]) if !ty.is_vector() => {
                self.formula.resize(operand, ty, if op == Op::Sext { op } else { Op::Zext })
            }
            (Op::Bitcast, &[operand]) => self.formula.reinterpret(operand, ty),
            (Op::GlobalFormat, _) => self.formula.constant(self.situation.target.global_descriptor_word().into(), ty),
            _ => self.formula.apply(op, ty, &operands),
        };
        let always = self.formula.constant(1, Type::I1);
        let given = matcher::flags(self.records, flags).into_iter().map(|flag| (flag, always));
        given.chain(if inherit { self.inherited.clone() } else { Vec::new() }).fold(plain, |value, (flag, has)| {
            let Some(kept) = self.formula.keeps(flag, op, plain, &operands) else { return value };
            let kept = self.formula.compare(Op::Ule, has, kept);
            self.formula.guard(value, kept)
        })
    }

    /// In a pattern's result, a register takes the type that its reader calls for.
    fn retype(&mut self, op: Op, result: Type, operands: &mut [Symbolic]) {
        for (operand, &slot) in operands.iter_mut().zip(op.info().operands) {
            match slot {
                crate::ops::Slot::Fixed(ty) => *operand = self.formula.reinterpret(*operand, ty),
                _ if slot == op.info().result => *operand = self.formula.reinterpret(*operand, result),
                _ => {}
            }
        }
    }

    fn call(&mut self, step: &RuleStep, values: &[Symbolic]) -> Call {
        let RuleStep::Instruction { instruction, arguments, .. } = step else {
            unreachable!("the step is an instruction")
        };
        let opcode = matcher::opcode(self.records, *instruction);
        let mut arguments = arguments.iter().map(|&argument| values[usize::from(argument)]);
        let sources = opcode.info().sources().iter().map(|source| match arguments.next() {
            Some(argument) if source.ty == Type::VOID => argument,
            Some(argument) if source.accepts == Accepts::ImmediateField => {
                self.formula.resize(argument, source.ty, Op::Zext)
            }
            Some(argument) => self.formula.reinterpret(argument, source.ty),
            None => self.formula.constant(0, source.ty),
        });
        let sources = sources.collect();
        let inputs = opcode.info().inputs.iter().zip(arguments).map(|(input, argument)| {
            self.formula.reinterpret(argument, if input == Implicit::M0 { Type::I32 } else { Type::I1 })
        });
        Call { opcode, sources, inputs: inputs.collect() }
    }

    /// Instructions are emitted in the order of their steps, so nothing may write SCC between the last step and the
    /// instruction whose SCC it reads. The index of a tuple is masked by an instruction that does.
    fn require_intact_scc(&mut self, steps: &[RuleStep]) {
        let Some((RuleStep::Instruction { arguments, .. }, earlier)) = steps.split_last() else { return };
        let writer = arguments.iter().find_map(|&argument| match earlier[usize::from(argument)] {
            RuleStep::Scc(writer) => Some(usize::from(writer)),
            _ => None,
        });
        for step in writer.map_or(&[][..], |writer| &earlier[writer + 1..]) {
            let RuleStep::Instruction { instruction, .. } = *step else { continue };
            let opcode = matcher::opcode(self.records, instruction).for_wave(self.situation.target);
            if opcode.info().writes.contains(Implicit::SCC) || opcode.on_first_register().is_some() {
                self.refute(format!("`{}` overwrites SCC before it is read", opcode.name()));
            }
        }
    }

    /// A cache policy has to be the left's, which says more.
    fn require_fitting_fields(&mut self, call: &Call) {
        for (source, &value) in call.opcode.info().sources().iter().zip(&call.sources) {
            let range = field_range(call.opcode, source.field, self.situation.target);
            let Some(range) = range.filter(|_| source.field != Field::Policy) else { continue };
            let (field, name) = (source.field.name(), call.opcode.name());
            let complaint = format!("the field `{field}` of {name} holds {} to {}", range.start(), range.end());
            let fits = self.formula.is_in(value, &range);
            self.require(fits, complaint, vec![("the right gives it", value)]);
        }
    }

    fn first_result(&mut self, call: &Call, clamp: bool) -> Result<Symbolic, String> {
        let (info, meanings) = (call.opcode.info(), call.opcode.meanings());
        if let Some(memory) = info.memory {
            return self.access(call, memory);
        }
        if self.situation.outline.root() == Op::Branch && info.is_terminator() {
            return self.takes_first_edge(call);
        }
        let has_effects = info.is(Properties::SIDE_EFFECTS | Properties::TERMINATOR);
        // An indexed move overwrites m0 only for its own use.
        let state = if call.opcode.on_first_register().is_some() { Implicit::empty() } else { Implicit::M0 };
        if has_effects || info.writes.intersects(Implicit::EXEC | Implicit::MODE | state) {
            return Err(format!("`{}` has effects that are not modelled", call.opcode.name()));
        }
        if info.results == 0 {
            return Ok(self.formula.constant(0, Type::I1));
        }
        if clamp && meanings.clamped.is_some() {
            return self.meaning(call, meanings.clamped);
        }
        let value = self.meaning(call, meanings.first)?;
        if clamp && !value.ty.is_float() {
            return Err(format!("`{}` has no meaning when it is clamped", call.opcode.name()));
        }
        if !clamp {
            return Ok(value);
        }
        self.require_clamping(value);
        Ok(self.formula.apply(Op::Saturate, value.ty, &[value]))
    }

    /// A clamp turns a NaN into 0 only without `ClampKeepsNan`. With that feature no rule makes a `saturate`.
    fn require_clamping(&mut self, value: Symbolic) {
        let outline = &self.situation.outline;
        if outline.absent.contains(Feature::ClampKeepsNan) || outline.operations().any(|op| op == Op::Saturate) {
            return;
        }
        for lane in 0..value.ty.lanes() {
            let lane = self.formula.slice(value, lane * value.ty.bits(), value.ty.element());
            let is_number = self.formula.compare(Op::Ford, lane, lane);
            let complaint = "the clamp may keep a NaN, as the rule does not say `Unless = [ClampKeepsNan]`";
            self.require(is_number, complaint.into(), vec![("it clamps", lane)]);
        }
    }

    /// A branch instruction names one edge, and control takes the other where it does not branch.
    fn takes_first_edge(&mut self, call: &Call) -> Result<Symbolic, String> {
        let (branches, edge) = match (call.opcode, &call.inputs[..], call.get(Field::Target)) {
            (Opcode::S_CBRANCH_SCC1, &[scc], Some(edge)) => (scc, edge),
            (Opcode::S_CBRANCH_SCC0, &[scc], Some(edge)) => (self.formula.not(scc), edge),
            _ => return Err(format!("when `{}` branches is not modelled", call.opcode.name())),
        };
        let zero = self.formula.constant(0, edge.ty);
        let names_second = self.formula.compare(Op::Ne, edge, zero);
        Ok(self.formula.binary(Op::Xor, branches, names_second))
    }

    fn meaning(&mut self, call: &Call, meaning: Option<Expression>) -> Result<Symbolic, String> {
        let is_complete = call.inputs.len() == call.opcode.info().inputs.iter().count();
        let meaning = meaning.filter(|_| is_complete);
        let meaning =
            meaning.ok_or_else(|| format!("`{}` has no meaning in generic operations", call.opcode.name()))?;
        Ok(self.formula.expression(meaning, &[&call.sources[..], &call.inputs[..]].concat()))
    }

    /// The SCC of a lane-mask instruction: whether its result is set in any lane. The active lanes agree if the root is
    /// uniform; in the others a matched mask is unspecified.
    fn any_lane(&mut self, last: u8, steps: &[RuleStep], values: &[Symbolic]) -> Result<Symbolic, String> {
        let outline = &self.situation.outline;
        if outline.root() != Op::Branch && !outline.parts.iter().any(|part| part.has("uniform")) {
            return Err("it depends on other lanes".into());
        }
        let mut inactive: Vec<Symbolic> = Vec::new();
        for (index, (step, &active)) in steps.iter().zip(values).enumerate().take(usize::from(last) + 1) {
            let call = matches!(step, RuleStep::Instruction { .. }).then(|| self.call(step, &inactive));
            inactive.push(match (step, call) {
                _ if active.ty != Type::I1 => active,
                (RuleStep::Integer(..) | RuleStep::Scc(_), _) => active,
                (_, Some(call)) if call.opcode.info().is(Properties::LANE_MASK) => self.first_result(&call, false)?,
                (RuleStep::Exec, _) | (_, Some(_)) => self.formula.constant(0, Type::I1),
                _ => self.formula.input(format!("an inactive lane of mask {index}"), Role::Unspecified, Type::I1),
            });
        }
        Ok(self.formula.binary(Op::Or, values[usize::from(last)], inactive[usize::from(last)]))
    }
}

//! States what a rule computes, with each instruction replaced by its meaning.

use tablegen_lite::Records;
use tablegen_lite::rules::{self, Rule, RuleKind, TypeSource, widths_agree};

use super::formula::{Formula, Role, Value};
use crate::matcher;
use crate::ops::{Expression, Flags, Op, Type};
use crate::target::{Accepts, Implicit, Opcode, Properties};

type Step = rules::Step<TypeSource>;

pub struct Steps<'a> {
    pub records: &'a Records,
    pub rule: &'a Rule,
    pub types: &'a [Type],
    pub formula: &'a mut Formula,
    pub bindings: Vec<Value>,
    /// The flags that the root may have, each with whether it does.
    pub inherited: Vec<(Flags, Value)>,
    pub defect: Option<String>,
}

/// An instruction and the values of its arguments.
struct Call {
    opcode: Opcode,
    arguments: Vec<Value>,
}

impl Steps<'_> {
    fn ty(&self, source: TypeSource) -> Type {
        super::instances::resolve(self.rule, self.types, source)
    }

    /// The value of the last step. The error names what has no meaning.
    pub fn run(&mut self, steps: &[Step]) -> Result<Value, String> {
        let mut values = Vec::new();
        for step in steps {
            let value = self.step(step, steps, &values)?;
            values.push(value);
        }
        Ok(values[steps.len() - 1])
    }

    fn step(&mut self, step: &Step, steps: &[Step], values: &[Value]) -> Result<Value, String> {
        Ok(match *step {
            Step::Input(binding) => self.bindings[usize::from(binding)],
            Step::Integer(value, ty) => self.formula.integer(value, self.ty(ty)),
            Step::Float(bits, ty) => self.formula.constant(self.ty(ty).float_literal(bits).into(), self.ty(ty)),
            Step::Width(of, ty) => self.formula.integer(self.ty(of).bits().into(), self.ty(ty)),
            Step::Fact(fact, binding, ty) => self.formula.fact(fact, self.bindings[usize::from(binding)], self.ty(ty)),
            Step::Operation { .. } => self.operation(step, values),
            Step::Exec => self.formula.is_active(),
            Step::Instruction { clamp, .. } => {
                let call = self.call(step, values);
                self.first_result(&call, clamp)?
            }
            Step::Second(index) => {
                let call = self.call(&steps[usize::from(index)], values);
                self.meaning(&call, call.opcode.meanings().second)?
            }
            Step::Scc(index) => match self.call(&steps[usize::from(index)], values) {
                call if call.opcode.info().is(Properties::LANE_MASK) => self.any_lane(index, steps, values)?,
                call => self.meaning(&call, call.opcode.meanings().scc)?,
            },
        })
    }

    fn operation(&mut self, step: &Step, values: &[Value]) -> Value {
        let Step::Operation { operation, ty, ref flags, inherit, ref arguments } = *step else {
            unreachable!("the step is an operation")
        };
        let (op, ty) = (matcher::operation(self.records, operation), self.ty(ty));
        let mut operands: Vec<_> = arguments.iter().map(|&argument| values[usize::from(argument)]).collect();
        if self.rule.kind == RuleKind::Pat {
            self.retype(op, ty, &mut operands);
        } else if let [operand] = operands[..]
            && !widths_agree(self.records.record(operation), ty.into(), operand.ty.into())
        {
            self.defect = Some(format!("`{}` cannot turn {} into {ty}", op.name(), operand.ty));
        }
        let plain = match (op, &operands[..]) {
            (Op::Trunc | Op::Zext | Op::Sext, &[operand]) if !ty.is_vector() => {
                self.formula.resize(operand, ty, if op == Op::Sext { op } else { Op::Zext })
            }
            (Op::Bitcast, &[operand]) => self.formula.reinterpret(operand, ty),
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
    fn retype(&mut self, op: Op, result: Type, operands: &mut [Value]) {
        for (operand, &slot) in operands.iter_mut().zip(op.info().operands) {
            match slot {
                crate::ops::Slot::Fixed(ty) => *operand = self.formula.reinterpret(*operand, ty),
                _ if slot == op.info().result => *operand = self.formula.reinterpret(*operand, result),
                _ => {}
            }
        }
    }

    fn call(&self, step: &Step, values: &[Value]) -> Call {
        let Step::Instruction { instruction, arguments, .. } = step else { unreachable!("the step is an instruction") };
        let arguments = arguments.iter().map(|&argument| values[usize::from(argument)]).collect();
        Call { opcode: matcher::opcode(self.records, *instruction), arguments }
    }

    fn first_result(&mut self, call: &Call, clamp: bool) -> Result<Value, String> {
        let meanings = call.opcode.meanings();
        if call.opcode.info().results == 0 {
            return Ok(self.formula.constant(0, Type::I1));
        }
        if clamp && meanings.clamped.is_some() {
            return self.meaning(call, meanings.clamped);
        }
        let value = self.meaning(call, meanings.first)?;
        if clamp && !value.ty.is_float() {
            return Err(format!("`{}` has no meaning when it is clamped", call.opcode.name()));
        }
        Ok(if clamp { self.formula.apply(Op::Saturate, value.ty, &[value]) } else { value })
    }

    fn meaning(&mut self, Call { opcode, arguments }: &Call, meaning: Option<Expression>) -> Result<Value, String> {
        let meaning = meaning.ok_or_else(|| format!("`{}` has no meaning in generic operations", opcode.name()))?;
        let sources =
            opcode.info().sources().iter().map(|source| (source.ty, source.accepts == Accepts::ImmediateField));
        let inputs =
            opcode.info().inputs.iter().map(|input| (if input == Implicit::M0 { Type::I32 } else { Type::I1 }, false));
        let sources = sources.chain(inputs).enumerate().map(|(index, (ty, immediate))| match arguments.get(index) {
            Some(&argument) if immediate => self.formula.resize(argument, ty, Op::Zext),
            Some(&argument) => self.formula.reinterpret(argument, ty),
            None => self.formula.constant(0, ty),
        });
        let sources: Vec<_> = sources.collect();
        Ok(self.formula.expression(meaning, &sources))
    }

    /// The SCC of a lane-mask instruction: whether its result is set in any lane. The active lanes agree if the root is
    /// uniform; in the others a matched mask is unspecified.
    fn any_lane(&mut self, last: u8, steps: &[Step], values: &[Value]) -> Result<Value, String> {
        if !self
            .rule
            .parts
            .iter()
            .flat_map(|part| &part.predicates)
            .any(|&id| self.records.record(id).name() == "uniform")
        {
            return Err("it depends on other lanes".into());
        }
        let mut inactive: Vec<Value> = Vec::new();
        for (index, (step, &active)) in steps.iter().zip(values).enumerate().take(usize::from(last) + 1) {
            let call = matches!(step, Step::Instruction { .. }).then(|| self.call(step, &inactive));
            inactive.push(match (step, call) {
                _ if active.ty != Type::I1 => active,
                (Step::Integer(..) | Step::Scc(_), _) => active,
                (_, Some(call)) if call.opcode.info().is(Properties::LANE_MASK) => self.first_result(&call, false)?,
                (Step::Exec, _) | (_, Some(_)) => self.formula.constant(0, Type::I1),
                _ => self.formula.input(format!("an inactive lane of mask {index}"), Role::Unspecified, Type::I1),
            });
        }
        Ok(self.formula.binary(Op::Or, values[usize::from(last)], inactive[usize::from(last)]))
    }
}

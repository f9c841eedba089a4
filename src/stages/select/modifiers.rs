//! Turns a pattern's `op_sel`, `mix`, `sdwa_*` and `omod_*` into modifiers, and folds conversions into mixed-precision
//! sources. The matcher has checked where each stands; what is left to check depends on the GPU.

use super::emit::Emitter;
use super::operands::NodeValue;
use crate::diagnostic::{Error, Result};
use crate::forms::dag::NodeId;
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::{Encoding, Instruction, Operand, Sdwa, Selector};
use crate::matcher::{ResultStep, modifiers};
use crate::ops::{Op, Type};
use crate::target::{Feature, ModifierOperands, Opcode, RegisterClass, Target};

/// Whether a mixed-precision source converts every half as `fpext` does.
pub fn mixes_exactly(target: Target) -> bool {
    target.has(Feature::MixKeepsDenormals) || !target.has(Feature::F16F64Denormals)
}

/// An f32 that is a half of a register, converted.
#[derive(Clone, Copy)]
struct WidenedHalf {
    register: Operand,
    is_high: bool,
    signs: Signs,
}

#[derive(Clone, Copy, Default)]
struct Signs {
    negate: bool,
    absolute: bool,
}

impl Signs {
    /// The signs so far, applied to the result of `op`.
    fn around(self, op: Op) -> Self {
        Self { negate: self.negate ^ (op == Op::Fneg && !self.absolute), absolute: self.absolute || op == Op::Fabs }
    }
}

fn set(mask: &mut u8, position: usize, on: bool) {
    *mask = *mask & !(1 << position) | u8::from(on) << position;
}

fn selectors(instruction: &Instruction) -> Sdwa {
    match instruction.encoding {
        Encoding::Sdwa(sdwa) => sdwa,
        _ => Sdwa { result: Selector::Dword, sources: [Selector::Dword; 2], signed: 0 },
    }
}

/// The operation of a step, and the steps that it reads.
fn operation(steps: &[ResultStep], step: u8) -> Option<(Op, &[u8])> {
    match &steps[usize::from(step)] {
        ResultStep::Operation { op, arguments, .. } => Some((*op, arguments.as_slice())),
        _ => None,
    }
}

impl Emitter<'_> {
    /// The value of a modifier's step. That of a source is the register, for [`Self::modify_sources`] to select from.
    #[cold]
    pub fn modifier(&mut self, op: Op, arguments: &[u8]) -> Result<NodeValue> {
        let value = self.resolved(self.step(arguments[0]));
        if modifiers::modifies_source(op) {
            return Ok(value);
        }
        let literal = |position: usize| self.pattern_steps()[usize::from(arguments[position])];
        let gives_value =
            |it: &Instruction| it.definitions().first().is_some_and(|&it| NodeValue::Register(it) == value);
        let Some(place) = self.code.iter().rposition(gives_value) else {
            return Err(self.error(format!("a pattern's `{}` has no instruction here", op.name())));
        };
        if op == Op::SdwaDst {
            let result = modifiers::selector(literal(1), literal(2)).unwrap_or(Selector::Dword);
            self.set_selectors(place, op, Sdwa { result, ..selectors(&self.code[place]) })?;
        } else {
            self.code[place].modifiers.output = modifiers::output_modifier(literal(1)).unwrap_or(0);
        }
        Ok(value)
    }

    /// `arguments` are the steps that gave the sources of the instruction at `place`.
    #[cold]
    pub fn modify_sources(&mut self, place: usize, arguments: &[u8]) -> Result<()> {
        let opcode = self.code[place].opcode;
        for (position, (&step, source)) in arguments.iter().zip(opcode.info().sources()).enumerate() {
            if opcode.mixes() && !source.tied {
                self.mixed_source(place, position, step);
            } else if matches!(self.step(step), NodeValue::Register(_)) {
                self.selected_source(place, position, step)?;
            }
        }
        Ok(())
    }

    fn selected_source(&mut self, place: usize, position: usize, step: u8) -> Result<()> {
        let (steps, opcode) = (self.pattern_steps(), self.code[place].opcode);
        let Some((op, arguments)) = operation(steps, step) else { return Ok(()) };
        let literal = |position: usize| steps[usize::from(arguments[position])];
        let takes_op_sel = opcode.info().mir_form(self.target).1.contains(ModifierOperands::OP_SEL)
            && self.code[place].encoding == Encoding::Long;
        let chosen = &mut self.code[place].modifiers;
        match op {
            Op::OpSel if !takes_op_sel => return Err(self.lacks(opcode, op)),
            Op::OpSel => set(&mut chosen.select_high, position, true),
            Op::OpSelPacked => {
                set(&mut chosen.select_high, position, matches!(literal(1), ResultStep::Integer(1, _)));
                set(&mut chosen.select_low, position, matches!(literal(2), ResultStep::Integer(0, _)));
            }
            Op::SdwaSrc | Op::SdwaSext => {
                let mut sdwa = selectors(&self.code[place]);
                sdwa.sources[position] = modifiers::selector(literal(1), literal(2)).unwrap_or(Selector::Dword);
                set(&mut sdwa.signed, position, op == Op::SdwaSext);
                self.set_selectors(place, op, sdwa)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn set_selectors(&mut self, place: usize, op: Op, sdwa: Sdwa) -> Result<()> {
        let instruction = &self.code[place];
        if !instruction.info().has_sdwa(self.target) || instruction.modifiers.select_high != 0 {
            return Err(self.lacks(instruction.opcode, op));
        }
        self.code[place].encoding = Encoding::Sdwa(sdwa);
        Ok(())
    }

    fn lacks(&self, opcode: Opcode, op: Op) -> Error {
        let rule = self.rules.name(self.cover.choices[self.node].rule);
        self.error(format!(
            "the rule `{rule}` gives `{}` an `{}`, which {} cannot encode",
            opcode.name(),
            op.name(),
            self.target.gpu.name
        ))
        .with_help("say on which GPUs the rule applies, with `Requires` or `Unless`")
    }

    /// A constant in a mixed-precision source has the encoding of an f16, so an f32 comes from an SGPR.
    #[cold]
    pub fn mixed_constant(&mut self, bits: i32) -> Operand {
        let constant = Operand::Immediate(bits);
        if let Some(place) = self.shared_place(Opcode::S_MOV_B32, &[constant]) {
            return self.code[place].dst();
        }
        let register = self.function.new_register(RegisterClass::SGPR);
        if let Some(info) = self.function.registers.last_mut() {
            info.divergent = false;
        }
        self.push(Opcode::S_MOV_B32, Unary { dst: register, src0: constant });
        self.share_last();
        register
    }

    /// A source is an f32, as the instruction's meaning has it, unless it is known to be a converted half.
    fn mixed_source(&mut self, place: usize, position: usize, step: u8) {
        let half = self.half_of_step(step);
        let instruction = &mut self.code[place];
        set(&mut instruction.modifiers.select_low, position, half.is_none());
        let Some(WidenedHalf { register, is_high, signs }) = half else { return };
        set(&mut instruction.modifiers.select_high, position, is_high);
        set(&mut instruction.modifiers.negate, position, signs.negate);
        set(&mut instruction.modifiers.absolute, position, signs.absolute);
        instruction.uses_mut()[position] = register;
    }

    fn half_of_step(&self, mut step: u8) -> Option<WidenedHalf> {
        let (steps, mut signs) = (self.pattern_steps(), Signs::default());
        while let Some((op @ (Op::Fneg | Op::Fabs), &[operand])) = operation(steps, step) {
            (signs, step) = (signs.around(op), operand);
        }
        match (operation(steps, step), self.step(step)) {
            (Some((Op::Mix, &[operand])), NodeValue::Register(register)) => {
                let is_high = matches!(operation(steps, operand), Some((Op::OpSel, _)));
                Some(WidenedHalf { register, is_high, signs })
            }
            (None, NodeValue::Node(node)) if mixes_exactly(self.target) => self.half_of_node(node, signs),
            _ => None,
        }
    }

    /// Looks through signs and one `fpext`, as far as nodes have registers: one that a pattern has folded has none.
    fn half_of_node(&self, mut node: NodeId, mut signs: Signs) -> Option<WidenedHalf> {
        let (dag, mut found) = (self.dag, None);
        if dag[node].ty != Type::F32 {
            return None;
        }
        while let op @ (Op::Fneg | Op::Fabs | Op::Fpext) = dag[node].op {
            (signs, node) = (signs.around(op), dag.operand(node, 0));
            if let (Type::F16, NodeValue::Register(register)) = (dag[node].ty, self.values[node]) {
                found = Some(WidenedHalf { register, is_high: false, signs });
            }
        }
        let high_half = || {
            let [bits] = dag.as_operation(node, Op::Bitcast).filter(|_| dag[node].ty == Type::F16)?;
            let [shifted] = dag.as_operation(bits, Op::Trunc)?;
            let (word, 16) = dag.with_constant(shifted, Op::Lshr)? else { return None };
            let (Type::I32, NodeValue::Register(register)) = (dag[word].ty, self.values[word]) else { return None };
            Some(WidenedHalf { register, is_high: true, signs })
        };
        high_half().or(found)
    }
}

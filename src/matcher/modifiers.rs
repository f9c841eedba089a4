//! Refuses a rule whose modifiers or folded nodes could not be emitted with the meaning that the checker gives them.

use tablegen_lite::rules::{PartKind, Rule, RuleKind};
use tablegen_lite::{Diagnostic, Records};

use super::load;
use super::step::ResultStep;
use crate::forms::mir::Selector;
use crate::ops::{Op, Type};
use crate::target::{Action, Feature, Field, Format, ModifierOperands, Opcode, OperandInfo, Properties};

type Checked = Result<(), String>;

fn require(holds: bool, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(message.into()) }
}

/// Whether the operation stands around a source of an instruction.
#[inline]
pub fn modifies_source(op: Op) -> bool {
    matches!(op, Op::OpSel | Op::OpSelPacked | Op::Mix | Op::SdwaSrc | Op::SdwaSext)
}

/// Whether the operation stands around an instruction.
#[inline]
pub fn modifies_result(op: Op) -> bool {
    matches!(op, Op::SdwaDst | Op::OmodF16 | Op::OmodF32 | Op::OmodF64)
}

/// The hardware's `omod` for the factor that this step gives.
pub fn output_modifier(factor: ResultStep) -> Option<u8> {
    let ResultStep::Float(bits, _) = factor else { return None };
    [(2.0, 1), (4.0, 2), (0.5, 3)].into_iter().find(|row| f64::to_bits(row.0) == bits).map(|row| row.1)
}

/// The byte or the word that has this first bit and this width.
pub fn selector(first_bit: ResultStep, width: ResultStep) -> Option<Selector> {
    let (ResultStep::Integer(first_bit, _), ResultStep::Integer(width, _)) = (first_bit, width) else { return None };
    match (first_bit, width) {
        (0, 8) => Some(Selector::Byte0),
        (8, 8) => Some(Selector::Byte1),
        (16, 8) => Some(Selector::Byte2),
        (24, 8) => Some(Selector::Byte3),
        (0, 16) => Some(Selector::Word0),
        (16, 16) => Some(Selector::Word1),
        _ => None,
    }
}

/// Reports the first fault at the rule's record.
pub(super) fn check(records: &Records, rule: &Rule) {
    let checker =
        RuleChecker { records, rule, steps: rule.result.iter().map(|step| load::value(records, step)).collect() };
    let record = records.record(rule.record);
    let modifiers = (0..checker.steps.len()).try_for_each(|index| checker.modifier(index));
    for (field, result) in [("From", checker.folded_nodes()), ("To", modifiers)] {
        if let Err(message) = result {
            record.error(Diagnostic::new(record.field(field).span, message));
        }
    }
}

struct RuleChecker<'a> {
    records: &'a Records,
    rule: &'a Rule,
    steps: Vec<ResultStep>,
}

fn arguments(step: &ResultStep) -> &[u8] {
    match step {
        ResultStep::Operation { arguments, .. } | ResultStep::Instruction { arguments, .. } => arguments.as_slice(),
        ResultStep::Second(step) | ResultStep::Scc(step) => std::slice::from_ref(step),
        _ => &[],
    }
}

impl RuleChecker<'_> {
    fn guarantees(&self, feature: Feature, present: bool) -> bool {
        self.records.get(feature.name()).is_some_and(|feature| self.rule.requirements.guarantees(feature.id(), present))
    }

    /// Each step that reads this one, and as which of its arguments.
    fn readers(&self, index: usize) -> impl Iterator<Item = (usize, usize)> {
        self.steps.iter().enumerate().flat_map(move |(reader, step)| {
            let reads = arguments(step).iter().enumerate().filter(move |&(_, &read)| usize::from(read) == index);
            reads.map(move |(position, _)| (reader, position))
        })
    }

    fn modifier(&self, index: usize) -> Checked {
        let ResultStep::Operation { op, arguments, .. } = self.steps[index] else { return Ok(()) };
        if !modifies_source(op) && !modifies_result(op) {
            return Ok(());
        }
        let operands: Vec<_> = arguments.as_slice().iter().map(|&step| self.steps[usize::from(step)]).collect();
        let checked = require(self.rule.kind == RuleKind::Pat, "stands only on the right of a `Pat`")
            .and_then(|()| literals(op, &operands))
            .and_then(|()| match modifies_source(op) {
                true => self.around_source(op, index, operands[0]),
                false => self.around_instruction(op, arguments.as_slice()[0].into()),
            });
        checked.map_err(|message| format!("`{}` {message}", op.name()))
    }

    fn around_source(&self, op: Op, index: usize, operand: ResultStep) -> Checked {
        let is_sign = matches!(operand, ResultStep::Operation { op: Op::Fneg | Op::Fabs, .. });
        require(!is_sign, "cannot hold an `fneg` or an `fabs`")?;
        self.reaches_sources(op, index)
    }

    /// Whether each use of the step ends in a source that takes the modifier.
    fn reaches_sources(&self, op: Op, index: usize) -> Checked {
        const MISPLACED: &str = "has to stand directly around a source of an instruction";
        require(index + 1 < self.steps.len(), MISPLACED)?;
        self.readers(index).try_for_each(|(reader, position)| match self.steps[reader] {
            ResultStep::Instruction { opcode, clamp, .. } => {
                let source = opcode.info().sources().get(position).ok_or(MISPLACED)?;
                self.source(op, opcode, clamp, source)
            }
            ResultStep::Operation { op: Op::Mix, .. } if op == Op::OpSel => Ok(()),
            ResultStep::Operation { op: Op::Fneg | Op::Fabs, .. } if op == Op::Mix => self.reaches_sources(op, reader),
            _ => Err(MISPLACED.into()),
        })
    }

    fn source(&self, op: Op, opcode: Opcode, clamp: bool, source: &OperandInfo) -> Checked {
        let info = opcode.info();
        let applies = info.format.is_vector_alu()
            && info.results == 1
            && source.field.source_bit() != 0
            && !source.tied
            && match op {
                Op::OpSel => source.ty.total_bits() == 16,
                Op::OpSelPacked => {
                    info.format == Format::Vop3p && source.ty.is_vector() && result_type(opcode).is_vector()
                }
                Op::Mix => opcode.mixes(),
                _ => takes_sdwa(opcode, clamp) && !(op == Op::SdwaSext && source.ty.is_float()),
            };
        require(applies, &format!("does not apply to `{}` of `{}`", source.field.name(), opcode.name()))?;
        let converts_alike =
            self.guarantees(Feature::MixKeepsDenormals, true) || self.guarantees(Feature::F16F64Denormals, false);
        require(
            op != Op::Mix || converts_alike,
            "may flush a denormal, so the rule needs `Requires = [MixKeepsDenormals]` or `Unless = [F16F64Denormals]`",
        )
    }

    fn around_instruction(&self, op: Op, instruction: usize) -> Checked {
        let ResultStep::Instruction { opcode, clamp, arguments } = self.steps[instruction] else {
            return Err("has to stand directly around an instruction".into());
        };
        require(self.readers(instruction).count() == 1, "changes an instruction that the rule also reads as it is")?;
        require(!clamp, "cannot hold a `clamp`, which the hardware applies afterwards")?;
        let inapplicable = format!("does not apply to `{}`", opcode.name());
        let (ty, denormals) = match op {
            Op::OmodF16 => (Type::F16, Feature::F16F64Denormals),
            Op::OmodF32 => (Type::F32, Feature::F32Denormals),
            Op::OmodF64 => (Type::F64, Feature::F16F64Denormals),
            _ => return require(takes_sdwa(opcode, clamp) && result_type(opcode) != Type::I1, &inapplicable),
        };
        let is_sdwa = |&step: &u8| {
            matches!(self.steps[usize::from(step)], ResultStep::Operation { op: Op::SdwaSrc | Op::SdwaSext, .. })
        };
        let offers = opcode.info().modifiers.contains(ModifierOperands::OUTPUT) && opcode.info().results == 1;
        require(offers && result_type(opcode) == ty && !arguments.as_slice().iter().any(is_sdwa), &inapplicable)?;
        require(
            self.guarantees(Feature::Ieee, false) && self.guarantees(denormals, false),
            &format!("is ignored in some modes, so the rule needs `Unless = [Ieee, {}]`", denormals.name()),
        )
    }

    /// A folded load gives its description to the one instruction of the rule that has an effect.
    fn folded_nodes(&self) -> Checked {
        let is_folded = |predicates: &[_]| predicates.iter().any(|&id| self.records.record(id).name() == "folded");
        let mut loads = 0;
        for part in self.rule.parts.iter().filter(|part| is_folded(&part.predicates)) {
            let (PartKind::Operation(id), Some(_)) = (part.kind, part.parent) else {
                return Err("`folded` needs an operation below the root".into());
            };
            let record = self.records.record(id);
            require(!record.bit("HasEffects"), "an operation with effects cannot be `folded`")?;
            require(record.bit("AccessesMemory") || !record.bit("Chained"), "only a load can leave its chain")?;
            loads += usize::from(record.bit("Chained"));
        }
        if loads == 0 {
            return Ok(());
        }
        let root = self.records.record(self.rule.root());
        require(loads == 1 && !root.bit("Chained"), "a rule with a `folded` load can match no other access or effect")?;
        let effects = Properties::MAY_LOAD | Properties::MAY_STORE | Properties::SIDE_EFFECTS | Properties::TERMINATOR;
        let instructions = self.rule.instructions().map(|id| load::opcode(self.records, id).info());
        let [access] = instructions.filter(|info| info.is(effects)).collect::<Vec<_>>()[..] else {
            return Err("a `folded` load needs just one instruction with memory effects".into());
        };
        require(access.memory.is_some_and(|memory| memory.action == Action::Load), "a `folded` load needs a load")?;
        require(
            access.position(Field::Old).is_none() || self.guarantees(Feature::SupportsSramEcc, false),
            "with SRAM ECC a d16 load clears the other half, so the rule needs `Unless = [SupportsSramEcc]`",
        )
    }
}

/// The operands after the first.
fn literals(op: Op, operands: &[ResultStep]) -> Checked {
    match (op, operands) {
        (Op::OpSelPacked, [_, halves @ ..]) => require(
            halves.iter().all(|half| matches!(half, ResultStep::Integer(0 | 1, _))),
            "takes 0 or 1 for each half",
        ),
        (_, &[_, first_bit, width]) => {
            require(selector(first_bit, width).is_some(), "takes the first bit and the width of a byte or a word")
        }
        (_, &[_, factor]) => require(output_modifier(factor).is_some(), "takes the factor 0.5, 2.0 or 4.0"),
        _ => Ok(()),
    }
}

fn result_type(opcode: Opcode) -> Type {
    opcode.info().type_of(Field::Dst)
}

/// Whether a pattern may ask for SDWA on the GPUs that have it for the instruction.
fn takes_sdwa(opcode: Opcode, clamp: bool) -> bool {
    let info = opcode.info();
    let has_plain_sources = info.sources().iter().all(|source| source.ty != Type::I1 && !source.tied);
    info.is(Properties::SDWA) && info.results == 1 && has_plain_sources && !clamp
}

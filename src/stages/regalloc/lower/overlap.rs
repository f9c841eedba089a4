//! Which results of an instruction must, and which must not, share registers with its sources.

use smallvec::SmallVec;

use super::Lowering;
use crate::diagnostic::Result;
use crate::forms::mir::{Instruction, Operand};
use crate::ops::Type;
use crate::stages::regalloc::program::{DwordValue, Source, Tuple};
use crate::target::{Bank, Constraint, Feature, Format, InlineAsm, Properties, Target};

/// Results and sources are known by their positions among the operands.
pub struct Sharing<'a> {
    pub instruction: &'a Instruction,
    pub asm: Option<&'a InlineAsm>,
    /// What [`Lowering::mask_overtaking_sources`] says.
    pub early_mask: Option<usize>,
    pub target: Target,
}

impl Sharing<'_> {
    /// The result that takes the registers of a source.
    pub fn tied_result(&self, source: usize) -> Option<usize> {
        let results = usize::from(self.instruction.results);
        let record = self.instruction.info().operands().get(source);
        match self.asm.and_then(|asm| asm.inputs.get(source - results)) {
            Some(&Constraint::Tied(output)) => Some(usize::from(output)),
            _ if record?.tied => Some(0),
            // Each half reads only its own bits of a carry, so that may stay in vcc.
            _ if record?.ty == Type::I1 && self.instruction.operands[source].virtual_register().is_some() => {
                self.early_mask.filter(|&mask| self.instruction.operands[mask].virtual_register().is_some())
            }
            _ => None,
        }
    }

    /// Whether a result may be written before the sources have been read.
    pub fn clobbers_early(&self, result: usize) -> bool {
        let info = self.instruction.info();
        let target = self.target;
        match (self.asm, info.format) {
            (Some(asm), _) => asm.outputs[result].early_clobber,
            // A replayed load reads its address again, after some dwords may have arrived.
            (_, Format::Smem) => target.has(Feature::Xnack) && self.instruction.operands[result].dwords() > 1,
            (_, Format::Interp) if target.has(Feature::SixteenLdsBanks) => true,
            _ => info.is(Properties::EARLY_CLOBBER) || self.early_mask == Some(result),
        }
    }
}

impl Lowering<'_> {
    /// The position of a lane mask that the first half of a wave writes before the second reads its scalar sources.
    #[inline]
    pub(super) fn mask_overtaking_sources(&self, instruction: &Instruction) -> Option<usize> {
        let info = instruction.info();
        let target = self.function.target;
        let runs_in_halves = target.has(Feature::TwoPassWave64) && target.has(Feature::Wave64);
        if !runs_in_halves || !info.format.is_vector_alu() {
            return None;
        }
        let is_scalar =
            |source: Operand| self.is_allocated(source) && self.function.bank_of(source) == Some(Bank::Scalar);
        let mut sources = info.sources().iter().zip(instruction.uses());
        if !sources.any(|(record, &source)| record.ty != Type::I1 && is_scalar(source)) {
            return None;
        }
        info.operands()[..info.results.into()].iter().position(|record| record.ty == Type::I1)
    }

    /// A source that is tied to an early result needs registers of its own, even if another source has the same value.
    /// Copies such values, and gives the sources that have changed.
    pub(super) fn separate_tied_sources(&mut self, sharing: &Sharing) -> Result<SmallVec<[(usize, Tuple); 1]>> {
        let operands = &sharing.instruction.operands;
        let mut separated = SmallVec::new();
        let sources = usize::from(sharing.instruction.results)..operands.len();
        for source in sources.clone() {
            let is_early = sharing.tied_result(source).is_some_and(|result| sharing.clobbers_early(result));
            if !is_early || !self.is_allocated(operands[source]) {
                continue;
            }
            let mut others = SmallVec::<[DwordValue; 8]>::new();
            for other in sources.clone().filter(|&other| other != source) {
                if self.is_allocated(operands[other]) {
                    let values = self.read(operands[other])?;
                    others.extend_from_slice(self.program.members(values));
                }
            }
            let own = self.read(operands[source])?;
            let mut values = SmallVec::<[DwordValue; 8]>::from_slice(self.program.members(own));
            for value in values.iter_mut().filter(|value| value.is_defined() && others.contains(value)) {
                *value = self.copy(self.program.values[*value].bank, Source::Value(*value));
            }
            if values[..] != *self.program.members(own) {
                separated.push((source, Tuple { first: self.program.names.len() as u32, ..own }));
                self.program.names.extend(values);
            }
        }
        Ok(separated)
    }
}

//! Dual instructions: two short vector instructions that issue as one, and so share the ports of the register file.

use smallvec::SmallVec;

use super::{Encoding, Fallible, Instruction, Operand};
use crate::target::{Feature, Field, Opcode, Relation, Target};

/// Each port, and the number of banks that it tells apart.
const PORTS: [(Field, u16); 4] = [(Field::Dst, 2), (Field::Src0, 4), (Field::Src1, 4), (Field::Src2, 2)];

impl Instruction {
    /// The two as one, if each has a dual form. The encoder tells whether their operands allow it.
    pub fn paired(first: &Self, second: &Self) -> Option<Self> {
        let half = |single: &Self, encoding| {
            Some(Self { opcode: single.opcode.relative(Relation::Dual)?, encoding, ..single.clone() })
        };
        let partner = Some(Box::new(half(second, Encoding::SecondOfPair)?));
        Some(Self { partner, ..half(first, Encoding::FirstOfPair)? })
    }
}

pub(super) fn check(first: &Instruction, second: &Instruction, has_literal: bool, target: Target) -> Fallible {
    if !target.has(Feature::Wave32) {
        return Err("dual instructions need a wave of 32".into());
    }
    let are_moves = [first, second].iter().all(|half| half.opcode == Opcode::V_DUAL_MOV_B32);
    for (field, banks) in PORTS {
        let bank =
            |half: &Instruction| half.get(field).registers().filter(|it| it.is_vector()).map(|it| it.first.0 % banks);
        let may_share = field == Field::Src0 && are_moves && target.has(Feature::PairedMovesShareBanks);
        if bank(first).is_some() && bank(first) == bank(second) && !may_share {
            return Err(format!("the two halves have their `{}` in the same one of {banks} banks", field.name()));
        }
    }
    let sources = first.sources().iter().chain(second.sources()).filter_map(|&source| Operand::registers(source));
    let mut scalars: SmallVec<[_; 4]> = sources.filter(|it| !it.is_vector()).map(|it| it.first).collect();
    scalars.sort_unstable();
    scalars.dedup();
    if scalars.len() + usize::from(has_literal) > 2 {
        return Err("the two halves read more than 2 of SGPRs and literals".into());
    }
    Ok(())
}

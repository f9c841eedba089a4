//! The VGPRs of the values that live in lanes that are off.
//!
//! A value has its registers from its definition to its last reader in layout order, or to the end of a loop that reads
//! it from outside. It never moves, so it is never spilled either.

use super::strict::{lanes_of, reads_pool};
use super::{Site, loops, sites, vacant};
use crate::diagnostic::Result;
use crate::forms::mir::{Function, Lanes, Operand};
use crate::target::{Bank, Physical, RegisterClass};

pub struct Pool {
    first: Physical,
    count: u16,
    /// By virtual register.
    offsets: Vec<Option<u16>>,
}

impl Pool {
    /// `lanes` is by virtual register.
    pub fn new(function: &Function, lanes: &[Lanes]) -> Result<Self> {
        let ends = last_reads(function, lanes);
        let mut offsets = vec![None; lanes.len()];
        // Until when each register of the pool is taken.
        let mut taken: Vec<Site> = Vec::new();
        for (site, instruction) in sites(function).filter(|(_, it)| lanes_of(it, lanes) != Lanes::Active) {
            let result = instruction.definitions()[0];
            let Some(register) = result.virtual_register().filter(|_| function.has_lanes(result)) else { continue };
            let dwords = result.dwords();
            // A tied source that dies here needs no copy, unless the instruction reads it a second time.
            let inherited = instruction.info().tied().map(|at| instruction.operands[at]).and_then(|tied| match tied {
                Operand::Virtual { register, first: 0, .. } if ends[register.index()] == site => {
                    offsets[register.index()]
                }
                _ => None,
            });
            let is_free = |first: &usize| taken.iter().skip(*first).take(dwords.into()).all(|&until| until < site);
            let alignment = function.target.alignment(RegisterClass::new(Bank::Vector, dwords));
            let is_early = instruction.info().is(crate::target::Properties::EARLY_CLOBBER);
            let first = inherited
                .filter(|_| !is_early)
                .map(usize::from)
                .or_else(|| (0..).step_by(alignment.into()).find(is_free))
                .unwrap_or(0);
            taken.resize(taken.len().max(first + usize::from(dwords)), (0, 0));
            for until in &mut taken[first..][..dwords.into()] {
                *until = ends[register.index()].max(site);
            }
            offsets[register.index()] = Some(first as u16);
        }
        let count = taken.len().min(u16::MAX.into()) as u16;
        Ok(Self { first: vacant(function, Bank::Vector, count)?, count, offsets })
    }

    pub fn registers(&self) -> impl Iterator<Item = Physical> {
        (0..self.count).map(|offset| self.first.plus(offset))
    }

    /// `None` if the operand is not in the pool.
    pub fn place(&self, operand: Operand) -> Option<Operand> {
        let Operand::Virtual { register, first, dwords } = operand else { return None };
        let offset = (*self.offsets.get(register.index())?)?;
        Some(Operand::Physical { first: self.first.plus(offset + u16::from(first)), dwords })
    }
}

fn last_reads(function: &Function, lanes: &[Lanes]) -> Vec<Site> {
    let loops: Vec<_> = loops(function).collect();
    let (mut homes, mut ends) = (vec![0; lanes.len()], vec![(0, 0); lanes.len()]);
    for (site @ (block, _), instruction) in sites(function) {
        for (position, operand) in instruction.operands.iter().enumerate() {
            let Some(index) = operand.virtual_register().map(|it| it.index()).filter(|&it| lanes[it] != Lanes::Active)
            else {
                continue;
            };
            if position < instruction.results.into() {
                homes[index] = block;
            } else if reads_pool(instruction, position, lanes) {
                let around =
                    loops.iter().filter(|&&(first, last)| homes[index] < first && (first..=last).contains(&block));
                ends[index] = around.map(|&(_, last)| (last, usize::MAX)).fold(site.max(ends[index]), Site::max);
            }
        }
    }
    ends
}

//! What the operations across lanes give, so that a pattern with one at its root can be judged by running it.

use super::expect::Comparison;
use super::launch::{Contents, Run, number};
use super::{Example, Stored, interpolation};
use crate::ops::{FloatMode, Op};
use crate::patterns::prove::formula::Symbolic;
use crate::target::{
    BlockProduct, BlockShape, Conversion, ConversionInput, Element, Feature, MatrixProduct, MatrixShape, Opcode, Target,
};

/// The lanes of a row, and of half a wave64.
const ROW: usize = 16;
const HALF: usize = 32;

/// The root of an example, if it is such an operation and its operands are known.
pub struct Crossing {
    pub op: Op,
    /// The dwords of each.
    pub operands: Vec<Vec<Symbolic>>,
}

pub fn is_known_across_lanes(op: Op) -> bool {
    use Op::*;
    let is_permutation = matches!(op, Permlane16 | Permlanex16 | Permlane16Var | Permlanex16Var | Permlane64);
    is_permutation
        || matches!(op, Readfirstlane | Readlane | Writelane | DsBpermute | DsPermute | MbcntLo | MbcntHi | WholeQuads)
        || interpolation::interpolates(op)
        || is_matrix_product(op)
        || block_shape(op).is_some()
        || Conversion::of(op).is_some()
}

pub fn block_shape(op: Op) -> Option<BlockShape> {
    Opcode::ALL.iter().filter_map(|opcode| opcode.block_product()).find(|shape| shape.operation == op)
}

pub fn is_matrix_product(op: Op) -> bool {
    Opcode::ALL.iter().filter_map(|opcode| opcode.matrix()).any(|shape| shape.operation == op)
}

/// The operands in each lane, and which lanes are on.
struct Wave {
    target: Target,
    /// By lane, operand and dword.
    values: Vec<Vec<Vec<u32>>>,
    is_on: Vec<bool>,
}

impl Wave {
    /// For one lane. `None` where any value is right.
    fn result(&self, op: Op, lane: usize) -> Option<u32> {
        let (size, at) = (self.is_on.len(), |operand: usize, lane: usize| self.values[lane][operand][0]);
        let mut lanes = (0..size).filter(|&lane| self.is_on[lane]);
        // A scalar operand is that of the first lane that is on.
        let first = lanes.clone().next()?;
        let reach = if self.target.has(Feature::PermutesWithinHalves) { HALF } else { size };
        let addressed = |lane: usize| lane - lane % reach + at(0, lane) as usize / 4 % reach;
        // A value that all lanes share may be copied to a VGPR by the active ones alone.
        let is_in_all_lanes = || (0..size).any(|other| at(1, other) != at(1, 0));
        let in_row = |choice: u32, flags: usize, crosses: bool| {
            let source = (lane - lane % ROW + choice as usize % ROW) ^ if crosses { ROW } else { 0 };
            match (self.is_on[source] || at(flags, lane) != 0, at(flags + 1, lane) != 0) {
                (true, _) => (self.is_on[source] || is_in_all_lanes()).then(|| at(1, source)),
                (false, gives_zero) => Some(if gives_zero { 0 } else { at(0, lane) }),
            }
        };
        match op {
            Op::Readfirstlane => Some(at(0, first)),
            Op::Readlane => Some(at(0, at(1, first) as usize % size)),
            Op::Writelane => Some(if at(1, first) as usize % size == lane { at(0, first) } else { at(2, lane) }),
            Op::DsBpermute => Some(if self.is_on[addressed(lane)] { at(1, addressed(lane)) } else { 0 }),
            Op::DsPermute => Some(lanes.rfind(|&sender| addressed(sender) == lane).map_or(0, |sender| at(1, sender))),
            Op::Permlane64 => Some((lane ^ HALF) % size).filter(|&other| self.is_on[other]).map(|other| at(0, other)),
            Op::Permlane16 | Op::Permlanex16 => {
                in_row(at(2 + lane % ROW / 8, first) >> (lane % 8 * 4), 4, op == Op::Permlanex16)
            }
            Op::Permlane16Var | Op::Permlanex16Var => in_row(at(2, lane), 3, op == Op::Permlanex16Var),
            Op::MbcntLo | Op::MbcntHi => {
                let below = (1_u64 << lane) - 1;
                let below = if op == Op::MbcntLo { below as u32 } else { (below >> HALF) as u32 };
                Some((at(0, lane) & below).count_ones().wrapping_add(at(1, lane)))
            }
            Op::WholeQuads => {
                Some((0..32).step_by(4).map(|bit| 15 << bit).filter(|quad| at(0, first) & quad != 0).sum())
            }
            _ => interpolation::result(op, lane, |operand, lane| self.is_on.get(lane)?.then(|| at(operand, lane))),
        }
    }

    /// The dwords of the sum, by lane.
    fn product(&self, shape: MatrixShape) -> Option<Vec<Vec<u32>>> {
        let [controls, saturates] = [3, 4].map(|operand| self.values[0][operand][0] as u8);
        let product = MatrixProduct {
            shape,
            target: self.target,
            controls,
            saturates: saturates != 0,
            negate: 0,
            negate_high: 0,
        };
        let sums = product.compute(|source, at| self.values[at.lane][source][at.first_bit / 32] >> (at.first_bit % 32));
        let mut result: Vec<_> = self.values.iter().map(|operands| operands[2].clone()).collect();
        for sum @ (at, _) in sums.ok()? {
            let dword = &mut result[at.lane][at.first_bit / 32];
            *dword = product.insert(*dword, sum);
        }
        Some(result)
    }

    /// The same for a conversion with a scale.
    fn conversion(&self, conversion: Conversion) -> Vec<Vec<u32>> {
        let in_lane = |operands: &Vec<Vec<u32>>| {
            let mut operands = operands.iter();
            let mut next = |is_there: bool| is_there.then(|| operands.next()).flatten().map_or(&[0][..], Vec::as_slice);
            conversion.compute(ConversionInput {
                old: next(conversion.keeps_rest)[0],
                values: next(true),
                second: next(conversion.has_two_sources || conversion.is_stochastic),
                scale: next(true)[0],
                source_part: next(conversion.picks_source)[0] as usize % 4,
                result_part: next(conversion.keeps_rest)[0] as usize % 4,
            })
        };
        self.values.iter().map(in_lane).collect()
    }

    /// The same for a product in blocks.
    fn block_product(&self, shape: BlockShape) -> Option<Vec<Vec<u32>>> {
        let field = |operand: usize| self.values[0][operand][0] as usize;
        let plain = BlockProduct {
            shape,
            target: self.target,
            cbsz: field(3),
            abid: field(4),
            blgp: field(5),
            scale_bytes: None,
        };
        let (product, operands) = if shape.is_sparse {
            (BlockProduct { cbsz: field(4), abid: field(5), blgp: 0, ..plain }, [0, 1, 2, 3, 3])
        } else if shape.factors[0] == Element::Chosen {
            let has_scales = self.values.iter().any(|operands| operands[6][0] | operands[8][0] != 0);
            (
                BlockProduct {
                    abid: 0,
                    blgp: field(4),
                    scale_bytes: has_scales.then(|| [field(5), field(7)]),
                    ..plain
                },
                [0, 1, 2, 6, 8],
            )
        } else {
            (plain, [0, 1, 2, 2, 2])
        };
        product.compute(|source, lane, index| self.values[lane][operands[source]].get(index).copied().unwrap_or(0)).ok()
    }
}

impl Example {
    fn matrix(&self, target: Target) -> Option<MatrixShape> {
        let op = self.crossing.as_ref()?.op;
        let present = Opcode::ALL.iter().filter(|&&opcode| target.has_instruction(opcode));
        present.filter_map(|opcode| opcode.matrix()).find(|shape| shape.operation == op)
    }

    /// After so many lanes the inputs have to repeat.
    pub(super) fn period(&self, target: Target) -> usize {
        if self.matrix(target).is_some_and(|shape| shape.repeats_factors) { ROW } else { usize::MAX }
    }

    pub(super) fn compare_across(&self, target: Target, run: &Run, after: &Contents) -> Comparison {
        let (Some(crossing), Stored::Result(ty)) = (&self.crossing, self.stored) else { return Ok(false) };
        let (mut wave, mut stored_dwords) = (Wave { target, values: Vec::new(), is_on: Vec::new() }, Vec::new());
        for inputs in &run.inputs {
            let mut values = Vec::new();
            self.formula.evaluate(inputs, FloatMode::IEEE, &mut values);
            let dwords = |operand: &Vec<Symbolic>| operand.iter().map(|it| Some(values[it.node]? as u32)).collect();
            let Some(operands) = crossing.operands.iter().map(dwords).collect() else { return Ok(false) };
            wave.values.push(operands);
            wave.is_on.push(self.region.is_none_or(|enters| values[enters.node] == Some(1)));
            let first = self.lane.and_then(|lane| values[lane.node]).unwrap_or(0) as usize;
            stored_dwords.push(first..first + usize::from(ty.dwords() as u8));
        }
        let product = self.matrix(target).and_then(|shape| wave.product(shape));
        let product = product.or_else(|| Some(wave.conversion(Conversion::of(crossing.op)?)));
        let (product, mut compared) = (product.or_else(|| wave.block_product(block_shape(crossing.op)?)), false);
        for (lane, stored) in stored_dwords.into_iter().enumerate().filter(|&(lane, _)| wave.is_on[lane]) {
            let expected = match &product {
                Some(sums) => {
                    sums[lane].get(stored).map(|it| it.iter().rfold(0, |bits, &dword| bits << 32 | u128::from(dword)))
                }
                None => wave.result(crossing.op, lane).map(u128::from),
            };
            let found = number(&after.records[lane][..ty.bytes() as usize]);
            if let Some(expected) = expected.filter(|&expected| expected != found) {
                let slots = self.describe(&run.inputs[lane]);
                return Err(format!("{slots}in lane {lane} the IR gives {expected:#x}\nthe code gives {found:#x}"));
            }
            compared |= expected.is_some();
        }
        Ok(compared)
    }
}

//! Where the elements of a matrix product lie in a wave's lanes and registers.
//!
//! The registers of one lane form a string of bits, the first lowest, which is cut into items of an element's size.

mod blocks;
mod product;
mod waits;

pub use self::blocks::{BlockProduct, BlockShape, chosen_format};
pub use self::product::MatrixProduct;
pub use self::waits::ProductWait;
use super::{Opcode, Target};
use crate::ops::Op;

// `Opcode::matrix` and `Opcode::block_product`.
include!(concat!(env!("OUT_DIR"), "/matrices.rs"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F32,
    F16,
    Bf16,
    Fp8,
    Bf8,
    I32,
    /// The instruction says whether these are signed.
    Iu8,
    Iu4,
    I8,
    F64,
    /// An f32 of which only ten bits of the fraction count.
    Xf32,
    Fp8Fnuz,
    Bf8Fnuz,
    Fp6,
    Bf6,
    Fp4,
    /// A field of the instruction names one of the small floats.
    Chosen,
}

impl Element {
    pub fn bits(self) -> usize {
        match self {
            Self::F64 => 64,
            Self::F32 | Self::I32 | Self::Xf32 => 32,
            Self::F16 | Self::Bf16 => 16,
            Self::Fp8 | Self::Bf8 | Self::Iu8 | Self::I8 | Self::Fp8Fnuz | Self::Bf8Fnuz | Self::Chosen => 8,
            Self::Fp6 | Self::Bf6 => 6,
            Self::Iu4 | Self::Fp4 => 4,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MatrixShape {
    /// The generic operation that it does.
    pub operation: Op,
    pub factors: [Element; 2],
    pub sum: Element,
    /// How many products each element of the sum adds up.
    pub depth: usize,
    /// Every 16 lanes hold the whole of each factor, and each element of the sum has a register to itself.
    pub repeats_factors: bool,
}

/// The place of one element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixPlace {
    pub lane: usize,
    pub first_bit: usize,
}

impl MatrixShape {
    /// The rows and the columns of the sum.
    pub const SIZE: usize = 16;

    /// Of the first factor, element `step` of the row `line`. Of the second, the same of a column.
    pub fn factor(self, line: usize, step: usize, target: Target) -> MatrixPlace {
        let bits = self.factors[0].bits();
        let (item, group) = match (bits, target.wave_size()) {
            _ if self.repeats_factors => (step, 0),
            (16, 32) => (step % 4 + 4 * (step / 8), step / 4 % 2),
            (_, 32) => (step % (self.depth / 2), step / (self.depth / 2)),
            (16, _) => (step % 4, step / 4),
            (8, _) => (step % 4, step / 8 + 2 * (step / 4 % 2)),
            _ if self.depth == Self::SIZE => (step % 8, step / 8),
            _ => (step % 8, step / 16 + 2 * (step / 8 % 2)),
        };
        MatrixPlace { lane: line + Self::SIZE * group, first_bit: item * bits }
    }

    /// Of the sum and of the addend. `is_high` picks the half of a register that holds only one 16-bit element.
    pub fn sum(self, row: usize, column: usize, is_high: bool, target: Target) -> MatrixPlace {
        let groups = target.wave_size() as usize / Self::SIZE;
        let (first_bit, group) = match groups {
            _ if self.repeats_factors => (32 * (row / groups) + 16 * usize::from(is_high), row % groups),
            2 => (row % 8 * self.sum.bits(), row / 8),
            _ => (row % 4 * self.sum.bits(), row / 8 + 2 * (row / 4 % 2)),
        };
        MatrixPlace { lane: column + Self::SIZE * group, first_bit }
    }
}

#[cfg(test)]
mod tests {
    use hashbrown::HashSet;

    use super::*;
    use crate::target::Field;

    #[test]
    fn every_element_has_its_own_place_within_the_registers() {
        let mut count = 0;
        for (gpu, wave) in ["gfx1100", "gfx1200"].into_iter().flat_map(|gpu| [(gpu, "32"), (gpu, "64")]) {
            let target = Target::from_names(gpu, "amdgcn--").unwrap().with_switches(&format!("+wavefrontsize{wave}"));
            let target = target.unwrap();
            for &opcode in Opcode::ALL.iter().filter(|&&opcode| target.has_instruction(opcode)) {
                let Some(shape) = opcode.matrix() else { continue };
                let check = |field, columns, place: &dyn Fn(usize, usize) -> MatrixPlace| {
                    let all: HashSet<_> = (0..16 * columns).map(|at| place(at % 16, at / 16)).collect();
                    let bits = opcode.info().type_of(field).total_bits() as usize;
                    assert_eq!(all.len(), 16 * columns, "{opcode:?}");
                    assert!(all.iter().all(|it| it.first_bit < bits && it.lane < target.wave_size() as usize));
                };
                check(Field::Src0, shape.depth, &|line, step| shape.factor(line, step, target));
                check(Field::Dst, 16, &|row, column| shape.sum(row, column, false, target));
                count += 1;
            }
        }
        assert_eq!(count, 2 * 2 * (6 + 11));
    }
}

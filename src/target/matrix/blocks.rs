//! The matrix products of CDNA: where their elements lie, and what they compute.
//!
//! The manuals leave the order and the width of the inner sums open. Here each sum is taken in double precision, and
//! rounded once.

use super::{Element, MatrixPlace};
use crate::ops::Op;
use crate::target::{Feature, Target};

const LANES: usize = 64;
/// So many steps of a factor share a scale.
const SCALED_STEPS: usize = 32;
/// The dwords of a factor that lie together where it has twice as many.
const HALF_BITS: usize = 128;

// The sources, by their numbers.
const ADDEND: usize = 2;
const INDICES: usize = 3;
const FIRST_SCALE: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct BlockShape {
    /// The generic operation that it does.
    pub operation: Op,
    pub factors: [Element; 2],
    pub sum: Element,
    /// The rows and the columns of the sum.
    pub size: usize,
    /// How many products each element of the sum adds up.
    pub depth: usize,
    /// How many products of matrices it computes at once.
    pub blocks: usize,
    /// Of each four steps of the first factor it is given two, with their indices.
    pub is_sparse: bool,
}

/// The format that a field names for an [`Element::Chosen`].
pub fn chosen_format(number: u64) -> Option<Element> {
    [Element::Fp8, Element::Bf8, Element::Fp6, Element::Bf6, Element::Fp4].get(usize::try_from(number).ok()?).copied()
}

impl BlockShape {
    /// Of the first factor, element `step` of `steps` in the row `line`. Of the second, the same of a column.
    fn factor(self, element: Element, steps: usize, [block, line, step]: [usize; 3]) -> MatrixPlace {
        let in_lane = steps * self.size * self.blocks / LANES;
        let (item, group) = if in_lane * element.bits() == 2 * HALF_BITS {
            let run = in_lane / 2;
            (step % run + run * (step / (steps / 2)), step % (steps / 2) / run)
        } else {
            (step % in_lane, step / in_lane)
        };
        MatrixPlace { lane: line + self.size * (block + self.blocks * group), first_bit: item * element.bits() }
    }

    /// Of the sum and of the addend.
    fn sum(self, [block, row, column]: [usize; 3]) -> MatrixPlace {
        if self.sum == Element::F64 && self.blocks > 1 {
            return MatrixPlace { lane: column + self.size * (block + self.blocks * row), first_bit: 0 };
        }
        let run = if self.sum == Element::F64 { 1 } else { 4 };
        let side_by_side = (LANES * run).div_ceil(self.size * self.size);
        let groups = LANES / (self.size * side_by_side);
        let item = row % run + run * (row / (run * groups)) + block / side_by_side * (self.size / groups);
        let lane = column + self.size * (row / run % groups + groups * (block % side_by_side));
        MatrixPlace { lane, first_bit: item * self.sum.bits() }
    }
}

/// One product, with its fields.
#[derive(Clone, Copy, Debug)]
pub struct BlockProduct {
    pub shape: BlockShape,
    pub target: Target,
    pub cbsz: usize,
    pub abid: usize,
    pub blgp: usize,
    /// The byte of each scale, if there are scales.
    pub scale_bytes: Option<[usize; 2]>,
}

/// Gives a dword of a source in a lane, and zero past its end.
type Reader<'a> = &'a dyn Fn(usize, usize, usize) -> u32;

fn bits_at(read: Reader, source: usize, MatrixPlace { lane, first_bit }: MatrixPlace, count: usize) -> u64 {
    let [low, high] = [0, 1].map(|next| u64::from(read(source, lane, first_bit / 32 + next)));
    (high << 32 | low) >> (first_bit % 32) & u64::MAX >> (64 - count)
}

fn value_at(read: Reader, source: usize, place: MatrixPlace, element: Element) -> f64 {
    let bits = bits_at(read, source, place, element.bits());
    if element == Element::F64 { f64::from_bits(bits) } else { element.value(bits as u32) }
}

impl BlockProduct {
    /// The dwords of the sum, by lane. `read` takes the number of a source, a lane and the number of a dword.
    pub fn compute(self, read: impl Fn(usize, usize, usize) -> u32) -> Result<Vec<Vec<u32>>, String> {
        let shape = self.shape;
        let [rows, columns] = [self.factor(0, &read)?, self.factor(1, &read)?];
        let dwords = shape.blocks * shape.size * shape.size * shape.sum.bits() / 32 / LANES;
        let mut result = vec![vec![0; dwords]; LANES];
        for (number, left) in rows.chunks(shape.depth).enumerate() {
            let (block, row) = (number / shape.size, number % shape.size);
            for (column, right) in columns.chunks(shape.depth).skip(block * shape.size).take(shape.size).enumerate() {
                let place = shape.sum([block, row, column]);
                let addend = self.sign(ADDEND) * value_at(&read, ADDEND, place, shape.sum);
                let terms = left.iter().zip(right).filter_map(|(&left, &right)| left.zip(right));
                let sum = terms.fold(addend, |sum, (left, right)| left.mul_add(right, sum));
                let dwords = &mut result[place.lane][place.first_bit / 32..];
                match shape.sum {
                    Element::F64 => [dwords[0], dwords[1]] = [0, 32].map(|shift| (sum.to_bits() >> shift) as u32),
                    element => dwords[0] = element.nearest(sum),
                }
            }
        }
        Ok(result)
    }

    fn negates(self) -> bool {
        self.shape.sum == Element::F64 && self.target.has(Feature::NegatedDoubles)
    }

    fn sign(self, source: usize) -> f64 {
        if self.negates() && self.blgp >> source & 1 != 0 { -1.0 } else { 1.0 }
    }

    fn element(self, source: usize) -> Result<Element, String> {
        let (is_unsigned, number) = (self.target.has(Feature::UnsignedZeroFloats), [self.cbsz, self.blgp][source]);
        Ok(match self.shape.factors[source] {
            Element::Chosen => chosen_format(number as u64).ok_or_else(|| format!("there is no format {number}"))?,
            Element::Fp8 if is_unsigned => Element::Fp8Fnuz,
            Element::Bf8 if is_unsigned => Element::Bf8Fnuz,
            element => element,
        })
    }

    /// The rows of the first factor or the columns of the second, block by block. A sparse one has gaps.
    fn factor(self, source: usize, read: Reader) -> Result<Vec<Option<f64>>, String> {
        let (shape, element) = (self.shape, self.element(source)?);
        let moves = !shape.is_sparse && shape.factors[0] != Element::Chosen && shape.sum != Element::F64;
        if moves && (1 << self.cbsz > shape.blocks || self.abid >> self.cbsz != 0) {
            return Err(format!("`cbsz:{}` and `abid:{}` name no block", self.cbsz, self.abid));
        }
        let is_compressed = shape.is_sparse && source == 0;
        let steps = if is_compressed { shape.depth / 2 } else { shape.depth };
        let mut values = vec![None; shape.blocks * shape.size * shape.depth];
        for (number, values) in values.chunks_mut(shape.depth).enumerate() {
            let (block, line) = (number / shape.size, number % shape.size);
            let block = if moves && source == 0 { block >> self.cbsz << self.cbsz | self.abid } else { block };
            for step in 0..steps {
                let mut place = shape.factor(element, steps, [block, line, step]);
                if moves && source == 1 {
                    place.lane = self.permuted(place.lane);
                }
                let position =
                    if is_compressed { step / 2 * 4 + self.index(read, place, element.bits(), steps) } else { step };
                let scale = self.scale(read, source, line + shape.size * (step / SCALED_STEPS));
                let value = self.sign(source) * scale * value_at(read, source, place, element);
                values[position] = Some(values[position].map_or(value, |other: f64| other + value));
            }
        }
        Ok(values)
    }

    /// The lane from which a lane reads the second factor.
    fn permuted(self, lane: usize) -> usize {
        match self.blgp {
            0 => lane,
            1 | 2 => lane % 32 + 32 * (self.blgp - 1),
            3 => (lane + 16) % LANES,
            group => lane % 16 + 16 * (group % 4),
        }
    }

    /// Which of its four steps an item of a sparse factor is. A register may hold several sets of indices.
    fn index(self, read: Reader, item: MatrixPlace, item_bits: usize, steps: usize) -> usize {
        let set_bits = 2 * steps * self.shape.size / LANES;
        let first = if self.cbsz == 0 { self.abid * set_bits % 32 } else { 0 };
        bits_at(read, INDICES, MatrixPlace { first_bit: first + 2 * (item.first_bit / item_bits), ..item }, 2) as usize
    }

    fn scale(self, read: Reader, source: usize, lane: usize) -> f64 {
        let Some(bytes) = self.scale_bytes else { return 1.0 };
        match (read(FIRST_SCALE + source, lane, 0) >> (8 * bytes[source])) as u8 {
            u8::MAX => f64::NAN,
            exponent => 2_f64.powi(i32::from(exponent) - 127),
        }
    }
}

#[cfg(test)]
mod tests {
    use hashbrown::HashSet;

    use super::*;
    use crate::target::{Field, Opcode};

    #[test]
    fn the_elements_fill_the_registers() {
        for (opcode, shape) in Opcode::ALL.iter().filter_map(|&opcode| Some((opcode, opcode.block_product()?))) {
            let check = |field, columns, bits: usize, place: &dyn Fn([usize; 3]) -> MatrixPlace| {
                let count = shape.blocks * shape.size * columns;
                let spots = (0..count).map(|at| [at / columns / shape.size, at / columns % shape.size, at % columns]);
                let all: HashSet<_> = spots.map(place).collect();
                let room = opcode.info().type_of(field).total_bits() as usize;
                assert_eq!((all.len(), count * bits), (count, room * LANES), "{opcode:?}");
                assert!(all.iter().all(|it| it.first_bit < room && it.lane < LANES), "{opcode:?}");
            };
            check(Field::Dst, shape.size, shape.sum.bits(), &|spot| shape.sum(spot));
            let second = shape.factors[1];
            if second != Element::Chosen {
                check(Field::Src1, shape.depth, second.bits(), &|spot| shape.factor(second, shape.depth, spot));
            }
        }
    }

    /// With one step, each element of the sum is one product.
    #[test]
    fn blocks_may_share_their_first_factor() {
        let shape = Opcode::V_MFMA_F32_4X4X1F32.block_product().unwrap();
        let target = Target::from_names("gfx90a", "amdgcn--").unwrap();
        let read = |source: usize, lane: usize, _| [lane as f32, 2.0, 0.5][source].to_bits();
        let in_lane_21 = |cbsz, abid| {
            let sums = BlockProduct { shape, target, cbsz, abid, blgp: 0, scale_bytes: None }.compute(read).unwrap();
            sums[21].iter().map(|&bits| f32::from_bits(bits)).collect::<Vec<_>>()
        };
        assert_eq!(in_lane_21(0, 0), [40.5, 42.5, 44.5, 46.5]);
        assert_eq!(in_lane_21(2, 3), [56.5, 58.5, 60.5, 62.5]);
    }
}

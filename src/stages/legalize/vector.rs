//! Operations on vectors: dword by dword or in packed pairs where that is possible, and else lane by lane.

use super::value::LegalValue;
use super::{Legalizer, Nodes, Values, gather};
use crate::forms::dag::known_bits::low_mask;
use crate::forms::dag::{NodeId, Shape};
use crate::ops::{Op, Type};
use crate::target::{Bank, Feature, Opcode, Target};

/// The lengths of the vectors of dwords that are indexed through m0. For a shorter one, selects cost no more.
const INDEXED_LANES: std::ops::RangeInclusive<u32> = 8..=16;
/// A tuple cannot be spilled while it is indexed, so the function's limit has to leave so many registers beside it.
const SPARE_REGISTERS: u32 = 16;

/// The operation that does the work of `op` on a pair of 16-bit lanes, from gfx9.
fn packed(op: Op, target: Target) -> Option<Op> {
    Some(match op {
        Op::Add | Op::Sub | Op::Mul | Op::Umin | Op::Umax | Op::Smin | Op::Smax | Op::Abs => op,
        Op::Uaddsat | Op::Usubsat | Op::Saddsat | Op::Ssubsat => op,
        Op::Fadd | Op::Fsub | Op::Fmul | Op::Fma | Op::Fmuladd | Op::Minnum | Op::Maxnum | Op::Canonicalize => op,
        Op::Minimum | Op::Maximum if target.has_instruction(Opcode::V_PK_MINIMUM_F16) => op,
        Op::Shl => Op::ShlHalves,
        Op::Lshr => Op::LshrHalves,
        Op::Ashr => Op::AshrHalves,
        _ => return None,
    })
}

impl Legalizer<'_> {
    pub(super) fn lanewise(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let (op, ty) = (shape.op, shape.ty);
        let is_bitwise = matches!(op, Op::And | Op::Or | Op::Xor) || op == Op::Select && !operands[0].ty.is_vector();
        if is_bitwise && (2..32).contains(&ty.bits()) && operands.iter().any(|operand| operand.is_packed()) {
            return self.wordwise(shape, operands);
        }
        if ty.bits() == 16 {
            let has_packed = self.builder.target.has(Feature::PackedArithmetic);
            let on_signs = matches!(op, Op::Fneg | Op::Fabs | Op::Copysign) && (has_packed || operands[0].is_packed());
            if let Some(op) = packed(op, self.builder.target).filter(|_| has_packed).or(on_signs.then_some(op)) {
                return self.in_pairs(Shape { op, ..shape }, operands);
            }
        }
        let mut lanes = Vec::with_capacity(ty.lanes() as usize);
        for index in 0..ty.lanes() {
            let mut scalars: Values = gather(operands.iter().map(|&operand| self.lane(operand, index)));
            if matches!(op, Op::Shl | Op::Lshr | Op::Ashr) {
                scalars[1] = self.resize(scalars[1], 32, Op::Zext);
            }
            lanes.push(self.legalize(Shape { ty: ty.element(), ..shape }, &scalars));
        }
        self.value_of_lanes(ty, &lanes)
    }

    fn in_pairs(&mut self, shape: Shape, operands: &[LegalValue]) -> LegalValue {
        let pair = shape.ty.with_lanes(2);
        let inputs: Vec<Nodes> = operands.iter().map(|&operand| self.words(operand)).collect();
        let builder = &mut self.builder;
        let words: Nodes = (0..shape.ty.dwords() as usize)
            .map(|index| {
                let pairs: Nodes = gather(inputs.iter().map(|words| builder.bitcast(words[index], pair)));
                let result = builder.node(Shape { ty: pair, ..shape }, &pairs);
                builder.bitcast(result, Type::I32)
            })
            .collect();
        self.value_of_words(shape.ty, &words)
    }

    /// Whether a variable index picks a dword and then bits of it, rather than a lane.
    fn is_indexed_by_bits(ty: Type) -> bool {
        matches!(ty.bits(), 8 | 16)
    }

    /// Which dword holds a lane, and how far up in it.
    fn place_of_lane(&mut self, ty: Type, index: NodeId) -> (NodeId, NodeId) {
        let bit = self.builder.binary_with(Op::Shl, index, ty.bits().ilog2().into());
        let word = self.builder.binary_with(Op::Lshr, index, (32 / ty.bits()).ilog2().into());
        (word, self.builder.binary_with(Op::And, bit, 31))
    }

    /// The vector as a tuple of 8 or 16 dwords, if patterns are to index it.
    fn indexed_tuple(&mut self, vector: LegalValue, index: NodeId) -> Option<NodeId> {
        let (ty, builder) = (vector.ty, &self.builder);
        let has_room = || {
            let budget = builder.target.register_budget(self.interface);
            u32::from(budget[Bank::Scalar].min(budget[Bank::Vector]))
                >= ty.lanes().next_power_of_two() + SPARE_REGISTERS
        };
        let is_indexed = ty.bits() == 32
            && INDEXED_LANES.contains(&ty.lanes())
            && !matches!(builder.dag[index].op, Op::Constant | Op::Undef)
            && !builder.dag[index].divergent
            && [Opcode::V_MOVRELS_B32, Opcode::S_SET_GPR_IDX_ON]
                .into_iter()
                .any(|it| builder.target.has_instruction(it))
            && has_room();
        is_indexed.then(|| {
            let mut words = self.words(vector);
            words.resize_with(words.len().next_power_of_two(), || self.builder.undef(Type::I32));
            self.builder.tuple(&words)
        })
    }

    pub(super) fn extract(&mut self, vector: LegalValue, index: NodeId) -> LegalValue {
        let ty = vector.ty;
        if let Some(lane) = self.builder.dag.constant(index) {
            return self.lane(vector, lane.min((ty.lanes() - 1).into()) as u32);
        }
        if Self::is_indexed_by_bits(ty) {
            let (which, shift) = self.place_of_lane(ty, index);
            let words = self.reinterpret(vector, Type::I32.with_lanes(ty.dwords()));
            let word = self.extract(words, which).node();
            let field = self.builder.binary(Op::Lshr, word, shift);
            return self.value_of_words(ty.element(), &[field]);
        }
        if let Some(tuple) = self.indexed_tuple(vector, index) {
            let word = self.builder.op(Op::Extract, Type::I32, &[tuple, index]);
            return self.value_of_words(ty.element(), &[word]);
        }
        let mut result = self.lane(vector, 0);
        for lane in 1..ty.lanes() {
            let is_chosen = self.compare_with(Op::Eq, LegalValue::scalar(Type::I32, index), lane.into());
            let candidate = self.lane(vector, lane);
            result = self.select(is_chosen, candidate, result);
        }
        result
    }

    pub(super) fn insert(&mut self, vector: LegalValue, element: LegalValue, index: NodeId) -> LegalValue {
        let ty = vector.ty;
        let known = self.builder.dag.constant(index);
        if Self::is_indexed_by_bits(ty) && (known.is_none() || vector.is_packed() && ty.bits() == 8) {
            return self.insert_bits(vector, element, index);
        }
        if let Some(tuple) = self.indexed_tuple(vector, index) {
            let (word, builder) = (self.words(element)[0], &mut self.builder);
            let changed = builder.op(Op::Insert, builder.ty(tuple), &[tuple, word, index]);
            let words: Nodes = gather((0..ty.lanes()).map(|lane| builder.dword(changed, lane)));
            return self.value_of_words(ty, &words);
        }
        let mut lanes: Vec<LegalValue> = (0..ty.lanes()).map(|lane| self.lane(vector, lane)).collect();
        for (number, lane) in (0..).zip(&mut lanes) {
            if known.is_none() {
                let is_chosen = self.compare_with(Op::Eq, LegalValue::scalar(Type::I32, index), number);
                *lane = self.select(is_chosen, element, *lane);
            } else if known == Some(number) {
                *lane = element;
            }
        }
        self.value_of_lanes(ty, &lanes)
    }

    fn insert_bits(&mut self, vector: LegalValue, element: LegalValue, index: NodeId) -> LegalValue {
        let (which, shift) = self.place_of_lane(vector.ty, index);
        let (mut words, field) = (self.words(vector), self.words(element)[0]);
        let builder = &mut self.builder;
        let ones = builder.word(low_mask(vector.ty.bits()) as u32);
        let (mask, field) = (builder.binary(Op::Shl, ones, shift), builder.binary(Op::Shl, field, shift));
        let is_single = words.len() == 1;
        for (number, word) in (0..).zip(&mut words) {
            let changed = builder.op(Op::Bfi, Type::I32, &[mask, field, *word]);
            let is_chosen = if is_single { builder.truth(true) } else { builder.compare_with(Op::Eq, which, number) };
            *word = builder.select(is_chosen, changed, *word);
        }
        self.value_of_words(vector.ty, &words)
    }
}

//! How a value of any type is held in legal ones, and the ways from one form to another.

use super::{Legalizer, Nodes, gather};
use crate::forms::dag::NodeId;
use crate::forms::dag::known_bits::{low_mask, signed};
use crate::ops::{Op, Type};

#[derive(Clone, Copy, Debug)]
enum Form {
    /// A scalar of at most 64 bits, in its [`register_type`]. The bits above its own are unspecified.
    Scalar(NodeId),
    /// The lanes of a vector, each held as such a scalar, from this place in the legalizer's parts.
    Lanes(u32),
    /// The dwords of the value's bits. What is above them in the last is unspecified.
    Words(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct LegalValue {
    pub ty: Type,
    form: Form,
}

impl Default for LegalValue {
    fn default() -> Self {
        Self::scalar(Type::VOID, NodeId::default())
    }
}

impl LegalValue {
    pub fn scalar(ty: Type, node: NodeId) -> Self {
        Self { ty, form: Form::Scalar(node) }
    }

    /// The register of a scalar of at most 64 bits.
    pub fn node(self) -> NodeId {
        if let Form::Scalar(node) = self.form { node } else { NodeId::default() }
    }

    pub fn is_packed(self) -> bool {
        matches!(self.form, Form::Words(_))
    }
}

/// Whether legalization leaves values of the type as they are.
pub fn is_native(ty: Type) -> bool {
    matches!(ty, Type::I32 | Type::I64 | Type::I1 | Type::F32 | Type::F64 | Type::F16 | Type::VOID)
}

/// The legal type that holds a scalar of at most 64 bits.
pub fn register_type(ty: Type) -> Type {
    if is_native(ty) { ty } else { Type::tuple(ty.dwords()) }
}

/// The legal type in which an instruction takes a whole value.
pub fn whole_type(ty: Type) -> Type {
    if is_native(ty) || matches!(ty, Type::V2I16 | Type::V2F16 | Type::I16) { ty } else { Type::tuple(ty.dwords()) }
}

/// Whether a value crosses from block to block lane by lane, rather than in dwords.
fn travels_in_lanes(ty: Type) -> bool {
    ty.is_vector() && matches!(ty.bits(), 1 | 32 | 64)
}

impl Legalizer<'_> {
    /// A scalar. A small negative number stays one in its register, where it is an inline constant.
    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> LegalValue {
        if ty.bits() > 64 {
            let word = |index| if index < 2 { (bits >> (32 * index)) as u32 } else { 0 };
            let words: Nodes = gather((0..ty.dwords()).map(|index| self.builder.word(word(index))));
            return self.value_of_words(ty, &words);
        }
        let negative = Some(signed(bits, ty.bits())).filter(|value| ty.is_int() && (-16..0).contains(value));
        let bits = negative.map_or(bits & ty.mask(), |value| value as u64);
        LegalValue::scalar(ty, self.builder.raw_constant(register_type(ty), bits))
    }

    fn store_parts(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> u32 {
        let start = self.parts.len() as u32;
        self.parts.extend(nodes);
        self.builder.spend(self.parts.len() - start as usize);
        start
    }

    /// `words` has a dword for each of the type's.
    pub(super) fn value_of_words(&mut self, ty: Type, words: &[NodeId]) -> LegalValue {
        if ty.is_vector() || ty.bits() > 64 {
            return LegalValue {
                ty,
                form: Form::Words(self.store_parts(words[..ty.dwords() as usize].iter().copied())),
            };
        }
        let builder = &mut self.builder;
        let bits = builder.tuple(&words[..ty.dwords() as usize]);
        let node = if is_native(ty) {
            let exact = builder.resize(bits, ty.to_int(), Op::Anyext);
            builder.bitcast(exact, ty)
        } else {
            bits
        };
        LegalValue::scalar(ty, node)
    }

    pub(super) fn value_of_lanes(&mut self, ty: Type, lanes: &[LegalValue]) -> LegalValue {
        if ty.bits() > 64 {
            let words = self.pack(ty, lanes);
            return self.value_of_words(ty, &words);
        }
        LegalValue { ty, form: Form::Lanes(self.store_parts(lanes.iter().map(|lane| lane.node()))) }
    }

    /// A value that an instruction has given in its [`whole_type`].
    pub(super) fn value_of_whole(&mut self, ty: Type, node: NodeId) -> LegalValue {
        if is_native(ty) {
            return LegalValue::scalar(ty, node);
        }
        let node = match self.builder.ty(node) {
            Type::I16 => self.builder.op(Op::Anyext, Type::I32, &[node]),
            _ => self.builder.bitcast(node, Type::tuple(ty.dwords())),
        };
        let words: Nodes = gather((0..ty.dwords()).map(|index| self.builder.dword(node, index)));
        self.value_of_words(ty, &words)
    }

    /// The value in its [`whole_type`].
    pub(super) fn whole(&mut self, value: LegalValue) -> NodeId {
        match value.ty {
            ty if is_native(ty) => value.node(),
            Type::I16 => self.builder.op(Op::Trunc, Type::I16, &[value.node()]),
            ty => {
                let words = self.words(value);
                let tuple = self.builder.tuple(&words);
                self.builder.bitcast(tuple, whole_type(ty))
            }
        }
    }

    /// A value in the form in which it crosses blocks. `next` gives each register, of the type that it is asked for.
    pub(super) fn value_of_registers(
        &mut self,
        ty: Type,
        mut next: impl FnMut(&mut Self, Type) -> NodeId,
    ) -> LegalValue {
        if travels_in_lanes(ty) {
            let lanes: Nodes = gather((0..ty.lanes()).map(|_| next(self, ty.element())));
            LegalValue { ty, form: Form::Lanes(self.store_parts(lanes)) }
        } else if ty.is_vector() || ty.bits() > 64 {
            let words: Nodes = gather((0..ty.dwords()).map(|_| next(self, Type::I32)));
            self.value_of_words(ty, &words)
        } else {
            LegalValue::scalar(ty, next(self, register_type(ty)))
        }
    }

    /// The inverse of [`Self::value_of_registers`].
    pub(super) fn registers(&mut self, value: LegalValue) -> Nodes {
        match value.form {
            Form::Scalar(node) => Nodes::from_slice(&[node]),
            _ if travels_in_lanes(value.ty) => {
                (0..value.ty.lanes()).map(|index| self.lane(value, index).node()).collect()
            }
            _ => self.words(value),
        }
    }

    pub(super) fn reinterpret(&mut self, value: LegalValue, ty: Type) -> LegalValue {
        let words = self.words(value);
        self.value_of_words(ty, &words)
    }

    /// One lane of a vector. A scalar is the same in all lanes.
    pub(super) fn lane(&mut self, value: LegalValue, index: u32) -> LegalValue {
        let ty = value.ty.element();
        match value.form {
            Form::Lanes(start) => LegalValue::scalar(ty, self.parts[(start + index) as usize]),
            Form::Words(start) if value.ty.is_vector() => {
                let field = |this: &mut Self, word: u32| {
                    let (offset, bits) = (index * ty.bits() + 32 * word, (ty.bits() - 32 * word).min(32));
                    let first = (start + offset / 32) as usize;
                    let next = (offset % 32 + bits > 32).then(|| this.parts[first + 1]);
                    this.funnel(next, this.parts[first], offset % 32)
                };
                if ty == Type::I32 {
                    return LegalValue::scalar(ty, self.parts[(start + index) as usize]);
                }
                let words: Nodes = gather((0..ty.dwords()).map(|word| field(self, word)));
                self.value_of_words(ty, &words)
            }
            _ => value,
        }
    }

    /// The dword that begins `shift` bits into `low` and goes on in `high`, or with zeros.
    pub(super) fn funnel(&mut self, high: Option<NodeId>, low: NodeId, shift: u32) -> NodeId {
        if shift == 0 {
            return low;
        }
        let shift = self.builder.word(shift);
        match high {
            Some(high) => self.builder.op(Op::Fshr, Type::I32, &[high, low, shift]),
            None => self.builder.binary(Op::Lshr, low, shift),
        }
    }

    pub(super) fn words(&mut self, value: LegalValue) -> Nodes {
        let ty = value.ty;
        match value.form {
            Form::Words(start) => Nodes::from_slice(&self.parts[start as usize..][..ty.dwords() as usize]),
            Form::Lanes(_) => {
                let lanes: Vec<LegalValue> = (0..ty.lanes()).map(|index| self.lane(value, index)).collect();
                self.pack(ty, &lanes)
            }
            Form::Scalar(node) if register_type(ty) == Type::I32 => Nodes::from_slice(&[node]),
            Form::Scalar(node) => {
                let builder = &mut self.builder;
                let bits = builder.bitcast(node, builder.ty(node).to_int());
                let tuple = builder.resize(bits, Type::tuple(ty.dwords()), Op::Anyext);
                (0..ty.dwords()).map(|index| builder.dword(tuple, index)).collect()
            }
        }
    }

    fn pack(&mut self, ty: Type, lanes: &[LegalValue]) -> Nodes {
        if ty.bits().is_multiple_of(32) {
            let mut words = Nodes::with_capacity(ty.dwords() as usize);
            lanes.iter().for_each(|&lane| self.words(lane).iter().for_each(|&word| words.push(word)));
            return words;
        }
        let mut words = Nodes::new();
        if ty.bits() == 16 {
            for pair in lanes.chunks(2) {
                let halves: Nodes = gather(pair.iter().map(|&lane| self.words(lane)[0]));
                words.push(if pair.len() == 2 { self.builder.op(Op::Pack, Type::I32, &halves) } else { halves[0] });
            }
            return words;
        }
        let mut offset = 0;
        for &lane in lanes {
            for (index, word) in self.words(lane).into_iter().enumerate() {
                let bits = (ty.bits() - 32 * index as u32).min(32);
                self.append_bits(&mut words, offset, word, bits);
                offset += bits;
            }
        }
        words
    }

    /// Puts the low `bits` bits of `word` after the first `offset` bits of `words`, which have zeros above them.
    pub(super) fn append_bits(&mut self, words: &mut Nodes, offset: u32, word: NodeId, bits: u32) {
        let (builder, shift) = (&mut self.builder, offset % 32);
        let field = builder.binary_with(Op::And, word, low_mask(bits));
        match words.last_mut().filter(|_| shift != 0) {
            Some(last) => {
                let moved = builder.binary_with(Op::Shl, field, shift.into());
                *last = builder.binary(Op::Or, *last, moved);
                if shift + bits > 32 {
                    words.push(builder.binary_with(Op::Lshr, field, (32 - shift).into()));
                }
            }
            None => words.push(field),
        }
    }

    /// A register whose bits above the lowest `bits` are made what `extension` makes them.
    pub(super) fn extended(&mut self, node: NodeId, bits: u32, extension: Op) -> NodeId {
        let builder = &mut self.builder;
        match (extension, builder.ty(node)) {
            (_, ty) if ty.bits() == bits => node,
            (Op::Zext, _) => builder.binary_with(Op::And, node, low_mask(bits)),
            (Op::Sext, Type::I32) => {
                let (offset, width) = (builder.word(0), builder.word(bits));
                builder.op(Op::Sbfe, Type::I32, &[node, offset, width])
            }
            (Op::Sext, _) => {
                let (low, high) = (builder.dword(node, 0), builder.dword(node, 1));
                let high = self.extended(high, bits - 32, extension);
                self.builder.tuple(&[low, high])
            }
            _ => node,
        }
    }
}

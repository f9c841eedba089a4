//! Says each generic operation in LLVM IR, or something that the compiler turns into it.

use super::across::{Crossing, block_shape, is_known_across_lanes, is_matrix_product};
use super::{IrOperand, Writer, spell};
use crate::ops::{Flags, Op, Slot, Type};
use crate::patterns::outline::Matches;
use crate::patterns::prove::formula::Symbolic;
use crate::patterns::prove::is_wide;
use crate::patterns::transfer::Transfer;
use crate::target::{BlockShape, DppControls, Element, LaneSource};

/// The place of the control among the operands of `update_dpp`.
const DPP_CONTROL: usize = 2;

impl Writer<'_> {
    /// Calls an intrinsic. Its name gets the types that it is overloaded on.
    pub(super) fn call(
        &mut self,
        ty: Type,
        flags: &str,
        name: &str,
        overloads: &[Type],
        arguments: &[IrOperand],
    ) -> IrOperand {
        let suffix: String = overloads.iter().map(|ty| format!(".{ty}")).collect();
        let arguments: Vec<_> = arguments.iter().map(IrOperand::to_string).collect();
        self.emit(ty, format!("call {flags} {} @{name}{suffix}({})", spell(ty), arguments.join(", ")))
    }

    pub(super) fn operation(&mut self, index: usize, op: Op) -> Option<IrOperand> {
        if let Some(transfer) = Transfer::of(op) {
            return self.access(index, op, transfer);
        }
        let (part, ty) = (&self.outline.parts[index], self.type_of(index));
        let mut operands: Vec<_> =
            part.operands.iter().map(|&operand| self.operand(op, operand)).collect::<Option<_>>()?;
        if matches!(op, Op::DivScale | Op::DivScaleFlag) && self.outline.parts[part.operands[0]].matches == Matches::Any
        {
            // The value that is scaled is always one of the other two.
            operands[0] = operands[self.random.usize(1..3)].clone();
            self.values[part.operands[0]] = Some(operands[0].clone());
        }
        if op == Op::Bfi && self.recipe.constants.get(part.operands[1]).is_none_or(Option::is_none) {
            // Only the copying of a sign becomes this operation.
            operands[0] = self.integer(ty, i32::MAX.into());
            self.values[part.operands[0]] = Some(operands[0].clone());
        }
        if index == 0 && self.outline.operations().count() == 1 && is_known_across_lanes(op) {
            // The operands are computed with all lanes on, so that those that are off have them too.
            if let Some(opening) = self.lines.iter().position(|line| line.ends_with("\nsome:")) {
                self.lines[opening..].rotate_left(1);
            }
            self.crossing =
                Some(Crossing { op, operands: operands.iter().map(|operand| self.dwords(operand)).collect() });
        }
        let flags = part.flags;
        let words: String = (flags - Flags::RELAXED - Flags::INBOUNDS)
            .iter_names()
            .map(|(name, _)| name.to_lowercase() + " ")
            .collect();
        let result = self.instruction(op, ty, &words, &operands).or_else(|| self.composite(op, ty, &operands));
        let mut result =
            result.or_else(|| self.intrinsic(op, part.intrinsic.as_deref(), ty, &words, operands.clone()))?;
        if flags.contains(Flags::RELAXED) {
            self.lines.last_mut()?.push_str(", !fpmath !{float 2.5}");
        }
        if self.recipe.situation.space.is_some() && ty != Type::VOID {
            result.value = self.formula.apply(op, ty, &operands.iter().map(|it| it.value).collect::<Vec<_>>());
        }
        Some(result)
    }

    fn dwords(&mut self, operand: &IrOperand) -> Vec<Symbolic> {
        match operand.ty.total_bits() {
            _ if is_wide(operand.ty) => self.formula.listed(operand.value).to_vec(),
            ..=32 => vec![operand.value],
            bits => (0..bits).step_by(32).map(|first| self.formula.slice(operand.value, first, Type::I32)).collect(),
        }
    }

    /// The arguments of a product's intrinsic, which has the bits of the operation's controls among them.
    fn product_arguments(&mut self, op: Op, operands: &[IrOperand]) -> Option<Vec<IrOperand>> {
        let [left, right, addend, controls, rest @ ..] = operands else { return None };
        let controls: u128 = controls.name.parse().ok()?;
        let [first, second, third] = [0, 1, 2].map(|bit| self.constant(Type::I1, controls >> bit));
        let arguments = match op.name() {
            name if name.starts_with("wmma_f32") => vec![left, right, addend],
            name if name.ends_with("f16") => vec![left, right, addend, &first],
            _ => vec![&first, left, &second, right, addend, rest.first().unwrap_or(&third)],
        };
        Some(arguments.into_iter().cloned().collect())
    }

    /// What a hook for the product of the same byte of two words accepts. Each product takes the next byte.
    pub(super) fn byte_product(&mut self, index: usize, hook: &str) -> Option<IrOperand> {
        let hooks = [("UnsignedByteProduct", Op::Zext), ("SignedByteProduct", Op::Sext)];
        let extension = hooks.iter().find(|entry| entry.0 == hook)?.1;
        let (words, shift) = (&self.outline.parts[index].operands, 8 * (self.byte_products % 4));
        self.byte_products += 1;
        let [a, b] = [self.part(words[0])?, self.part(words[1])?].map(|word| {
            let shifted = self.binary_with(Op::Lshr, &word, shift);
            let byte = self.cast(Op::Trunc, &shifted, Type::I8);
            self.cast(extension, &byte, Type::I32)
        });
        Some(self.binary(Op::Mul, &a, &b))
    }

    /// The constants of an interpolation and of an export, and the masks of a move between lanes, have only a few bits.
    fn operand(&mut self, op: Op, part: usize) -> Option<IrOperand> {
        let parts = &self.outline.parts;
        let position = parts[part].parent.and_then(|user| parts[user].operands.iter().position(|&it| it == part));
        let number = match (op, position) {
            _ if parts[part].matches != Matches::Constant || parts[part].repeats.is_some() => return self.part(part),
            _ if super::interpolation::reads_attribute(op) && self.type_of(part) == Type::I32 => self.random.i64(0..3),
            (Op::Export | Op::ExportCompressed, _) => self.random.i64(0..8),
            (Op::UpdateDpp, Some(DPP_CONTROL)) => self.dpp_control()?.into(),
            (Op::UpdateDpp, _) => self.random.i64(0..16),
            (_, Some(position)) if let Some(shape) = block_shape(op) => self.block_field(shape, position, part)?,
            _ => return self.part(part),
        };
        self.values[part] = Some(self.integer(self.type_of(part), number));
        self.values[part].clone()
    }

    /// A value that makes sense for a field of a product in blocks, by its place among the operands.
    fn block_field(&mut self, shape: BlockShape, position: usize, part: usize) -> Option<i64> {
        let operands = &self.outline.parts[self.outline.parts[part].parent?].operands;
        let spread = shape.blocks.ilog2().into();
        Some(match (shape.factors[0], position) {
            (Element::Chosen, 3 | 4) => match self.type_of(operands[position - 3]).dwords() {
                4 => 4,
                dwords => 8 - i64::from(dwords) + self.random.i64(0..2),
            },
            (Element::Chosen, _) => self.random.i64(0..4),
            (_, 4) if shape.is_sparse => 0,
            _ if shape.is_sparse => self.random.i64(0..4),
            (Element::F64, 3 | 4) => 0,
            (_, 3) => spread,
            (_, 4) => self.random.i64(0..1 << spread),
            _ => self.random.i64(0..8),
        })
    }

    /// Half of the time it is a shift, which leaves some lanes without a source. Only then does the bound control count.
    fn dpp_control(&mut self) -> Option<u32> {
        let (target, shifts) = (self.recipe.situation.target, self.random.bool());
        let is_shift = |row: &DppControls| matches!(row.source(1), LaneSource::Shift { wraps: false, .. });
        let rows = DppControls::ALL.iter().filter(|row| row.exists_on(target) && is_shift(row) == shifts);
        let row = self.random.choice(rows.collect::<Vec<_>>())?;
        self.random.choice((0..=u8::MAX).filter_map(|argument| row.code(argument)).collect::<Vec<_>>())
    }

    fn instruction(&mut self, op: Op, ty: Type, flags: &str, operands: &[IrOperand]) -> Option<IrOperand> {
        use Op::*;
        let name = op.name();
        let text = match (op, operands) {
            (Undef, []) => return Some(IrOperand { name: "poison".into(), ..self.constant(ty, 0) }),
            (Fence, []) => "fence seq_cst".into(),
            (
                Add | Sub | Mul | Udiv | Sdiv | Urem | Srem | And | Or | Xor | Fadd | Fsub | Fmul | Fdiv | Frem,
                [a, b],
            ) => {
                format!("{name} {flags}{a}, {}", b.name)
            }
            (Shl | Lshr | Ashr | ShlHalves | LshrHalves | AshrHalves, [a, b]) => {
                let amount = self.cast(if ty.bits() < 32 { Trunc } else { Zext }, b, ty);
                format!("{} {flags}{a}, {}", name.trim_end_matches("_halves"), amount.name)
            }
            (Eq | Ne | Ult | Ule | Ugt | Uge | Slt | Sle | Sgt | Sge, [a, b]) => format!("icmp {name} {a}, {}", b.name),
            (_, [a, b]) if ty == Type::I1 && a.ty.is_float() && op != IsClass => {
                format!("fcmp {flags}{} {a}, {}", &name[1..], b.name)
            }
            (Trunc | Zext | Sext | Bitcast | Fpext | Fptrunc | Fptoui | Fptosi | Uitofp | Sitofp, [a]) => {
                format!("{name} {flags}{a} to {}", spell(ty))
            }
            (Fneg | Freeze, [a]) => format!("{name} {flags}{a}"),
            (Select, [c, a, b]) => format!("select {c}, {a}, {b}"),
            (Extract, [vector, index]) => format!("extractelement {vector}, {index}"),
            (Insert, [vector, element, index]) => format!("insertelement {vector}, {element}, {index}"),
            (Branch, [c]) => format!(
                "br {c}, label %yes, label %no\nyes:\nstore volatile i32 1, ptr addrspace(1) %lane\nbr label %no\nno:"
            ),
            _ => return Option::None,
        };
        Some(self.emit(ty, text))
    }

    fn vector_of(&mut self, lane: Type, [low, high]: [&IrOperand; 2], ty: Type) -> IrOperand {
        let (vector, [low, high]) = (lane.with_lanes(2), [low, high].map(|part| self.cast(Op::Trunc, part, lane)));
        let first = self.emit(vector, format!("insertelement {} poison, {low}, i32 0", spell(vector)));
        let both = self.emit(vector, format!("insertelement {first}, {high}, i32 1"));
        self.cast(Op::Bitcast, &both, ty)
    }

    fn composite(&mut self, op: Op, ty: Type, operands: &[IrOperand]) -> Option<IrOperand> {
        Some(match (op, operands) {
            (Op::Pair, [low, high]) => self.vector_of(Type::I32, [low, high], ty),
            (Op::Pack, [low, high]) => self.vector_of(Type::I16, [low, high], ty),
            (Op::Lo | Op::Hi, [whole]) => {
                let words = self.cast(Op::Bitcast, whole, Type::I32.with_lanes(2));
                self.emit(ty, format!("extractelement {words}, i32 {}", u8::from(op == Op::Hi)))
            }
            _ if op.name().starts_with("cvt_pk_f32_") => {
                let name = format!("llvm.amdgcn.{}", op.name().trim_end_matches("_fnuz").replace('_', "."));
                let floats = self.call(Type::F32.with_lanes(2), "", &name, &[], operands);
                self.cast(Op::Bitcast, &floats, ty)
            }
            (Op::Anyext, [a]) => self.cast(Op::Zext, a, ty),
            (Op::MulWideU | Op::MulWideS | Op::Mulhu | Op::Mulhs, [a, b]) => {
                let (wide, how) = (
                    Type::int(2 * a.ty.bits()),
                    if matches!(op, Op::MulWideU | Op::Mulhu) { Op::Zext } else { Op::Sext },
                );
                let [a, b] = [a, b].map(|factor| self.cast(how, factor, wide));
                let product = self.binary(Op::Mul, &a, &b);
                let part = if wide == ty { product } else { self.binary_with(Op::Lshr, &product, ty.bits().into()) };
                self.cast(Op::Trunc, &part, ty)
            }
            (Op::Ffbh | Op::Ffbl, [a]) => {
                let count = self.intrinsic(
                    if op == Op::Ffbh { Op::CtlzNonzero } else { Op::CttzNonzero },
                    None,
                    a.ty,
                    "",
                    vec![a.clone()],
                )?;
                self.cast(Op::Trunc, &count, ty)
            }
            (Op::Saturate, [a]) => {
                let [zero, one] = [0f64, 1.0].map(|bound| self.float(ty, bound));
                let raised = self.call(ty, "", "llvm.maxnum", &[ty], &[a.clone(), zero]);
                self.call(ty, "", "llvm.minnum", &[ty], &[raised, one])
            }
            (Op::Bfi, [mask, magnitude, sign]) if mask.name == i32::MAX.to_string() => {
                let operands = [magnitude, sign].map(|word| self.cast(Op::Bitcast, word, Type::F32));
                let copied = self.call(Type::F32, "", "llvm.copysign", &[Type::F32], &operands);
                self.cast(Op::Bitcast, &copied, ty)
            }
            (Op::Carry | Op::Borrow | Op::Addc | Op::Subb, [a, b, carry]) => self.word_of_sum(op, ty, [a, b, carry]),
            (Op::DivScale | Op::DivScaleFlag, [scaled, divisor, dividend]) => {
                let is_dividend = [divisor, dividend].iter().position(|operand| operand.name == scaled.name)? == 1;
                let pair = format!("{{ {}, i1 }}", spell(scaled.ty));
                let call = format!(
                    "call {pair} @llvm.amdgcn.div.scale.{}({dividend}, {divisor}, i1 {is_dividend})",
                    scaled.ty
                );
                let both = self.emit(ty, call);
                self.emit(ty, format!("extractvalue {pair} {}, {}", both.name, u8::from(ty == Type::I1)))
            }
            _ => return None,
        })
    }

    /// The middle word of a sum or difference of three, whose lowest words give the carry into it; or the carry out.
    fn word_of_sum(&mut self, op: Op, ty: Type, [a, b, carry]: [&IrOperand; 3]) -> IrOperand {
        let adds = matches!(op, Op::Carry | Op::Addc);
        if carry.name == "false" {
            let name = if adds { "uadd" } else { "usub" };
            let both = self.emit(ty, format!("call {{ i32, i1 }} @llvm.{name}.with.overflow.i32({a}, {b})")).name;
            return self.emit(ty, format!("extractvalue {{ i32, i1 }} {both}, {}", u8::from(ty == Type::I1)));
        }
        let (words, whole) = (Type::I32.with_lanes(3), Type::int(96));
        let lowest = [self.integer(Type::I32, -i64::from(adds)), self.cast(Op::Zext, carry, Type::I32)];
        let [a, b] = [(&lowest[0], a), (&lowest[1], b)].map(|(low, middle)| {
            let first = self.emit(words, format!("insertelement <3 x i32> zeroinitializer, {low}, i32 0"));
            let both = self.emit(words, format!("insertelement {first}, {middle}, i32 1"));
            self.cast(Op::Bitcast, &both, whole)
        });
        let sum = self.binary(if adds { Op::Add } else { Op::Sub }, &a, &b);
        let sum = self.cast(Op::Bitcast, &sum, words);
        let word = self.emit(Type::I32, format!("extractelement {sum}, i32 {}", if ty == Type::I1 { 2 } else { 1 }));
        self.cast(Op::Trunc, &word, ty)
    }

    fn intrinsic(
        &mut self,
        op: Op,
        listed: Option<&str>,
        ty: Type,
        flags: &str,
        mut operands: Vec<IrOperand>,
    ) -> Option<IrOperand> {
        let name = match op {
            Op::Abs | Op::Ctlz | Op::Cttz | Op::CtlzNonzero | Op::CttzNonzero => {
                operands.push(self.constant(Type::I1, op.name().ends_with("_nonzero").into()));
                format!("llvm.{}", op.name().trim_end_matches("_nonzero"))
            }
            Op::NativeMin | Op::NativeMax => format!("llvm.{}num", op.name().trim_start_matches("native_")),
            Op::CvtPkU8 => "llvm.amdgcn.cvt.pk.u8.f32".into(),
            Op::Ldexp => "llvm.ldexp".into(),
            Op::IsClass => "llvm.amdgcn.class".into(),
            Op::MulU24 | Op::MulI24 | Op::FrexpExp => format!("llvm.amdgcn.{}", op.name().replace('_', ".")),
            _ if matches!(op, Op::MixedDot4 | Op::MixedDot8) || is_matrix_product(op) => {
                let arguments = self.product_arguments(op, &operands)?;
                return Some(self.call(ty, "", listed?, &[], &arguments));
            }
            _ => listed?.into(),
        };
        let types = [ty].into_iter().chain(operands.iter().map(|operand| operand.ty));
        let slots = [&op.info().result].into_iter().chain(op.info().operands);
        let overload = types.zip(slots).find(|(_, slot)| matches!(slot, Slot::Variable(..))).map(|(ty, _)| ty);
        Some(self.call(ty, flags, &name, overload.as_slice(), &operands))
    }
}

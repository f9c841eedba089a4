//! Says each generic operation in LLVM IR, or something that the compiler turns into it.

use super::example::{Example, Value, spell};
use crate::matcher;
use crate::ops::{Flags, Op, Slot, Type};

impl Example<'_> {
    /// Calls an intrinsic. Its name gets the types that it is overloaded on.
    pub fn call(&mut self, ty: Type, flags: &str, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        let suffix: String = overloads.iter().map(|ty| format!(".{ty}")).collect();
        let arguments: Vec<_> = arguments.iter().map(Value::to_string).collect();
        self.emit(ty, format!("call {flags} {} @{name}{suffix}({})", spell(ty), arguments.join(", ")))
    }

    pub fn operation(&mut self, index: usize, op: Op) -> Option<Value> {
        if op.info().accesses_memory {
            return self.access(index, op);
        }
        let (part, ty) = (&self.rule.parts[index], self.type_of(index));
        let operands: Vec<_> = part.operands.iter().map(|&operand| self.part(operand)).collect::<Option<_>>()?;
        let flags = matcher::flags(self.records, &part.predicates);
        let words: String = (flags - Flags::RELAXED - Flags::INBOUNDS)
            .iter_names()
            .map(|(name, _)| name.to_lowercase() + " ")
            .collect();
        let value = self.instruction(op, ty, &words, &operands).or_else(|| self.composite(op, ty, &operands));
        let value = value.or_else(|| self.intrinsic(op, ty, &words, operands))?;
        if flags.contains(Flags::RELAXED) {
            self.lines.last_mut()?.push_str(", !fpmath !{float 2.5}");
        }
        Some(value)
    }

    fn instruction(&mut self, op: Op, ty: Type, flags: &str, operands: &[Value]) -> Option<Value> {
        use Op::*;
        let name = op.name();
        let text = match (op, operands) {
            (Undef, []) => return Some(Value { name: "poison".into(), ty }),
            (
                Add | Sub | Mul | Udiv | Sdiv | Urem | Srem | And | Or | Xor | Fadd | Fsub | Fmul | Fdiv | Frem,
                [a, b],
            ) => {
                format!("{name} {flags}{a}, {}", b.name)
            }
            (Shl | Lshr | Ashr | ShlHalves | LshrHalves | AshrHalves, [a, b]) => {
                let amount = self.cast(if ty.bits() < 32 { "trunc" } else { "zext" }, b, ty);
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
            (Branch, [c]) => format!(
                "br {c}, label %yes, label %no\nyes:\nstore volatile i32 1, ptr addrspace(1) %lane\nbr label %no\nno:"
            ),
            _ => return Option::None,
        };
        Some(self.emit(ty, text))
    }

    fn vector_of(&mut self, lane: Type, [low, high]: [&Value; 2], ty: Type) -> Value {
        let (vector, [low, high]) = (lane.with_lanes(2), [low, high].map(|part| self.cast("trunc", part, lane)));
        let first = self.emit(vector, format!("insertelement {} poison, {low}, i32 0", spell(vector)));
        let both = self.emit(vector, format!("insertelement {first}, {high}, i32 1"));
        self.cast("bitcast", &both, ty)
    }

    fn composite(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        Some(match (op, operands) {
            (Op::Pair, [low, high]) => self.vector_of(Type::I32, [low, high], ty),
            (Op::Pack, [low, high]) => self.vector_of(Type::I16, [low, high], ty),
            (Op::Lo | Op::Hi, [whole]) => {
                let words = self.cast("bitcast", whole, Type::I32.with_lanes(2));
                self.emit(ty, format!("extractelement {words}, i32 {}", u8::from(op == Op::Hi)))
            }
            (Op::Anyext, [a]) => self.cast("zext", a, ty),
            (Op::MulWideU | Op::MulWideS | Op::Mulhu | Op::Mulhs, [a, b]) => {
                let (wide, how) =
                    (Type::int(2 * a.ty.bits()), if matches!(op, Op::MulWideU | Op::Mulhu) { "zext" } else { "sext" });
                let [a, b] = [a, b].map(|factor| self.cast(how, factor, wide));
                let product = self.binary("mul", &a, b.name);
                let part = if wide == ty { product } else { self.binary("lshr", &product, ty.bits()) };
                self.cast("trunc", &part, ty)
            }
            (Op::Ffbh | Op::Ffbl, [a]) => {
                let count = self.intrinsic(
                    if op == Op::Ffbh { Op::CtlzNonzero } else { Op::CttzNonzero },
                    a.ty,
                    "",
                    vec![a.clone()],
                )?;
                self.cast("trunc", &count, ty)
            }
            (Op::Saturate, [a]) => {
                let [zero, one] = [0f64, 1.0].map(|bound| self.constant(ty, ty.float_literal(bound.to_bits())));
                let raised = self.call(ty, "", "llvm.maxnum", &[ty], &[a.clone(), zero]);
                self.call(ty, "", "llvm.minnum", &[ty], &[raised, one])
            }
            (Op::Carry | Op::Borrow | Op::Addc | Op::Subb, [a, b, _]) => {
                let name = if matches!(op, Op::Carry | Op::Addc) { "uadd" } else { "usub" };
                let both = self.emit(ty, format!("call {{ i32, i1 }} @llvm.{name}.with.overflow.i32({a}, {b})")).name;
                self.emit(ty, format!("extractvalue {{ i32, i1 }} {both}, {}", u8::from(ty == Type::I1)))
            }
            _ => return None,
        })
    }

    fn intrinsic(&mut self, op: Op, ty: Type, flags: &str, mut operands: Vec<Value>) -> Option<Value> {
        let listed = self.records.get(op.name())?.field("Intrinsics").elements().next().map(|name| name.string());
        let name = match op {
            Op::Abs | Op::Ctlz | Op::Cttz | Op::CtlzNonzero | Op::CttzNonzero => {
                operands.push(self.constant(Type::I1, op.name().ends_with("_nonzero").into()));
                format!("llvm.{}", op.name().trim_end_matches("_nonzero"))
            }
            Op::NativeMin | Op::NativeMax => format!("llvm.{}num", op.name().trim_start_matches("native_")),
            Op::Ldexp => "llvm.ldexp".into(),
            Op::IsClass => "llvm.amdgcn.class".into(),
            Op::MulU24 | Op::MulI24 | Op::FrexpExp => format!("llvm.amdgcn.{}", op.name().replace('_', ".")),
            _ => listed?.into(),
        };
        let types = [ty].into_iter().chain(operands.iter().map(|operand| operand.ty));
        let slots = [&op.info().result].into_iter().chain(op.info().operands);
        let overload = types.zip(slots).find(|(_, slot)| matches!(slot, Slot::Variable(..))).map(|(ty, _)| ty);
        Some(self.call(ty, flags, &name, overload.as_slice(), &operands))
    }
}

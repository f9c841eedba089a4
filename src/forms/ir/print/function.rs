//! Prints the blocks and instructions of a function.

use std::fmt::{self, Display, Formatter, Write};

use super::{Lazy, commas, identifier, quoted};
use crate::forms::ir::{
    Access, BlockId, Body, CallingConvention, Flags, Function, Module, Op, Scalar, Scope, Shape, Type, ValueId,
};

const ATTACHMENTS: [(Flags, &str); 6] = [
    (Flags::NONTEMPORAL, "!nontemporal !{i32 1}"),
    (Flags::INVARIANT, "!invariant.load !{}"),
    (Flags::NO_FINE_GRAINED_MEMORY, "!amdgpu.no.fine.grained.memory !{}"),
    (Flags::NO_REMOTE_MEMORY, "!amdgpu.no.remote.memory !{}"),
    (Flags::IGNORE_DENORMAL_MODE, "!amdgpu.ignore.denormal.mode !{}"),
    (Flags::NOT_PRIVATE, "!noalias.addrspace !{i32 5, i32 6}"),
];

pub struct FunctionPrinter<'a> {
    module: &'a Module,
    body: &'a Body,
    /// The number that each instruction with a result is shown with.
    numbers: Vec<u32>,
}

impl<'a> FunctionPrinter<'a> {
    pub fn new(module: &'a Module, function: &Function, body: &'a Body) -> Self {
        let mut numbers = vec![u32::MAX; body.values.len()];
        let results = body.blocks.iter().flat_map(|block| &block.instructions).filter(|&&id| body[id].ty != Type::Void);
        for (number, id) in (function.parameters.len() as u32..).zip(results) {
            numbers[id.index()] = number;
        }
        Self { module, body, numbers }
    }

    pub fn blocks(&self, out: &mut Formatter) -> fmt::Result {
        for block in self.body.block_ids() {
            writeln!(out, "{block}:")?;
            for &id in &self.body[block].instructions {
                out.write_str("  ")?;
                if self.body[id].ty != Type::Void {
                    write!(out, "{} = ", self.value(id))?;
                }
                self.operation(id, out)?;
                self.attachments(id, out)?;
                out.write_char('\n')?;
            }
        }
        Ok(())
    }

    fn ty(&self, id: ValueId) -> impl Display {
        self.module.types.display(self.body[id].ty)
    }

    fn typed(&self, id: ValueId) -> impl Display {
        Lazy(move |out| write!(out, "{} {}", self.ty(id), self.value(id)))
    }

    fn all_typed(&self, ids: &[ValueId]) -> impl Display {
        commas(ids.iter().map(|&id| self.typed(id)))
    }

    fn value(&self, id: ValueId) -> impl Display {
        Lazy(move |out| match self.body[id].op {
            Op::Parameter(number) => write!(out, "%{number}"),
            _ if self.body[id].is_constant() => self.constant(id, out),
            _ => write!(out, "%{}", self.numbers[id.index()]),
        })
    }

    fn constant(&self, id: ValueId, out: &mut Formatter) -> fmt::Result {
        let (ty, operands) = (self.body[id].ty, self.body.operands(id));
        let elements = self.all_typed(operands);
        match self.body[id].op {
            Op::Constant(bits) => self.scalar(id, bits, out),
            Op::WideConstant => {
                out.write_str("u0x")?;
                operands
                    .iter()
                    .rev()
                    .try_for_each(|&word| write!(out, "{:016X}", self.body.as_unsigned(word).unwrap_or(0)))
            }
            Op::Zero => out.write_str("zeroinitializer"),
            Op::Undef => out.write_str(if ty == Type::Metadata { "!{}" } else { "undef" }),
            Op::Composite => match ty {
                Type::Aggregate(id) => match self.module.types.shape(id) {
                    Shape::Array { .. } => write!(out, "[{elements}]"),
                    Shape::Struct { packed: true, .. } => write!(out, "<{{ {elements} }}>"),
                    Shape::Struct { .. } => write!(out, "{{ {elements} }}"),
                },
                _ => write!(out, "<{elements}>"),
            },
            Op::Global(id) => write!(out, "@{}", identifier(&self.module[id].symbol.name)),
            Op::Function(id) => write!(out, "@{}", identifier(&self.module[id].symbol.name)),
            Op::MetadataString(index) => {
                write!(out, "!{{!{}}}", quoted(self.module.strings[index as usize].as_bytes()))
            }
            Op::GetElementPtr { stride } => {
                write!(out, "getelementptr{} ({}, {elements})", self.flags(id), bytes(stride))
            }
            Op::Cast(cast) => write!(out, "{} ({elements} to {})", cast.keyword(), self.ty(id)),
            Op::Binary(op) => write!(out, "{} ({elements})", op.keyword()),
            Op::ICmp(predicate) => write!(out, "icmp {} ({elements})", predicate.keyword()),
            Op::FCmp(predicate) => write!(out, "fcmp {} ({elements})", predicate.keyword()),
            _ => write!(out, "select ({elements})"),
        }
    }

    fn scalar(&self, id: ValueId, bits: u64, out: &mut Formatter) -> fmt::Result {
        match self.body[id].ty.element() {
            Some(Scalar::Int(1)) => write!(out, "{}", bits != 0),
            Some(Scalar::Half) => write!(out, "0xH{bits:04X}"),
            Some(Scalar::BFloat) => write!(out, "0xR{bits:04X}"),
            // A conversion would make a signalling NaN quiet.
            Some(Scalar::Float) if f32::from_bits(bits as u32).is_nan() => {
                write!(out, "0x{:016X}", (bits >> 31) << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
            }
            Some(Scalar::Float) => float(f32::from_bits(bits as u32).into(), out),
            Some(Scalar::Double) => float(f64::from_bits(bits), out),
            Some(Scalar::Pointer(_)) if bits == 0 => out.write_str("null"),
            Some(Scalar::Pointer(_)) => write!(out, "inttoptr (i64 {bits} to {})", self.ty(id)),
            _ => match self.body.as_signed(id) {
                Some(signed) => signed.fmt(out),
                None => bits.fmt(out),
            },
        }
    }

    fn flags(&self, id: ValueId) -> impl Display {
        let is_address = matches!(self.body[id].op, Op::GetElementPtr { .. });
        Lazy(move |out| {
            let mut left = self.body[id].flags;
            for &(flag, word) in Flags::KEYWORDS {
                if !flag.is_empty() && left.contains(flag) && (word != "nusw" || is_address) {
                    left -= flag;
                    write!(out, " {word}")?;
                }
            }
            Ok(())
        })
    }

    fn operation(&self, id: ValueId, out: &mut Formatter) -> fmt::Result {
        let (operands, targets) = (self.body.operands(id), self.body.targets(id));
        let (flags, ty, all) = (self.flags(id), self.ty(id), self.all_typed(operands));
        let pair = Lazy(|out| write!(out, "{}, {}", self.typed(operands[0]), self.value(operands[1])));
        let label = |block: &BlockId| format!("label %{block}");
        match self.body[id].op {
            Op::Binary(op) => write!(out, "{}{flags} {pair}", op.keyword()),
            Op::FNeg => write!(out, "fneg{flags} {all}"),
            Op::Freeze => write!(out, "freeze {all}"),
            Op::Cast(cast) => write!(out, "{}{flags} {all} to {ty}", cast.keyword()),
            Op::ICmp(predicate) => write!(out, "icmp {} {pair}", predicate.keyword()),
            Op::FCmp(predicate) => write!(out, "fcmp{flags} {} {pair}", predicate.keyword()),
            Op::Select => write!(out, "select{flags} {all}"),
            Op::GetElementPtr { stride } => write!(out, "getelementptr{flags} {}, {all}", bytes(stride)),
            Op::ExtractElement => write!(out, "extractelement {all}"),
            Op::InsertElement => write!(out, "insertelement {all}"),
            Op::ShuffleVector => write!(out, "shufflevector {all}"),
            Op::ExtractValue(index) => write!(out, "extractvalue {all}, {index}"),
            Op::InsertValue(index) => write!(out, "insertvalue {all}, {index}"),
            Op::Phi => {
                let incoming =
                    operands.iter().zip(targets).map(|(&id, block)| format!("[ {}, %{block} ]", self.value(id)));
                write!(out, "phi{flags} {ty} {}", commas(incoming))
            }
            Op::Call(callee) => self.call(id, format_args!("@{}", identifier(&self.module[callee].symbol.name)), out),
            Op::IndirectCall(_) => self.call(id, self.value(operands[0]), out),
            Op::Intrinsic(callee) => write!(out, "call{flags} {ty} @{}({all})", identifier(&self.module[callee].name)),
            Op::InlineAsm(asm) => {
                let asm = &self.module[asm];
                let (text, constraints) = (quoted(asm.text.as_bytes()), quoted(asm.constraints.as_bytes()));
                write!(
                    out,
                    "call {ty} asm {}{text}, {constraints}({all})",
                    if asm.side_effects { "sideeffect " } else { "" }
                )
            }
            Op::Return if operands.is_empty() => out.write_str("ret void"),
            Op::Return => write!(out, "ret {all}"),
            Op::Jump => write!(out, "br {}", label(&targets[0])),
            Op::Branch => write!(out, "br {all}, {}", commas(targets.iter().map(label))),
            Op::Switch => {
                write!(out, "switch {}, {} [", self.typed(operands[0]), label(&targets[0]))?;
                let mut cases = operands.iter().zip(targets).skip(1);
                cases.try_for_each(|(&case, block)| write!(out, "\n    {}, {}", self.typed(case), label(block)))?;
                out.write_str("\n  ]")
            }
            op @ (Op::If | Op::Else | Op::Loop | Op::IfBreak | Op::EndCf | Op::LeaveLoop | Op::MergeLanes) => {
                write!(out, "{} {all}", control_word(op))?;
                targets.iter().try_for_each(|block| write!(out, ", {}", label(block)))
            }
            Op::Unreachable => out.write_str("unreachable"),
            _ => self.memory_operation(id, out),
        }
    }

    fn call(&self, id: ValueId, callee: impl Display, out: &mut Formatter) -> fmt::Result {
        let (module, flags, operands) = (self.module, self.body[id].flags, self.body.operands(id));
        let Some(signature) = module.signature_of(self.body[id].op) else { return Ok(()) };
        let (pointer, arguments) = operands.split_at(operands.len() - signature.parameters.len());
        let tail =
            [(Flags::MUST_TAIL, "musttail "), (Flags::TAIL, "tail ")].into_iter().find(|it| flags.contains(it.0));
        write!(out, "{}call{} ", tail.map_or("", |it| it.1), self.flags(id))?;
        if signature.convention != CallingConvention::C {
            write!(out, "{} ", signature.convention.keyword())?;
        }
        write!(out, "{}", module.attributes(signature.result))?;
        if let Some(space) = pointer.first().and_then(|&it| self.body[it].ty.address_space()).filter(|it| it.0 != 0) {
            write!(out, "addrspace({}) ", space.0)?;
        }
        let arguments = arguments.iter().zip(signature.parameters).map(|(&argument, parameter)| {
            format!("{} {}{}", self.ty(argument), module.attributes(parameter), self.value(argument))
        });
        write!(out, "{} {callee}({})", self.ty(id), commas(arguments))?;
        let wishes = [(Flags::NO_INLINE, " noinline"), (Flags::ALWAYS_INLINE, " alwaysinline")];
        wishes.into_iter().filter(|wish| flags.contains(wish.0)).try_for_each(|wish| out.write_str(wish.1))
    }

    fn memory_operation(&self, id: ValueId, out: &mut Formatter) -> fmt::Result {
        let (operands, flags) = (self.body.operands(id), self.body[id].flags);
        let (all, is_volatile) = (self.all_typed(operands), flags.contains(Flags::VOLATILE));
        let volatile = if is_volatile { " volatile" } else { "" };
        let atomic = |access: Access| if access.is_atomic() { " atomic" } else { "" };
        let aligned = |index: usize, align: crate::forms::ir::Align| {
            format!("{} align {} {}", self.ty(operands[index]), align.bytes(), self.value(operands[index]))
        };
        let access = match self.body[id].op {
            Op::Load(access) => write!(out, "load{}{volatile} {}, {all}", atomic(access), self.ty(id)).map(|()| access),
            Op::Store(access) => write!(out, "store{}{volatile} {all}", atomic(access)).map(|()| access),
            Op::AtomicRmw(op, access) => write!(out, "atomicrmw{volatile} {} {all}", op.keyword()).map(|()| access),
            Op::CmpXchg(access) => write!(out, "cmpxchg{volatile} {all}").map(|()| access),
            Op::Fence(ordering, within) => return write!(out, "fence{} {}", scope(within, flags), ordering.keyword()),
            Op::Alloca { size, align } => {
                let separator = if operands.is_empty() { "" } else { ", " };
                return write!(
                    out,
                    "alloca {}{separator}{all}, align {}, addrspace(5)",
                    bytes(size.into()),
                    align.bytes()
                );
            }
            Op::MemCopy { destination, source, may_overlap } => {
                let (name, length) = (if may_overlap { "memmove" } else { "memcpy" }, self.typed(operands[2]));
                let (destination, source) = (aligned(0, destination), aligned(1, source));
                return write!(out, "call void @llvm.{name}({destination}, {source}, {length}, i1 {is_volatile})");
            }
            Op::MemSet { destination } => {
                let (destination, rest) = (aligned(0, destination), self.all_typed(&operands[1..]));
                return write!(out, "call void @llvm.memset({destination}, {rest}, i1 {is_volatile})");
            }
            Op::Lifetime { start } => {
                return write!(out, "call void @llvm.lifetime.{}({all})", if start { "start" } else { "end" });
            }
            _ => return write!(out, "freeze {} {}", self.ty(id), Lazy(|out| self.constant(id, out))),
        }?;
        if access.is_atomic() {
            write!(out, "{} {}", scope(access.scope, flags), access.ordering.keyword())?;
        }
        if matches!(self.body[id].op, Op::CmpXchg(_)) {
            out.write_str(" monotonic")?;
        }
        write!(out, ", align {}", access.align.bytes())
    }

    fn attachments(&self, id: ValueId, out: &mut Formatter) -> fmt::Result {
        let value = &self.body[id];
        let mut present = ATTACHMENTS.iter().filter(|&&(flag, _)| value.flags.contains(flag));
        present.try_for_each(|(_, text)| write!(out, ", {text}"))?;
        if value.half_ulps > 0 {
            write!(out, ", !fpmath !{{float {:?}}}", f32::from(value.half_ulps) / 2.0)?;
        }
        if let (Some(element), 1..) = (value.ty.element(), value.leading_zeros) {
            let end = 1u64 << element.bits().saturating_sub(value.leading_zeros.into()).min(63);
            write!(out, ", !range !{{{element} 0, {element} {end}}}")?;
        }
        if value.flags.contains(Flags::SPLIT_FORMAT) {
            out.write_str(", !wavesel.split.format !{}")?;
        }
        Ok(())
    }
}

/// LLVM has no spelling for divergent control flow, so these are only ever printed.
fn control_word(op: Op) -> &'static str {
    match op {
        Op::If => "if",
        Op::Else => "else",
        Op::Loop => "loop",
        Op::IfBreak => "if_break",
        Op::EndCf => "end_cf",
        Op::LeaveLoop => "leave_loop",
        _ => "merge_lanes",
    }
}

/// In decimal only where that is short and exact.
fn float(value: f64, out: &mut Formatter) -> fmt::Result {
    let is_short = value.abs() < 1e9 && (value * 1024.0).fract() == 0.0;
    if is_short { write!(out, "{value:?}") } else { write!(out, "0x{:016X}", value.to_bits()) }
}

fn bytes(count: u64) -> impl Display {
    Lazy(move |out| if count == 1 { out.write_str("i8") } else { write!(out, "[{count} x i8]") })
}

fn scope(scope: Scope, flags: Flags) -> impl Display {
    Lazy(move |out| match (scope, flags.contains(Flags::ONE_ADDRESS_SPACE)) {
        (Scope::System, false) => Ok(()),
        (Scope::System, true) => out.write_str(" syncscope(\"one-as\")"),
        (_, one_space) => write!(out, " syncscope(\"{}{}\")", scope.keyword(), if one_space { "-one-as" } else { "" }),
    })
}

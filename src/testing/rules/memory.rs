//! Says memory operations in LLVM IR. What a hook accepts is found by trying addresses of every form.

use tablegen_lite::rules::PartKind;

use super::example::{Example, Value, spell};
use crate::ops::{Op, Type};

const OFFSETS: [u64; 4] = [0, 0, 16, 0x20_0000];

/// The type in memory of an access whose name ends in `_u8`, `_b16` and so on.
fn narrow_type(op: Op) -> Option<Type> {
    let bits = op.name().rsplit('_').next()?.strip_prefix(['u', 'i', 'b'])?;
    bits.parse().ok().map(Type::int)
}

impl Example<'_> {
    /// A byte offset: a constant, a register, or their sum.
    pub fn offset(&mut self) -> Value {
        let (constant, per_lane) = (OFFSETS[self.random.usize(..OFFSETS.len())], self.random.bool());
        if self.random.u8(..3) == 0 {
            return self.constant(Type::I32, constant);
        }
        let word = self.load(Type::I32, per_lane);
        let register = self.binary("and", &word, 0xfff0);
        self.binary("add nuw", &register, constant)
    }

    fn pointer(&mut self, op: Op, hook: &str) -> String {
        let spaces = [("Scratch", 5), ("Lds", 3), ("Flat", 0)];
        let space = spaces.iter().find(|(prefix, _)| hook.starts_with(prefix)).map_or(1, |entry| entry.1);
        let (space, per_lane) = if op == Op::ScalarLoad { (4, false) } else { (space, self.random.bool()) };
        let mut address = if matches!(space, 3 | 5) { self.offset() } else { self.load(Type::I64, per_lane) };
        if address.ty == Type::I64 && self.random.bool() {
            let per_lane = op != Op::ScalarLoad && self.random.bool();
            let word = self.load(Type::I32, per_lane);
            let aligned = self.binary("shl", &word, 4);
            let offset = self.cast("zext", &aligned, Type::I64);
            address = self.binary("add", &address, offset.name);
        }
        let constant = OFFSETS[self.random.usize(..OFFSETS.len())];
        let address = self.binary("add", &address, constant);
        let pointer = self.emit(Type::I64, format!("inttoptr {address} to ptr addrspace({space})"));
        format!("ptr addrspace({space}) {}", pointer.name)
    }

    pub fn access(&mut self, index: usize, op: Op) -> Option<Value> {
        let (ty, operands) = (self.type_of(index), &self.rule.parts[index].operands);
        if op == Op::Fence {
            return Some(self.emit(ty, "fence seq_cst".into()));
        }
        let value = if op.name().contains("buffer") {
            self.buffer_access(op, ty, operands)?
        } else {
            let (&address, data) = operands.split_last()?;
            let PartKind::Hook(hook) = self.rule.parts[address].kind else { return None };
            let data: Vec<_> = data.iter().map(|&part| self.part(part)).collect::<Option<_>>()?;
            let pointer = self.pointer(op, self.records.record(hook).name());
            self.pointer_access(op, narrow_type(op).filter(|_| ty != Type::VOID).unwrap_or(ty), &data, &pointer)
        };
        let how = if op.name().ends_with("_i8") || op.name().ends_with("_i16") { "sext" } else { "zext" };
        Some(if value.ty.is_int() && value.ty.total_bits() < 32 { self.cast(how, &value, ty) } else { value })
    }

    fn pointer_access(&mut self, op: Op, ty: Type, data: &[Value], pointer: &str) -> Value {
        let text = match (op.name().strip_prefix("atomic_"), data) {
            (Some(_), [new, expected]) => {
                let both = self.emit(ty, format!("cmpxchg {pointer}, {expected}, {new} monotonic monotonic")).name;
                format!("extractvalue {{ {ty}, i1 }} {both}, 0")
            }
            (Some(kind), [value]) => {
                let spellings =
                    [("swap", "xchg"), ("smin", "min"), ("smax", "max"), ("inc", "uinc_wrap"), ("dec", "udec_wrap")];
                let kind = spellings.iter().find(|entry| entry.0 == kind).map_or(kind, |entry| entry.1);
                format!("atomicrmw {kind} {pointer}, {value} monotonic, !amdgpu.no.remote.memory !{{}}")
            }
            (_, [value]) => format!(
                "store volatile {}, {pointer}, align 16",
                self.cast("trunc", value, narrow_type(op).unwrap_or(value.ty))
            ),
            _ => format!(
                "load {}{}, {pointer}, align 64",
                if op == Op::ScalarLoad { "" } else { "volatile " },
                spell(ty)
            ),
        };
        self.emit(ty, text)
    }

    /// The operands are the data, the descriptor, the index, the two offsets, the policy and the swizzling; then the
    /// format, and the number of 16-bit components.
    fn buffer_access(&mut self, op: Op, ty: Type, operands: &[usize]) -> Option<Value> {
        let name = op.name();
        let (descriptor, offset, zero) = (self.load(Type::V4I32, false), self.offset(), self.constant(Type::I32, 0));
        if op == Op::SbufferLoad {
            return Some(self.call(ty, "", "llvm.amdgcn.s.buffer.load", &[ty], &[descriptor, offset, zero]));
        }
        let (typed, halves, formatted) = (name.starts_with('t'), name.ends_with("_d16"), name.ends_with("_format"));
        let (data, place) = operands.split_at(operands.len() - 6 - usize::from(typed) - usize::from(halves));
        let whole = data.first().map_or(ty, |&part| self.type_of(part));
        let moved = match self.rule.parts[*place.last()?].kind {
            PartKind::Integer(components) if halves => Type::F16.with_lanes(components as u32),
            _ if typed || formatted => Type::F32.with_lanes(whole.dwords()),
            _ => narrow_type(op).unwrap_or(whole),
        };
        let indexed = self.has(place[1], "present");
        let mut arguments: Vec<_> = data.iter().map(|_| self.load(moved, true)).chain([descriptor]).collect();
        arguments.extend(indexed.then(|| self.load(Type::I32, true)));
        arguments.extend(
            [offset, zero.clone()].into_iter().chain(typed.then(|| self.constant(Type::I32, 22))).chain([zero]),
        );
        let words = name.split('_').take(if name.contains("atomic") { 3 } else { 2 });
        let words: Vec<_> = words.chain((!typed && (halves || formatted)).then_some("format")).collect();
        let name = format!("llvm.amdgcn.{}.{}", if indexed { "struct" } else { "raw" }, words.join("."));
        Some(self.call(if ty == Type::VOID { ty } else { moved }, "", &name, &[moved], &arguments))
    }
}

//! Compares what an example's code has left in memory with what its IR says.

use std::fmt::Write;

use super::launch::{Contents, Run, number, put};
use super::memory::ExampleAccess;
use super::{Example, Stored};
use crate::ops::{FloatMode, Op, Type, evaluate, float_to_f64};
use crate::patterns::prove::formula::{Role, ones};
use crate::patterns::prove::{Agreement, Claim, show};
use crate::target::{Action, AtomicKind, Element};

/// Whether there was anything to compare. The error shows the difference.
pub type Comparison = Result<bool, String>;

/// What `atomicrmw` and `cmpxchg` leave in memory, as LLVM's reference defines them.
fn updated(kind: AtomicKind, ty: Type, old: u128, data: &[u128]) -> Option<u128> {
    let operand = data[0];
    let op = match kind {
        AtomicKind::Swap => return Some(operand),
        AtomicKind::CompareSwap | AtomicKind::CompareStore => return Some(if old == data[1] { operand } else { old }),
        AtomicKind::Inc => return Some(if old < operand { old + 1 } else { 0 }),
        AtomicKind::Dec => return Some(if (1..=operand).contains(&old) { old - 1 } else { operand }),
        AtomicKind::SubIfAbove => return Some(if old < operand { old } else { old - operand }),
        AtomicKind::SubSaturating => Op::Usubsat,
        AtomicKind::PackedFadd => {
            return evaluate(Op::Fadd, Type::V2F16, &[Type::V2F16; 2], &[old, operand], FloatMode::IEEE);
        }
        AtomicKind::PackedBfloatAdd => {
            let half = |shift: u32| {
                let [old, operand] = [old, operand].map(|word| Element::Bf16.value((word >> shift) as u16 as u32));
                u128::from(Element::Bf16.nearest(old + operand)) << shift
            };
            return Some(half(0) | half(16));
        }
        AtomicKind::Add => Op::Add,
        AtomicKind::Sub => Op::Sub,
        AtomicKind::And => Op::And,
        AtomicKind::Or => Op::Or,
        AtomicKind::Xor => Op::Xor,
        AtomicKind::Smin => Op::Smin,
        AtomicKind::Smax => Op::Smax,
        AtomicKind::Umin => Op::Umin,
        AtomicKind::Umax => Op::Umax,
        AtomicKind::Fadd => Op::Fadd,
        AtomicKind::Fmin => Op::Minnum,
        AtomicKind::Fmax => Op::Maxnum,
    };
    let ty = if matches!(op, Op::Fadd | Op::Minnum | Op::Maxnum) { Type::float(ty.bits()) } else { ty };
    evaluate(op, ty, &[ty, ty], &[old, operand], FloatMode::IEEE)
}

fn convert(op: Op, from: Type, to: Type, bits: u128) -> Option<u128> {
    evaluate(op, to, &[from], &[bits], FloatMode::IEEE)
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// Shows the first bytes in which two buffers differ.
fn compare_bytes(what: &str, expected: &[u8], found: &[u8]) -> Result<(), String> {
    let Some(first) = expected.iter().zip(found).position(|(expected, found)| expected != found) else { return Ok(()) };
    let [expected, found] = [expected, found].map(|bytes| hexadecimal(&bytes[first..bytes.len().min(first + 8)]));
    Err(format!("{what} differs from byte {first} on\nthe IR gives   {expected}\nthe code gives {found}"))
}

impl Example {
    /// The slots of a lane, a line each.
    pub(super) fn describe(&self, inputs: &[u128]) -> String {
        let mut text = String::new();
        for (input, &bits) in self.formula.inputs.iter().zip(inputs) {
            let _ = writeln!(text, "{} = {}", input.name, show(input.value.ty, bits));
        }
        text
    }

    pub(super) fn compare(&self, claim: &Claim, mode: FloatMode, run: &Run, after: &Contents) -> Comparison {
        let mut loaded = None;
        if let Some(access) = &self.access {
            let Some(expected) = self.after_access(access, mode, run) else { return Ok(false) };
            let compared = compare_bytes("memory", &expected.memory, &after.memory).and_then(|()| {
                let skipped = if access.is_root { 0 } else { super::WINDOW };
                compare_bytes("the lane's record", &expected.records[0][skipped..], &after.records[0][skipped..])
            });
            compared.map_err(|difference| self.describe(&run.inputs[0]) + &difference)?;
            if access.is_root {
                return Ok(true);
            }
            loaded = Some(number(run.before.clone().at(access)) & ones(access.moved.total_bits()));
        }
        let mut compared = false;
        for (inputs, record) in run.inputs.iter().zip(&after.records) {
            compared |= self.compare_lane(claim, mode, inputs, loaded, record)?;
        }
        Ok(compared)
    }

    /// The memory that the access should leave, with its result if it is the root.
    fn after_access(&self, access: &ExampleAccess, mode: FloatMode, run: &Run) -> Option<Contents> {
        let (mut contents, transfer, moved) = (run.before.clone(), access.transfer, access.moved);
        let data: Vec<_> = access.data.iter().map(|&it| self.value(it, &run.inputs[0], mode)).collect::<Option<_>>()?;
        let in_memory = if transfer.halves { Type::F32.with_lanes(moved.lanes()) } else { moved };
        let old_bytes = contents.at(access).get(..in_memory.bytes() as usize)?.to_vec();
        let old = number(&old_bytes);
        let new = match transfer.action {
            Action::Load => old,
            Action::Store if transfer.halves => convert(Op::Fpext, moved, in_memory, data[0])?,
            Action::Store | Action::LoadIntoLds => data[0],
            Action::Atomic { kind, .. } => updated(kind, moved, old, &data)?,
        };
        put(contents.at(access), in_memory, new);
        let record = &mut contents.records[0];
        match self.stored {
            Stored::Result(ty) if transfer.halves => put(record, ty, convert(Op::Fptrunc, in_memory, moved, old)?),
            Stored::Result(ty) if transfer.signed => put(record, ty, convert(Op::Sext, moved, ty, old)?),
            Stored::Result(_) => record[..old_bytes.len()].copy_from_slice(&old_bytes),
            _ => {}
        }
        Some(contents)
    }

    fn result(&self, mode: FloatMode, inputs: &[u128], record: &[u8]) -> Option<u128> {
        match self.stored {
            Stored::Nothing => None,
            Stored::Result(ty) => Some(number(record) & ones(ty.total_bits())),
            Stored::Condition(other) => Some(number(record) ^ self.value(other, inputs, mode)?),
            Stored::Edge => Some(number(record)),
        }
    }

    fn compare_lane(
        &self,
        claim: &Claim,
        mode: FloatMode,
        slots: &[u128],
        loaded: Option<u128>,
        record: &[u8],
    ) -> Comparison {
        let Some(found) = self.result(mode, slots, record) else { return Ok(false) };
        let mut values = Vec::new();
        self.formula.evaluate(slots, mode, &mut values);
        let unknown = |role: &Role, ty: Type| if *role == Role::Knowledge { ones(ty.total_bits()) } else { 0 };
        let mut inputs: Vec<_> = claim.formula.inputs.iter().map(|it| unknown(&it.role, it.value.ty)).collect();
        let wholes = claim.parts.iter().copied().zip(self.values.iter().copied()).chain([(claim.lane, self.lane)]);
        let wholes = wholes.filter_map(|(part, own)| part.zip(own));
        let lanes = wholes.clone().flat_map(|(part, own)| {
            claim.formula.listed(part).iter().copied().zip(self.formula.listed(own).iter().copied())
        });
        let parts = wholes.chain(lanes).map(|(part, own)| (Some(part), values[own.node]));
        for (part, bits) in parts.chain([(claim.loaded, loaded)]) {
            if let Some((input, bits)) = part.and_then(|part| claim.formula.input_under(part)).zip(bits) {
                inputs[input] = bits;
            }
        }
        claim.formula.evaluate(&inputs, mode, &mut values);
        match (claim.compare(&inputs, mode, &values, Some(found)), values[claim.left[0].node]) {
            (Agreement::Differs, Some(expected)) => {
                let [expected, found] = [expected, found].map(|bits| show(claim.right.ty, bits));
                Err(format!("{}the IR gives   {expected}\nthe code gives {found}", self.describe(slots)))
            }
            (agreement, _) => Ok(agreement == Agreement::Agrees),
        }
    }

    /// Compares the results of two codes for the example. One NaN may stand for another.
    pub(super) fn compare_codes(
        &self,
        mode: FloatMode,
        run: &Run,
        expected: &Contents,
        found: &Contents,
    ) -> Comparison {
        let ty = if let Stored::Result(ty) = self.stored { ty } else { Type::I1 };
        let is_nan = |bits: u128| ty.is_float() && !ty.is_vector() && float_to_f64(ty, bits as u64).is_nan();
        for (lane, inputs) in run.inputs.iter().enumerate() {
            let results = [expected, found].map(|contents| self.result(mode, inputs, &contents.records[lane]));
            let [Some(expected), Some(found)] = results else { return Ok(false) };
            if expected != found && !(is_nan(expected) && is_nan(found)) {
                let (slots, expected, found) = (self.describe(inputs), show(ty, expected), show(ty, found));
                return Err(format!("{slots}without the rule, lane {lane} gets {expected}\nwith it, {found}"));
            }
        }
        Ok(true)
    }
}

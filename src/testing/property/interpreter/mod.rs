//! Runs a kernel's IR, one work-item at a time, on the evaluator of generic operations.
//!
//! It is strict: whatever would leave the result open, such as poison in a store or a branch, an access out of bounds
//! or a race, is an error. It also runs what `prepare` leaves, as each lane sees it.

mod lanes;
mod memory;
mod values;
mod waves;

use smallvec::{SmallVec, smallvec};

use crate::forms::ir::{AtomicOp, BlockId, Body, Function, IntrinsicId, Module, Op, ValueId};
use lanes::Crossing;
pub use lanes::WaveShape;
pub use memory::Memory;
use memory::{Accessor, Sharing};
use values::{Lanes, scalar};

const MAX_DEPTH: u32 = 16;
const MAX_STEPS: usize = 200_000;

/// Why a run has no defined result.
pub type Undefined = &'static str;

/// What a run depends on, besides its arguments.
#[derive(Clone, Copy)]
pub struct Rules {
    pub shape: WaveShape,
    /// The body is one that `prepare` has left.
    pub is_prepared: bool,
    /// The bits that `freeze` makes of poison.
    pub frozen: u128,
}

/// A call in progress.
struct Frame<'a> {
    body: &'a Body,
    values: Vec<Lanes>,
    block: BlockId,
    position: usize,
    steps: usize,
    /// It has waited for the other lanes at the terminator that is next.
    has_waited: bool,
}

enum Pause {
    Barrier(ValueId),
    Crossing(Crossing, ValueId),
    /// Before a branch that may lead backward.
    EndOfTrip,
    /// It has returned, or been killed.
    Returned(Lanes),
}

pub struct Interpreter<'a> {
    module: &'a Module,
    memory: &'a mut Memory,
    globals: Vec<u128>,
    /// For each intrinsic of the module.
    crossings: Vec<Option<Crossing>>,
    rules: Rules,
    item: u32,
    /// How many calls are under way.
    depth: u32,
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module, memory: &'a mut Memory, rules: Rules) -> Self {
        let globals = module
            .globals
            .iter()
            .map(|global| memory.add_undefined(module.types.size(global.ty), Sharing::Shared))
            .collect();
        let crossings = module.intrinsics.iter().map(|it| it.stems().find_map(Crossing::from_stem)).collect();
        Self { module, memory, globals, crossings, rules, item: 0, depth: 0 }
    }

    fn frame(body: &'a Body, arguments: impl Iterator<Item = Lanes>) -> Frame<'a> {
        let mut values: Vec<_> = arguments.collect();
        values.resize(body.values.len(), Lanes::new());
        Frame { body, values, block: BlockId::ENTRY, position: 0, steps: 0, has_waited: false }
    }

    fn value(&self, frame: &Frame, id: ValueId) -> Result<Lanes, Undefined> {
        match frame.body[id].op {
            _ if !frame.body[id].is_constant() => Ok(frame.values[id.index()].clone()),
            Op::Global(global) => Ok(smallvec![Some(self.globals[global.index()])]),
            Op::Function(function) => Ok(smallvec![Some(function.0.into())]),
            _ => values::compute(self.module, frame.body, id, &self.operands(frame, id)?),
        }
    }

    fn operands(&self, frame: &Frame, id: ValueId) -> Result<SmallVec<[Lanes; 3]>, Undefined> {
        frame.body.operands(id).iter().map(|&operand| self.value(frame, operand)).collect()
    }

    fn resume(&mut self, frame: &mut Frame<'a>, waits_for_trips: bool) -> Result<Pause, Undefined> {
        loop {
            frame.steps += 1;
            if frame.steps > MAX_STEPS {
                return Err("the step limit is reached");
            }
            let id = frame.body[frame.block].instructions[frame.position];
            let ends_trip =
                || frame.body[id].op.is_terminator() && frame.body.targets(id).iter().any(|&to| to <= frame.block);
            frame.has_waited = !frame.has_waited && waits_for_trips && ends_trip();
            if frame.has_waited {
                return Ok(Pause::EndOfTrip);
            }
            frame.position += 1;
            let operands = self.operands(frame, id)?;
            match frame.body[id].op {
                Op::Return => return Ok(Pause::Returned(operands.into_iter().next().unwrap_or_default())),
                Op::Intrinsic(callee) if self.module[callee].name == "llvm.amdgcn.s.barrier" => {
                    return Ok(Pause::Barrier(id));
                }
                Op::Intrinsic(callee) if let Some(crossing) = self.crossings[callee.index()] => {
                    return Ok(Pause::Crossing(crossing, id));
                }
                Op::Intrinsic(IntrinsicId::KILL) if scalar(&operands[0])? == 0 => {
                    return Ok(Pause::Returned(Lanes::new()));
                }
                op if op.is_terminator() => self.leave_block(frame, id, &operands)?,
                _ => frame.values[id.index()] = self.execute(frame.body, id, &operands)?,
            }
        }
    }

    /// A mask is 1 if the lane is in it. That of an `If` or `Else` says whether the lane entered the region.
    fn leave_block(&self, frame: &mut Frame, id: ValueId, operands: &[Lanes]) -> Result<(), Undefined> {
        let slot = match frame.body[id].op {
            Op::Jump => 0,
            Op::Branch | Op::If => usize::from(scalar(&operands[0])? == 0),
            Op::Else | Op::Loop => scalar(&operands[0])? as usize,
            Op::Switch => scalar(&operands[0])
                .map(|_| (1..operands.len()).find(|&case| operands[case] == operands[0]).unwrap_or(0))?,
            _ => return Err("`unreachable` is reached"),
        };
        frame.values[id.index()] = smallvec![Some((slot == 0).into())];
        let (body, target) = (frame.body, frame.body.targets(id)[slot]);
        let mut arriving = Vec::new();
        for &phi in body[target].instructions.iter().take_while(|&&id| body[id].op == Op::Phi) {
            let way = body
                .targets(phi)
                .iter()
                .position(|&source| source == frame.block)
                .expect("a phi names each predecessor");
            arriving.push((phi, self.value(frame, body.operands(phi)[way])?));
        }
        (frame.block, frame.position) = (target, arriving.len());
        for (phi, value) in arriving {
            frame.values[phi.index()] = value;
        }
        Ok(())
    }

    fn execute(&mut self, body: &Body, id: ValueId, operands: &[Lanes]) -> Result<Lanes, Undefined> {
        let (value, who) = (&body[id], Accessor::Item(self.item));
        let type_of = |position: usize| body[body.operands(id)[position]].ty;
        match value.op {
            Op::Alloca { size, .. } => {
                return Ok(smallvec![Some(self.memory.add_undefined(size.into(), Sharing::Private))]);
            }
            Op::Load(access) => {
                let loaded = self.memory.load(who, scalar(&operands[0])?, access.align, value.ty)?;
                let significant = value.ty.element_bits() - u32::from(value.leading_zeros);
                let is_in_range = |bits: &u128| bits.unbounded_shr(significant) == 0;
                return Ok(loaded.into_iter().map(|bits| bits.filter(is_in_range)).collect());
            }
            Op::Store(access) => {
                self.memory.store(who, scalar(&operands[1])?, access.align, type_of(0), &operands[0])?
            }
            Op::MemCopy { destination, source, may_overlap } => {
                let [to, from, length] = [scalar(&operands[0])?, scalar(&operands[1])?, scalar(&operands[2])?];
                if !may_overlap && to.abs_diff(from) < length {
                    return Err("the two sides of a memcpy overlap");
                }
                let bytes = self.memory.read(who, from, source, length)?;
                self.memory.write(who, to, destination, &bytes)?;
            }
            Op::MemSet { destination } => {
                let bytes = vec![Some(scalar(&operands[1])? as u8); scalar(&operands[2])?.min(1 << 20) as usize];
                self.memory.write(who, scalar(&operands[0])?, destination, &bytes)?;
            }
            Op::AtomicRmw(_, access) | Op::CmpXchg(access) => {
                // Sums commute, so all work-items may add to one place if none looks at what it held.
                let mut instructions = body.blocks.iter().flat_map(|block| &block.instructions);
                let is_blind = matches!(value.op, Op::AtomicRmw(AtomicOp::Add, _))
                    && instructions.all(|&user| !body.operands(user).contains(&id));
                let who = if is_blind { Accessor::Adder(self.item) } else { who };
                let (address, ty) = (scalar(&operands[0])?, type_of(1));
                let old = self.memory.load(who, address, access.align, ty)?;
                let (new, result) = values::update(value.op, ty, old[0], &operands[1..]);
                self.memory.store(who, address, access.align, ty, &[new])?;
                return Ok(result);
            }
            Op::Call(callee) => return self.call(&self.module[callee], operands),
            Op::IndirectCall(_) => {
                let callee =
                    self.module.functions.get(scalar(&operands[0])? as usize).ok_or("a call of no function")?;
                return self.call(callee, &operands[1..]);
            }
            // An alloca's memory is never used again anyway.
            Op::Intrinsic(IntrinsicId::STACK_SAVE) => return Ok(smallvec![Some(0)]),
            Op::Intrinsic(IntrinsicId::STACK_RESTORE) => {}
            Op::Freeze if value.ty.is_int() => {
                let frozen = self.rules.frozen >> (128 - value.ty.element_bits());
                return Ok(operands[0].iter().map(|bits| bits.or(Some(frozen))).collect());
            }
            Op::Intrinsic(IntrinsicId::KILL) => {}
            Op::Intrinsic(callee) => return self.call_intrinsic(&self.module[callee].name, body, id, operands),
            Op::Fence(..) | Op::Lifetime { .. } | Op::EndCf => {}
            _ => return values::compute(self.module, body, id, operands),
        }
        Ok(Lanes::new())
    }

    fn call(&mut self, callee: &'a Function, arguments: &[Lanes]) -> Result<Lanes, Undefined> {
        let mut frame = Self::frame(callee.body.as_ref().ok_or("a call of a declaration")?, arguments.iter().cloned());
        if self.depth == MAX_DEPTH {
            return Err("the calls are too deep");
        }
        self.depth += 1;
        let pause = self.resume(&mut frame, false);
        self.depth -= 1;
        match pause? {
            Pause::Returned(result) => Ok(result),
            _ => Err("a callee waits for other work-items"),
        }
    }

    fn call_intrinsic(&mut self, name: &str, body: &Body, id: ValueId, operands: &[Lanes]) -> Result<Lanes, Undefined> {
        let (who, name) = (Accessor::Item(self.item), name.strip_prefix("llvm.amdgcn.").unwrap_or_default());
        if name == "workitem.id.x" {
            Ok(smallvec![Some(self.item.into())])
        } else if let Some(half) = ["mbcnt.lo", "mbcnt.hi"].iter().position(|&known| known == name) {
            let below = (1u64 << (self.item as usize % self.rules.shape.size)) - 1;
            let count = (scalar(&operands[0])? as u32 & (below >> (32 * half)) as u32).count_ones();
            Ok(smallvec![Some(count.wrapping_add(scalar(&operands[1])? as u32).into())])
        } else if name == "is.private" {
            Ok(smallvec![Some(self.memory.is_private(scalar(&operands[0])?).into())])
        } else if name.starts_with("s.buffer.load") {
            self.memory.load_buffer(who, &operands[0], scalar(&operands[1])?, body[id].ty)
        } else if name.starts_with("raw.buffer.load") {
            self.memory.load_buffer(who, &operands[0], scalar(&operands[1])? + scalar(&operands[2])?, body[id].ty)
        } else if name.starts_with("raw.buffer.store") {
            let (offset, ty) = (scalar(&operands[2])? + scalar(&operands[3])?, body[body.operands(id)[0]].ty);
            self.memory.store_buffer(who, &operands[1], offset, ty, &operands[0]).map(|()| Lanes::new())
        } else {
            values::compute(self.module, body, id, operands)
        }
    }
}

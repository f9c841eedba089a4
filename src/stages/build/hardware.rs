//! The intrinsics that read the wave's inputs and registers or work across lanes, where more is to do than to name
//! one generic operation.

use smallvec::smallvec;

use super::assembly::named_registers;
use super::intrinsics::Call;
use super::values::Nodes;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::intrinsics::Hardware;
use crate::forms::ir::{self, AddressSpace};
use crate::ops::{Op, Type};
use crate::target::{Constraint, Feature, InlineAsm, Os, Physical};

/// The numbers by which the HSA trap handler knows why it was entered.
const TRAP: u32 = 2;
const DEBUG_TRAP: u32 = 3;

/// What the trap handler would have done: it sends an interrupt with the queue's doorbell and the bit for an abort, and
/// halts for good.
const ABORT_QUEUE: &str = "s_waitcnt lgkmcnt(0)
\ts_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)
\ts_waitcnt lgkmcnt(0)
\ts_and_b32 s0, s0, 0x3ff
\ts_or_b32 m0, s0, 0x400
\ts_sendmsg sendmsg(MSG_INTERRUPT)
\ts_sethalt 5
\ts_branch -2";

/// LLVM numbers its integer predicates from here.
const FIRST_INT_PREDICATE: u64 = 32;

/// The sizes of a workgroup begin here among the dwords that describe the grid.
const LOCAL_SIZES: u32 = 6;

impl Translator<'_> {
    /// `None` if the arguments do not fit.
    pub(super) fn hardware(&mut self, hardware: Hardware, call: &Call) -> Result<Option<Nodes>> {
        let ty = call.results.first().copied().unwrap_or(Type::VOID);
        let node = match (hardware, &call.arguments[..]) {
            (Hardware::Input(input), []) => Some(self.input(input, &|| call.what())?),
            (Hardware::GridWord(index), []) => {
                let word = self.grid_word(index, &|| call.what())?;
                Some(self.assume_leading_zeros(word, if index >= LOCAL_SIZES { 16 } else { 0 }))
            }
            (Hardware::PerDword { op, data, scalars }, arguments) => {
                self.per_dword(op, data, scalars, arguments, call)?
            }
            (Hardware::MoveDpp, &[source, ..]) => {
                // A lane that the masks leave out keeps its own source, as with llc.
                let arguments: Nodes = [source].into_iter().chain(call.arguments.clone()).collect();
                self.per_dword(Op::UpdateDpp, &[0, 1], &[], &arguments, call)?
            }
            (Hardware::MoveInEights, &[source, choices]) => self.move_in_eights(source, choices, call)?,
            (Hardware::WaveReduction(op), &[value, _]) => self.wave_reduction(op, value, call)?,
            // Nothing tells where a caller keeps its own.
            (Hardware::ReturnAddress, &[depth])
                if self.interface.convention.is_entry() || self.nodes.dag.constant(depth).is_some_and(|it| it > 0) =>
            {
                Some(self.nodes.constant(Type::I64, 0))
            }
            (Hardware::ReturnAddress, [_]) => {
                let halves = [0, 1].map(|half| self.argument_register(Physical::RETURN_ADDRESS.plus(half)));
                Some(self.nodes.tuple(&halves))
            }
            (Hardware::StackSave, []) if ty == Type::I32 => Some(self.save_stack(call.id)),
            (Hardware::StackRestore, &[top]) if self.nodes.ty(top) == Type::I32 => {
                Some(self.restore_stack(call.id, top))
            }
            (Hardware::WithM0(op), &[ref rest @ .., m0]) if self.nodes.ty(m0) == Type::I32 => {
                let operands: Nodes = rest.iter().copied().chain([self.first_lane(m0)]).collect();
                self.checked(op, ty, &operands, call)
            }
            (Hardware::Product(op), _) => self.product(op, call),
            (Hardware::InDwords(op), _) => self.in_dwords(op, call),
            (Hardware::IntoLds, _) => self.global_to_lds(call),
            (Hardware::WaveId, []) => Some(self.wave_id(&call.what())?),
            (Hardware::Ballot, &[condition]) => self.ballot(condition, call),
            (Hardware::CompareInts | Hardware::CompareFloats, &[left, right, predicate]) => {
                let condition = self.numbered_comparison(hardware, [left, right], predicate, call);
                condition.and_then(|condition| self.ballot(condition, call))
            }
            (Hardware::IsIn(space), &[pointer]) if self.nodes.ty(pointer) == Type::I64 => {
                let (high, aperture) = (self.nodes.dword(pointer, 1), self.aperture(space)?);
                Some(self.nodes.compare(Op::Eq, high, aperture))
            }
            (Hardware::CastNonNull, [_]) => Some(self.cast_address_space(call.id, true)?),
            (Hardware::MakeDescriptor, &[base, stride, records, flags]) => {
                let fat = self.body[call.id].ty.address_space().filter(|space| space.is_fat());
                let descriptor = self.make_descriptor([base, stride, records, flags]);
                descriptor.map(|it| fat.map_or(Ok(it), |space| self.fat_pointer(it, space))).transpose()?
            }
            (Hardware::Kill, &[condition]) => self.kill(condition, call),
            (Hardware::Demote, &[condition]) => self.demote(condition, call)?,
            (Hardware::QuadVote, &[condition]) => self.quad_vote(condition, call),
            (Hardware::Counter(counter), _) => self.counter(counter, call)?,
            (Hardware::InitialLanes, _) if self.initial_lanes_call == Some(call.id) => return Ok(Some(Nodes::new())),
            (Hardware::InitialLanes, _) => {
                return Err(refusal(format!("{} is called once, in the entry block", call.what())));
            }
            (Hardware::LdsSize, []) => Some(self.static_lds_size(&call.what())?),
            (Hardware::WaveSize, []) => Some(self.nodes.word(self.target.wave_size())),
            (Hardware::ReadRegister, []) => self.read_register(ty, call)?,
            (Hardware::Trap, _) => Some(self.trap()?),
            (Hardware::DebugTrap, _) if self.has_trap_handler() => Some(self.enter_handler(DEBUG_TRAP)),
            (Hardware::DebugTrap | Hardware::Nothing, _) => return Ok(Some(Nodes::new())),
            _ => None,
        };
        Ok(node.map(|node| smallvec![node]))
    }

    fn has_trap_handler(&self) -> bool {
        self.target.os == Os::Hsa && !self.target.has(Feature::NoTrapHandler)
    }

    /// Only HSA has a trap handler. One that cannot ask for the queue finds its address in `s[0:1]`.
    pub(super) fn trap(&mut self) -> Result<NodeId> {
        if !self.has_trap_handler() {
            return Ok(self.nodes.op(Op::EndProgram, Type::VOID, &[]));
        }
        if self.target.has(Feature::TrapIgnoredBug) {
            return Ok(self.last_words(&format!("s_trap {TRAP}\n\t{ABORT_QUEUE}"), &[]));
        }
        if !self.target.entry_state().trap_needs_queue {
            return Ok(self.enter_handler(TRAP));
        }
        let queue = self.queue_address()?;
        let queue = self.as_tuple(queue, Op::Zext)?;
        Ok(self.last_words(&format!("s_waitcnt lgkmcnt(0)\n\ts_mov_b64 s[0:1], $0\n\ts_trap {TRAP}"), &[queue]))
    }

    /// Assembly after which the wave does not go on, so that nothing that its registers held is needed again.
    fn last_words(&mut self, text: &str, scalars: &[NodeId]) -> NodeId {
        let shape = Shape::new(Op::InlineAsm, Type::VOID).with_payload(self.interface.inline_asm.len() as u64);
        let (text, inputs) = (text.into(), vec![Constraint::Scalar; scalars.len()]);
        self.interface.inline_asm.push(InlineAsm { text, outputs: Vec::new(), inputs, clobbers: Vec::new() });
        self.nodes.node(shape, scalars)
    }

    fn enter_handler(&mut self, reason: u32) -> NodeId {
        let reason = self.nodes.word(reason);
        self.nodes.op(Op::Trap, Type::VOID, &[reason])
    }

    pub(super) fn per_dword(
        &mut self,
        op: Op,
        data: &[usize],
        scalars: &[usize],
        arguments: &[NodeId],
        call: &Call,
    ) -> Result<Option<NodeId>> {
        let Some(&ty) = call.results.first() else { return Ok(None) };
        let has_type = |position: &usize| arguments.get(*position).map(|&argument| self.nodes.ty(argument));
        let is_word = |position: &usize| data.contains(position) || has_type(position) == Some(Type::I32);
        if !data.iter().all(|position| has_type(position) == Some(ty)) || !scalars.iter().all(is_word) {
            return Ok(None);
        }
        let mut words = Nodes::new();
        for index in 0..ty.dwords() {
            let mut operands = Nodes::from_slice(arguments);
            for &position in data {
                operands[position] =
                    self.as_tuple(arguments[position], Op::Anyext).map(|tuple| self.nodes.dword(tuple, index))?;
            }
            scalars.iter().for_each(|&position| operands[position] = self.first_lane(operands[position]));
            let Some(word) = self.checked(op, Type::I32, &operands, call) else { return Ok(None) };
            words.push(word);
        }
        self.join_bits(&words, ty).map(Some)
    }

    fn ballot(&mut self, condition: NodeId, call: &Call) -> Option<NodeId> {
        let ty = *call.results.first().filter(|&&ty| ty == Type::I32 || ty == Type::I64)?;
        let mask = self.checked(Op::Ballot, self.mask_type(), &[condition], call)?;
        Some(self.nodes.resize(mask, ty, Op::Zext))
    }

    fn numbered_comparison(
        &mut self,
        kind: Hardware,
        operands: [NodeId; 2],
        predicate: NodeId,
        call: &Call,
    ) -> Option<NodeId> {
        let number = self.nodes.dag.constant(predicate)?;
        let comparison = match kind {
            Hardware::CompareInts => {
                number.checked_sub(FIRST_INT_PREDICATE).and_then(ir::IntPredicate::from_number).map(ir::Op::ICmp)
            }
            _ => ir::FloatPredicate::from_number(number).map(ir::Op::FCmp),
        };
        // LLVM leaves the result open where the number names no predicate.
        let Some(comparison) = comparison else { return Some(self.nodes.truth(false)) };
        match comparison.generic() {
            Some(op) => self.checked(op, Type::I1, &operands, call),
            None => Some(self.nodes.truth(number != 0)),
        }
    }

    /// The stride takes the place of the top 16 bits of the base address.
    fn make_descriptor(&mut self, arguments @ [base, stride, records, flags]: [NodeId; 4]) -> Option<NodeId> {
        let [Type::I64, Type::I16, Type::I32 | Type::I64, Type::I32] = arguments.map(|node| self.nodes.ty(node)) else {
            return None;
        };
        let (low, high) = (self.nodes.dword(base, 0), self.nodes.dword(base, 1));
        let stride = self.nodes.op(Op::Zext, Type::I32, &[stride]);
        let (high, stride) =
            (self.nodes.binary_with(Op::And, high, 0xffff), self.nodes.binary_with(Op::Shl, stride, 16));
        let words = [low, self.nodes.binary(Op::Or, high, stride), self.nodes.dword(records, 0), flags];
        let descriptor = self.nodes.tuple(&words);
        Some(self.nodes.bitcast(descriptor, Type::int(AddressSpace::BUFFER_RESOURCE.pointer_bits())))
    }

    fn read_register(&mut self, ty: Type, call: &Call) -> Result<Option<NodeId>> {
        let argument = self.body.operands(call.id).first().map(|&argument| self.body[argument].op);
        let Some(ir::Op::MetadataString(index)) = argument else { return Ok(None) };
        let name = &self.module.strings[index as usize];
        let is_readable = |&(register, _): &(Physical, u16)| match register.0 & !1 {
            pair if pair == Physical::FLAT_SCRATCH.0 => self.target.scratch().flat.exists(),
            pair => pair == Physical::EXEC.0 || register == Physical::M0,
        };
        let Some((register, dwords)) = named_registers(name).filter(is_readable) else {
            let error =
                refusal(format!("{} cannot read `{}` on {}", call.what(), name.escape_debug(), self.target.gpu.name));
            return Err(
                error.with_help("it reads m0, exec and, from gfx700, flat_scratch, whole or as `_lo` and `_hi`")
            );
        };
        let shape = Shape::new(Op::ReadRegister, Type::tuple(dwords.into())).with_payload(register.0.into());
        Ok((shape.ty == ty).then(|| self.nodes.node(shape, &[])))
    }
}

//! Finds flat pointers that all come from casts out of one address space, and accesses memory through that space.
//!
//! A kernel's flat arguments are global, as the host can name nothing else. Each pointer whose space is found gets a
//! twin in that space, beside it. The accesses use the twins, and the flat pointers go unless something else needs them.

use crate::diagnostic::{Location, Result};
use crate::forms::ir::{AddressSpace, BlockId, CallingConvention, CastOp, Flags, Flow, Op, Type, ValueId};
use crate::stages::prepare::Context;
use crate::stages::prepare::cursor::{Cursor, Rewritten, rewrite_all};

pub const FLAT: Type = Type::pointer(AddressSpace::FLAT);

/// The spaces of phis are guessed and then corrected. After this many sweeps all pointers stay flat.
const MAX_SWEEPS: usize = 16;

struct Spaces {
    /// `None` where no value has reached a pointer yet.
    found: Vec<Option<AddressSpace>>,
    twins: Vec<Option<ValueId>>,
}

/// The blocks must be in reverse postorder.
pub fn run(flow: &mut Flow, context: &Context) -> Result<()> {
    let count = flow.body.values.len();
    let mut spaces = Spaces { found: vec![None; count], twins: vec![None; count] };
    let is_kernel = context.function.convention == CallingConvention::Kernel;
    let parameters: Vec<_> =
        (0..context.function.parameters.len()).map(ValueId::new).filter(|&id| flow[id].ty == FLAT).collect();
    for id in &parameters {
        spaces.found[id.index()] = Some(if is_kernel { AddressSpace::GLOBAL } else { AddressSpace::FLAT });
    }
    if !(0..MAX_SWEEPS).any(|_| spaces.sweep(flow)) {
        return Ok(());
    }
    let mut casts = Vec::new();
    for &id in parameters.iter().filter(|_| is_kernel) {
        let cast =
            flow.body.add(Op::Cast(CastOp::AddrSpaceCast), Type::pointer(AddressSpace::GLOBAL), &[id], Location::NONE);
        spaces.twins[id.index()] = Some(cast);
        casts.push(cast);
    }
    let twinned = spaces.twin_phis(flow);
    rewrite_all(flow, |cursor, id| Ok(spaces.rewrite(cursor, id)))?;
    let incoming = flow.incoming();
    for (block, position, space) in twinned {
        for &edge in &incoming[block] {
            let twin = spaces.twin(flow, flow[edge].arguments[position], space);
            flow[edge].arguments.push(twin);
        }
    }
    flow[BlockId::ENTRY].instructions.splice(..0, casts);
    Ok(())
}

fn meet(first: Option<AddressSpace>, second: Option<AddressSpace>) -> Option<AddressSpace> {
    match (first, second) {
        (Some(first), Some(second)) if first != second => Some(AddressSpace::FLAT),
        _ => first.or(second),
    }
}

impl Spaces {
    fn of(&self, flow: &Flow, pointer: ValueId) -> Option<AddressSpace> {
        if flow[pointer].is_constant() { self.derive(flow, pointer) } else { self.found[pointer.index()] }
    }

    /// The space of a flat pointer, if it is a narrower one.
    fn narrow(&self, flow: &Flow, pointer: ValueId) -> Option<AddressSpace> {
        (flow[pointer].ty == FLAT).then(|| self.of(flow, pointer))?.filter(|&space| space != AddressSpace::FLAT)
    }

    fn derive(&self, flow: &Flow, id: ValueId) -> Option<AddressSpace> {
        const NARROW: [AddressSpace; 4] =
            [AddressSpace::GLOBAL, AddressSpace::LOCAL, AddressSpace::CONSTANT, AddressSpace::PRIVATE];
        let operands = flow.body.operands(id);
        match flow[id].op {
            Op::Undef => None,
            Op::Cast(CastOp::AddrSpaceCast) => {
                flow[operands[0]].ty.address_space().filter(|space| NARROW.contains(space)).or(Some(AddressSpace::FLAT))
            }
            Op::GetElementPtr { .. } | Op::Cast(CastOp::BitCast) if flow[operands[0]].ty == FLAT => {
                self.of(flow, operands[0])
            }
            Op::Select => meet(self.of(flow, operands[1]), self.of(flow, operands[2])),
            _ => Some(AddressSpace::FLAT),
        }
    }

    /// Returns whether the spaces are settled.
    fn sweep(&mut self, flow: &Flow) -> bool {
        let mut is_settled = true;
        for block in flow.block_ids() {
            for &id in flow[block].instructions.iter().filter(|&&id| flow[id].ty == FLAT) {
                self.found[id.index()] = self.derive(flow, id);
            }
            for edge in &flow[block].edges {
                let pairs = edge.arguments.iter().zip(&flow[edge.target].parameters);
                for (&argument, &phi) in pairs.filter(|&(_, &phi)| flow[phi].ty == FLAT) {
                    let space = meet(self.found[phi.index()], self.of(flow, argument));
                    is_settled &=
                        std::mem::replace(&mut self.found[phi.index()], space) == space || edge.target > block;
                }
            }
        }
        is_settled
    }

    /// Returns the block, position and space of each phi that gets a twin. The twins have no arguments yet.
    fn twin_phis(&mut self, flow: &mut Flow) -> Vec<(BlockId, usize, AddressSpace)> {
        let mut twinned = Vec::new();
        for block in flow.block_ids() {
            for (position, phi) in flow[block].parameters.clone().into_iter().enumerate() {
                if let Some(space) = self.narrow(flow, phi) {
                    self.twins[phi.index()] = Some(flow.add_parameter(block, Type::pointer(space), flow[phi].location));
                    twinned.push((block, position, space));
                }
            }
        }
        twinned
    }

    fn twin(&self, flow: &mut Flow, pointer: ValueId, space: AddressSpace) -> ValueId {
        let ty = Type::pointer(space);
        match (flow[pointer].op, flow.body.operands(pointer)) {
            _ if self.of(flow, pointer).is_none() => flow.body.undef(ty),
            (Op::Cast(CastOp::AddrSpaceCast), &[original]) => original,
            (Op::Cast(_), &[base]) if flow[pointer].is_constant() => self.twin(flow, base, space),
            (op, &[base, index]) if flow[pointer].is_constant() => {
                let base = self.twin(flow, base, space);
                let twin = flow.body.add_constant(op, ty, &[base, index]);
                flow[twin].flags = flow[pointer].flags;
                twin
            }
            _ => self.twins[pointer.index()].expect("a twin is made before its uses"),
        }
    }

    fn rewrite(&mut self, cursor: &mut Cursor, id: ValueId) -> Rewritten {
        let (op, flags) = (cursor.flow[id].op, cursor.flow[id].flags);
        let address = match op {
            Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Cast(CastOp::AddrSpaceCast) => 0,
            Op::Store(_) => 1,
            _ => {
                if let Some(space) = self.narrow(cursor.flow, id) {
                    self.twins[id.index()] = Some(self.emit_twin(cursor, id, space, flags));
                }
                return Rewritten::Kept;
            }
        };
        let pointer = cursor.flow.body.operands(id)[address];
        let Some(space) = self.narrow(cursor.flow, pointer) else { return Rewritten::Kept };
        let twin = self.twin(cursor.flow, pointer, space);
        match op {
            Op::Cast(_) if cursor.type_of(id) == cursor.type_of(twin) => return Rewritten::Replaced(twin),
            Op::Cast(_) => {}
            _ => cursor.flow.body.operands_mut(id)[address] = twin,
        }
        Rewritten::Kept
    }

    fn emit_twin(&self, cursor: &mut Cursor, id: ValueId, space: AddressSpace, flags: Flags) -> ValueId {
        let mut operands = cursor.flow.body.operands(id).to_vec();
        for operand in &mut operands {
            if cursor.type_of(*operand) == FLAT {
                *operand = self.twin(cursor.flow, *operand, space);
            }
        }
        match cursor.flow[id].op {
            Op::Cast(_) => operands[0],
            op => cursor.emit_with(op, Type::pointer(space), &operands, flags),
        }
    }
}

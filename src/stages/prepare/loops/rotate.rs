//! Moves the test of a loop from its top to its bottom, so that a trip takes one branch.
//!
//! ```text
//! before: jump header(0)                        before: branch 0 < %n, body(0), after
//! header(%i): branch %i < %n, body, after       body(%i): ...
//! body: ...; jump header(%i + 1)                        branch %i + 1 < %n, body(%i + 1), after
//! ```
//!
//! Each way out of the header first gets a block whose parameters stand for the header's values. Nothing beyond the
//! header names those any longer, so the header can be copied.

use hashbrown::HashMap;

use super::copies::Copier;
use super::counted::{Circuit, Nest};
use crate::diagnostic::{Location, Remarks};
use crate::forms::ir::intrinsics::{Freedom, IntrinsicTraits};
use crate::forms::ir::{BlockId, Edge, EdgeId, Flow, Op, ValueId};
use crate::stages::prepare::cursor::Cursor;

pub const NAME: &str = "rotate-loops";
/// The most instructions that are copied.
const LONGEST_HEADER: usize = 16;

struct Rotation {
    circuit: Circuit,
    /// The targets of the header's two edges, and the blocks that are put before them.
    targets: [BlockId; 2],
    gates: [BlockId; 2],
    is_possible: bool,
}

/// Returns whether any loop has changed.
pub fn run(flow: &mut Flow, nest: &Nest, traits: &IntrinsicTraits, remarks: &mut Remarks) -> bool {
    let mut rotations = HashMap::new();
    for (id, circuit) in nest.loops.all().filter_map(|id| Some((id, nest.circuit(flow, id)?))) {
        let (header, leaves) = (&flow[circuit.header], |edge: &Edge| !nest.loops.contains(id, edge.target));
        let [first, second] = &header.edges[..] else { continue };
        if flow[header.terminator].op != Op::Branch
            || leaves(first) == leaves(second)
            || flow[circuit.back.source].edges.iter().any(leaves)
        {
            continue;
        }
        let may_be_copied = |&id: &ValueId| match traits.freedom(&flow.body, id) {
            Freedom::Removable => match flow[id].op {
                Op::Intrinsic(callee) => traits[callee].buffer.is_some_and(|it| !it.takes_derivatives),
                op => matches!(op, Op::Load(_) | Op::Binary(_)),
            },
            freedom => freedom == Freedom::Speculatable,
        };
        if header.instructions.len() > LONGEST_HEADER || !header.instructions.iter().all(may_be_copied) {
            let message =
                || format!("the test stays at the top: it has effects, or over {LONGEST_HEADER} instructions");
            remarks.missed("rotate", flow[header.terminator].location, Location::NONE, message);
            continue;
        }
        let targets = [first.target, second.target];
        rotations.insert(circuit.header, Rotation { circuit, targets, gates: targets, is_possible: true });
    }
    if rotations.is_empty() {
        return false;
    }

    // The way out of a header by which alone a block is reached.
    let side = |rotation: &Rotation, block| {
        rotation
            .targets
            .iter()
            .position(|&it| nest.graph.predecessors(it).len() == 1 && nest.dominators.dominates(it, block))
    };
    let (homes, blocks) = (flow.homes(), flow.block_ids().collect::<Vec<_>>());
    let mut is_header = vec![false; blocks.len()];
    rotations.keys().for_each(|header: &BlockId| is_header[header.index()] = true);
    // The header that a value comes from, if it is read elsewhere.
    let source = |value: ValueId, block| {
        Some(homes[value.index()]).filter(|&home| home != block && is_header.get(home.index()) == Some(&true))
    };
    for &block in &blocks {
        flow.change_uses(block, |_, value| {
            if let Some(rotation) = source(value, block).and_then(|header| rotations.get_mut(&header)) {
                rotation.is_possible &= side(rotation, block).is_some();
            }
            value
        });
    }
    let headers: Vec<_> = nest.loops.all().map(|id| nest.loops.header(id)).collect();
    for &header in &headers {
        let Some(rotation) = rotations.get_mut(&header) else { continue };
        let location = flow[flow[header].terminator].location;
        if rotation.is_possible {
            remarks.taken("rotate", location, || "the loop is tested at its bottom".into());
            rotation.gates = [(); 2].map(|()| flow.add_block(flow[header].location));
        } else {
            remarks.missed("rotate", location, Location::NONE, || {
                "the test stays at the top: its values are used where two exits meet".into()
            });
            rotations.remove(&header);
        }
    }

    let (mut renamed, mut passed) = (HashMap::new(), HashMap::<BlockId, Vec<ValueId>>::new());
    for &block in &blocks {
        flow.change_uses(block, |flow, value| {
            let Some(rotation) = source(value, block).and_then(|header| rotations.get(&header)) else {
                return value;
            };
            let gate = rotation.gates[side(rotation, block).expect("it was possible")];
            let mut through = |flow: &mut Flow, value: ValueId| {
                *renamed.entry((gate, value)).or_insert_with(|| {
                    passed.entry(gate).or_default().push(value);
                    flow.add_parameter(gate, flow[value].ty, flow[value].location)
                })
            };
            // The next value of a counter is computed again, so that it does not become a second counter.
            match super::counted::plus_constant(flow, value)
                .filter(|&(from, _)| flow[rotation.circuit.header].parameters.contains(&from))
            {
                Some((from, _)) => {
                    let operands = [through(flow, from), flow.body.operands(value)[1]];
                    *renamed.entry((gate, value)).or_insert_with(|| {
                        let again = flow.body.add_like(value, &operands);
                        flow[gate].instructions.push(again);
                        again
                    })
                }
                None => through(flow, value),
            }
        });
    }
    for rotation in headers.iter().filter_map(|header| rotations.get(header)) {
        let Circuit { header, entry, .. } = rotation.circuit;
        let location = flow[flow[header].terminator].location;
        for (slot, gate) in (0..).zip(rotation.gates) {
            let edge = EdgeId { source: header, slot };
            let mut onward =
                std::mem::replace(&mut flow[edge], Edge::new(gate, passed.get(&gate).map_or(&[], |it| it)));
            for argument in &mut onward.arguments {
                flow[edge].arguments.push(*argument);
                *argument = flow.add_parameter(gate, flow[*argument].ty, location);
            }
            Cursor::new(flow, gate, location).jump(onward);
        }
        flow[entry].target = Copier::default().copy(flow, &[header]);
    }
    !rotations.is_empty()
}

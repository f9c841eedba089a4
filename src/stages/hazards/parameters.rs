//! Tells each load of an attribute how many vector instructions may be unfinished when it overwrites its register.
//!
//! Those are the ones after the last that used the register. A transcendental instruction finishes out of turn, so
//! with one among them none may be.

use crate::cfg::BlockId;
use crate::forms::mir::{Function, Operand};
use crate::target::hazards::Roles;
use crate::target::{Field, Format};

const NO_WAIT: i32 = 15;

pub fn run(function: &mut Function) {
    let graph = function.graph();
    for block in graph.blocks() {
        for position in 0..function.blocks[block.index()].instructions.len() {
            let load = &function.blocks[block.index()].instructions[position];
            if load.info().format == Format::Parameter {
                let count = unfinished(function, &graph, (block, position), load.dst());
                let load = &mut function.blocks[block.index()].instructions[position];
                if let Some(field) = load.get_mut(Field::WaitVectors) {
                    *field = Operand::Immediate(count);
                }
            }
        }
    }
}

/// The least on any path that leads to the place.
fn unfinished(
    function: &Function,
    graph: &crate::cfg::Graph,
    (block, position): (BlockId, usize),
    register: Operand,
) -> i32 {
    let (mut least, mut work) = (NO_WAIT, vec![(block, position, 0)]);
    let mut visited = hashbrown::HashSet::new();
    'paths: while let Some((block, end, mut count)) = work.pop() {
        for earlier in function.blocks[block.index()].instructions.iter().take(end).rev() {
            let format = earlier.info().format;
            if format.is_vector_alu() && earlier.info().roles.contains(Roles::TRANSCENDENTAL) {
                return 0;
            }
            if format.is_vector_alu() && earlier.operands.iter().any(|operand| operand.overlaps(register)) {
                least = least.min(count);
                continue 'paths;
            }
            count += i32::from(format.is_vector_alu());
            // These start only once all vector instructions before them have finished.
            if count >= NO_WAIT || format.is_vector_memory() || matches!(format, Format::Ds | Format::Export) {
                continue 'paths;
            }
        }
        work.extend(
            graph
                .predecessors(block)
                .iter()
                .filter(|&&from| visited.insert((from, count)))
                .map(|&from| (from, usize::MAX, count)),
        );
    }
    least
}

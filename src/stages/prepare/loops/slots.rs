//! The parameters of a block that switches on where each lane wants to go. A lane needs only the values of its own
//! destination, so values for different destinations share a parameter.

use hashbrown::HashSet;

use crate::forms::ir::{BlockId, Flow, ValueId};

/// How many parameters are tried before a new one is added.
const MAX_TRIES: usize = 64;

pub struct Slots {
    block: BlockId,
    /// The position of a parameter, and a destination that needs it.
    taken: HashSet<(usize, usize)>,
}

impl Slots {
    /// The block's first parameter is the number of the destination.
    pub fn new(block: BlockId) -> Self {
        Self { block, taken: HashSet::new() }
    }

    /// The position of a parameter of the type of `model` that none of the destinations had.
    pub fn take(&mut self, flow: &mut Flow, model: ValueId, destinations: &[usize]) -> usize {
        let (ty, location) = (flow[model].ty, flow[model].location);
        let parameters = &flow[self.block].parameters;
        let fits = |&position: &usize| {
            flow[parameters[position]].ty == ty
                && destinations.iter().all(|&destination| !self.taken.contains(&(position, destination)))
        };
        let count = parameters.len();
        let position = (1..count).rev().take(MAX_TRIES).find(fits).unwrap_or(count);
        if position == count {
            flow.add_parameter(self.block, ty, location);
        }
        self.taken.extend(destinations.iter().map(|&destination| (position, destination)));
        position
    }
}

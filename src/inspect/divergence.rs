//! The chain of values that made a value divergent, from the causes that the uniformity analysis keeps.

use hashbrown::HashMap;
use serde::Serialize;

use crate::diagnostic::Location;
use crate::forms::ir::uniformity::Cause;
use crate::forms::ir::{Op, ValueId};
use crate::stages::prepare::Prepared;

/// How many of a chain's steps are given before its last. Whole chains would make the output quadratic.
const NEAREST_STEPS: usize = 6;
/// How many values are visited to find them. Those that one instruction was expanded into count as one step.
const MOST_VISITS: usize = 64;

/// Why a value in a chain is divergent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The next value is its operand.
    Operand,
    /// Lanes meet here that the next one, a branch, parted.
    Join,
    /// It comes from a loop that lanes leave at different times, because of the next one, a branch.
    AfterLoop,
    /// It depends on the next value through more values than are listed.
    Distant,
    /// It differs between lanes by its nature, as a work-item id or an argument in a VGPR does.
    Source,
    /// It is a branch that is taken to be divergent without proof.
    Assumed,
}

/// A value in the chain from a divergent value to its source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// As in [`Entry::name`](super::Entry::name).
    pub name: String,
    /// Its line in the input.
    pub line: usize,
    /// Its place in [`Explained::entries`](super::Explained::entries).
    pub entry: usize,
    /// Why it is divergent.
    pub reason: Reason,
}

#[derive(Clone, Copy)]
struct Link {
    location: Location,
    reason: Reason,
    next: Option<ValueId>,
    /// The end of the chain.
    source: ValueId,
}

#[derive(Default)]
pub struct Divergence {
    /// For each value of the prepared body.
    links: Vec<Link>,
    /// For each IR instruction that survived, the last divergent value that it became.
    values: HashMap<Location, Option<ValueId>>,
}

impl Divergence {
    pub fn new(prepared: &Prepared<'_>) -> Self {
        let (body, uniformity) = (&*prepared.body, &prepared.uniformity);
        // A mask is uniform, but the branch that it stands for is not.
        let is_control = |id: ValueId| matches!(body[id].op, Op::If | Op::Else | Op::Loop | Op::IfBreak);
        let link = |id: ValueId| {
            let (reason, next) = match uniformity.cause(id) {
                Some(Cause::Source) => (Reason::Source, None),
                Some(Cause::Operand(operand)) => (Reason::Operand, Some(operand)),
                Some(Cause::Join(branch)) => (Reason::Join, Some(branch)),
                Some(Cause::AfterLoop(branch)) => (Reason::AfterLoop, Some(branch)),
                None if is_control(id) => (Reason::Operand, body.operands(id).first().copied()),
                Some(Cause::Limit) | None => (Reason::Assumed, None),
            };
            Link { location: body[id].location, reason, next, source: id }
        };
        let ids = || (0..body.values.len()).map(ValueId::new);
        let mut this = Self { links: ids().map(link).collect(), values: HashMap::new() };
        this.find_sources();
        let parameters = ids().take_while(|&id| matches!(body[id].op, Op::Parameter(_)));
        for id in parameters.chain(body.blocks.iter().flat_map(|block| block.instructions.iter().copied())) {
            // What structurizing adds for a value or a branch says less about it than the value or the branch itself.
            let is_known = this.values.contains_key(&body[id].location);
            if is_known && matches!(body[id].op, Op::LeaveLoop | Op::MergeLanes | Op::Phi) {
                continue;
            }
            let value = this.values.entry(body[id].location).or_default();
            if (uniformity.is_divergent(id) || is_control(id)) && !value.is_some_and(is_control) {
                *value = Some(id);
            }
        }
        this
    }

    /// Follows each link once.
    fn find_sources(&mut self) {
        let (mut is_seen, mut path) = (vec![false; self.links.len()], Vec::new());
        for start in 0..self.links.len() {
            let mut at = start;
            while !std::mem::replace(&mut is_seen[at], true) {
                path.push(at);
                at = self.links[at].next.map_or(at, ValueId::index);
            }
            let source = self.links[at].source;
            path.drain(..).for_each(|visited| self.links[visited].source = source);
        }
    }

    /// `None` for an instruction that `prepare` removed.
    pub fn is_uniform(&self, location: Location) -> Option<bool> {
        self.values.get(&location).map(Option::is_none)
    }

    /// From the instruction itself to the source. Empty unless it is divergent.
    pub fn chain(&self, location: Location) -> Vec<(Location, Reason)> {
        let Some(&Some(first)) = self.values.get(&location) else { return Vec::new() };
        let mut chain: Vec<(Location, Reason)> = Vec::new();
        let links = std::iter::successors(Some(self.links[first.index()]), |link| Some(self.links[link.next?.index()]));
        let source = self.links[self.links[first.index()].source.index()];
        for link in links.take(MOST_VISITS) {
            let is_full = chain.len() >= NEAREST_STEPS;
            match chain.last_mut() {
                Some(last) if last.0 == link.location || link.location == Location::NONE => {
                    if last.1 == Reason::Operand || link.next.is_none() {
                        last.1 = link.reason;
                    }
                }
                _ if is_full && link.location != source.location => break,
                _ => chain.push((link.location, link.reason)),
            }
            if link.next.is_none() {
                return chain;
            }
        }
        if let Some(last) = chain.last_mut() {
            last.1 = Reason::Distant;
        }
        chain.push((source.location, source.reason));
        chain
    }
}

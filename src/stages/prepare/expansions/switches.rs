//! Turns each switch into a balanced tree of comparisons. Neighbouring cases with one destination share a test, and no
//! test is made whose outcome the tests above it imply.
//!
//! A *ladder*, whose many cases run on into one another, becomes a chain instead, with each test just before its case.
//! After a tree, the lanes of all cases would wait at once, each in a mask that passes every join.

use crate::cfg::Graph;
use crate::forms::ir::{BinaryOp, BlockId, Edge, Flow, IntPredicate, Op, ValueId};
use crate::stages::prepare::cursor::Cursor;
use crate::stages::prepare::simplification::simplify::{is_cheap_to_copy, is_dead_end, same_edge};

/// A switch is a ladder if more than this many of its targets are also reached from elsewhere.
const MAX_SHARED_TARGETS: usize = 32;

/// The cases `low..=high`, as signed numbers.
struct Range {
    low: i64,
    high: i64,
    edge: Edge,
}

struct Tree {
    value: ValueId,
    /// `None` if it cannot be taken.
    default: Option<Edge>,
}

/// Returns whether there were any.
pub fn run(flow: &mut Flow) -> bool {
    let (mut found, mut graph) = (false, None);
    for block in flow.block_ids() {
        let terminator = flow[block].terminator;
        if matches!(flow[terminator].op, Op::Switch) {
            let is_ladder = flow[block].edges.len() > MAX_SHARED_TARGETS
                && shared_targets(graph.get_or_insert_with(|| flow.graph()), block) > MAX_SHARED_TARGETS;
            let edges = std::mem::take(&mut flow[block].edges);
            let operands = flow.body.operands(terminator).to_vec();
            lower(&mut Cursor::at_end(flow, block), operands.into_iter().zip(edges), is_ladder);
            found = true;
        }
    }
    found
}

fn shared_targets(graph: &Graph, switch: BlockId) -> usize {
    let mut targets = graph.successors(switch).to_vec();
    targets.sort_unstable();
    targets.dedup();
    targets.into_iter().filter(|&target| graph.predecessors(target).iter().any(|&other| other != switch)).count()
}

fn lower(cursor: &mut Cursor, mut cases: impl Iterator<Item = (ValueId, Edge)>, is_ladder: bool) {
    let (value, mut default) = cases.next().expect("a switch has a default");
    let bits = cursor.type_of(value).bits();
    if bits > 64 {
        for (constant, edge) in cases {
            let (matches, (rest, [])) = (cursor.compare(IntPredicate::Eq, value, constant), cursor.add_block([]));
            cursor.branch(matches, edge, Edge::new(rest, &[]));
            cursor.block = rest;
        }
        return cursor.jump(default);
    }
    let ranges = ranges(cursor.flow, cases, &default);
    if !is_cheap_to_copy(&default, ranges.len()) {
        let (shared, []) = cursor.add_block([]);
        let edge = std::mem::replace(&mut default, Edge::new(shared, &[]));
        Cursor::new(cursor.flow, shared, cursor.location).jump(edge);
    }
    let Some((first, last)) = ranges.first().zip(ranges.last()) else { return cursor.jump(default) };
    let mut tree = Tree { value, default: Some(default).filter(|edge| !is_dead_end(cursor.flow, edge.target)) };
    let mut bounds = (i64::MIN >> (64 - bits), i64::MAX >> (64 - bits));
    let is_dense = ranges.len() > 2 && ranges.windows(2).all(|pair| pair[0].high + 1 == pair[1].low);
    if let Some(default) = tree.default.take_if(|_| is_dense)
        && bounds != (first.low, last.high)
    {
        let (inside, (rest, [])) = (tree.test(cursor, first.low, last.high, bounds), cursor.add_block([]));
        cursor.branch(inside, Edge::new(rest, &[]), default);
        (cursor.block, bounds) = (rest, (first.low, last.high));
    }
    if is_ladder {
        return tree.chain(cursor, ranges, bounds);
    }
    let root = tree.build(cursor, &ranges, bounds);
    cursor.jump(root);
}

/// The sorted cases that do not lead where the default does.
fn ranges(flow: &Flow, cases: impl Iterator<Item = (ValueId, Edge)>, default: &Edge) -> Vec<Range> {
    let range = |(constant, edge)| flow.body.as_signed(constant).map(|low| Range { low, high: low, edge });
    let mut ranges: Vec<_> = cases.filter(|(_, edge)| !same_edge(flow, edge, default)).filter_map(range).collect();
    ranges.sort_by_key(|range| range.low);
    ranges.dedup_by_key(|range| range.low);
    ranges.dedup_by(|next, range| {
        let joins = range.high + 1 == next.low && same_edge(flow, &range.edge, &next.edge);
        range.high += i64::from(joins);
        joins
    });
    ranges
}

impl Tree {
    /// Tests one range after another, in the order of their targets.
    fn chain(&self, cursor: &mut Cursor, mut ranges: Vec<Range>, bounds: (i64, i64)) {
        ranges.sort_by_key(|range| range.edge.target);
        let last = self.default.clone().or_else(|| ranges.pop().map(|range| range.edge));
        for range in ranges {
            let (inside, (rest, [])) = (self.test(cursor, range.low, range.high, bounds), cursor.add_block([]));
            cursor.branch(inside, range.edge, Edge::new(rest, &[]));
            cursor.block = rest;
        }
        cursor.jump(last.expect("there is a range"));
    }

    /// The edge to take if the value is within `bounds`. The cursor ends where it began.
    fn build(&self, cursor: &mut Cursor, ranges: &[Range], bounds: (i64, i64)) -> Edge {
        let (start, (lower, upper)) = (cursor.block, ranges.split_at(ranges.len() / 2));
        let middle = &upper[0];
        let default = self.default.as_ref().filter(|_| bounds != (middle.low, middle.high));
        if lower.is_empty() && default.is_none() {
            return middle.edge.clone();
        }
        let (block, []) = cursor.add_block([]);
        cursor.block = block;
        if let ([], Some(default)) = (lower, default) {
            let inside = self.test(cursor, middle.low, middle.high, bounds);
            cursor.branch(inside, middle.edge.clone(), default.clone());
        } else if let ([first], [_], Some(_)) = (lower, upper, default)
            && bounds != (first.low, middle.high)
        {
            // Two tests, where a split and a test on each side would be three.
            let inside = self.test(cursor, first.low, first.high, bounds);
            let otherwise = self.build(cursor, upper, bounds);
            cursor.branch(inside, first.edge.clone(), otherwise);
        } else {
            let is_lower = cursor.compare_constant(IntPredicate::Slt, self.value, middle.low as u64);
            let lower = self.build(cursor, lower, (bounds.0, middle.low - 1));
            let upper = self.build(cursor, upper, (middle.low, bounds.1));
            cursor.branch(is_lower, lower, upper);
        }
        cursor.block = start;
        Edge::new(block, &[])
    }

    /// Whether the value is in `low..=high`, given that it is within `bounds`.
    fn test(&self, cursor: &mut Cursor, low: i64, high: i64, bounds: (i64, i64)) -> ValueId {
        let (predicate, value, limit) = if low == high {
            (IntPredicate::Eq, self.value, low)
        } else if low == bounds.0 {
            (IntPredicate::Sle, self.value, high)
        } else if high == bounds.1 {
            (IntPredicate::Sge, self.value, low)
        } else {
            let distance = cursor.binary_constant(BinaryOp::Add, self.value, low.wrapping_neg() as u64);
            (IntPredicate::Ule, distance, high.wrapping_sub(low))
        };
        cursor.compare_constant(predicate, value, limit as u64)
    }
}

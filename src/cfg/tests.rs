//! Compares the analyses with their definitions, on seeded random graphs.

use super::*;

fn random_graphs() -> impl Iterator<Item = Graph> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..2000).map(move |_| {
        let count = random.u32(1..14);
        Graph::new(count as usize, |block| {
            let near = BlockId((block.0 + 1) % count);
            let targets = [near, BlockId(random.u32(..count)), BlockId(random.u32(..count))];
            targets.into_iter().skip(random.usize(..8) / 6).take(random.usize(..8).div_ceil(3))
        })
    })
}

/// The blocks on paths from `start` that do not pass `avoided`.
fn reached(graph: &Graph, start: BlockId, avoided: Option<BlockId>) -> Vec<BlockId> {
    let (mut found, mut stack) = (Vec::new(), vec![start]);
    while let Some(block) = stack.pop() {
        if Some(block) != avoided && !found.contains(&block) {
            found.push(block);
            stack.extend(graph.successors(block));
        }
    }
    found
}

#[test]
fn dominators_match_their_definition() {
    for graph in random_graphs() {
        let (dominators, order) = (Dominators::new(&graph), graph.reverse_postorder());
        for first in graph.blocks() {
            let around = reached(&graph, BlockId::ENTRY, Some(first));
            for second in graph.blocks() {
                assert_eq!(dominators.dominates(first, second), order.contains(&second) && !around.contains(&second));
            }
        }
    }
}

#[test]
fn loops_match_their_definition() {
    for graph in random_graphs() {
        let dominators = Dominators::new(&graph);
        let loops = Loops::new(&graph, &dominators);
        for &block in dominators.preorder() {
            let is_in = |header| {
                let before = reached(&graph, block, Some(header));
                let mut latches =
                    graph.predecessors(header).iter().filter(|&&latch| dominators.dominates(header, latch));
                latches.any(|latch| block == header || before.contains(latch))
            };
            assert_eq!(loops.depth(block) as usize, graph.blocks().filter(|&header| is_in(header)).count());
            assert!(loops.all().all(|id| loops.contains(id, block) == is_in(loops.header(id))));
        }
    }
}

#[test]
fn deep_nests_need_no_stack() {
    let count = 400_000;
    let graph = Graph::new(count as usize, |BlockId(block)| {
        [(block + 1 < count).then_some(block + 1), (block >= count / 2).then_some(count - 1 - block)]
            .into_iter()
            .flatten()
            .map(BlockId)
    });
    assert_eq!(Loops::new(&graph, &Dominators::new(&graph)).depth(BlockId(count / 2)), count / 2);
    assert_eq!(graph.strongly_connected_components().len(), 1);
}

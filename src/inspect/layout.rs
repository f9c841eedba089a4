//! Arranges a graph in rows of bounded width, in time near linear.
//!
//! Nodes are placed from the last to the first, each in the lowest row above its users that has room, so a picture
//! grows downward only. The edges of one value share a *wire*, which takes a slot in each row that it passes and so
//! never crosses a box. Each row is then ordered by where its items are wanted below. An edge that would pass more than
//! [`LONGEST_WIRE`] rows is drawn as two stubs; the node's text names the other end.
//!
//! General layouts such as `layout-rs` minimize crossings over all rows, which takes many seconds at a hundred nodes.

use std::collections::BTreeMap;

use super::graph::{Edge, Graph, Kind, Node};

pub const LINE_HEIGHT: i32 = 14;
pub const PADDING: i32 = 6;
/// In tenths of a pixel, for the font of the style sheet.
const CHARACTER_WIDTH: i32 = 67;
const ROW_GAP: i32 = 26;
const MARGIN: i32 = 16;
/// Room for the label of a block.
const LABEL_HEIGHT: i32 = 22;
const BOX_GAP: i32 = 12;
const WIRE_WIDTH: i32 = 7;
/// What the boxes of a row may add up to, unless that is less than two of the widest.
const ROW_WIDTH: i32 = 440;
const LONGEST_WIRE: usize = 14;
/// How far below the top row a node may still be placed.
const OPEN_ROWS: usize = 3;
const STUB: i32 = 11;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rectangle {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// A part of an edge, from an upper point to a lower one.
pub struct Segment {
    pub top: (i32, i32),
    pub bottom: (i32, i32),
    /// The node whose value it carries.
    pub source: usize,
    pub kind: Kind,
    pub head: Head,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Head {
    None,
    Down,
    /// The edge leads back to an earlier node.
    Up,
}

#[derive(Default)]
pub struct Layout {
    pub width: i32,
    pub height: i32,
    /// For each node.
    pub boxes: Vec<Rectangle>,
    pub segments: Vec<Segment>,
    /// The edges from a node to itself, which run round the right side of its box.
    pub loops: Vec<Edge>,
    /// The nodes that begin blocks, and the height at which each block begins.
    pub labels: Vec<(usize, i32)>,
}

/// The edges of one kind between a node and later ones. Each edge that leads back has a wire of its own.
struct Wire {
    upper: usize,
    source: usize,
    kind: Kind,
    /// The lower nodes, each with the offset of the port at which the edge meets it.
    ends: Vec<(usize, i32)>,
    /// The offset of the port at which it leaves the upper node.
    port: i32,
    /// Where it passes each row, from the lowest.
    passes: Vec<i32>,
}

#[derive(Clone, Copy)]
enum Item {
    Box(usize),
    Wire(usize),
}

/// Rows count from the bottom.
#[derive(Default)]
struct Row {
    items: Vec<Item>,
    box_width: i32,
    top: i32,
    height: i32,
}

struct Arranger<'a> {
    graph: &'a Graph,
    layout: Layout,
    rows: Vec<Row>,
    row_of: Vec<usize>,
    wires: Vec<Wire>,
    wires_from: Vec<Vec<usize>>,
}

pub fn arrange(graph: &Graph) -> Layout {
    let count = graph.nodes.len();
    let layout = Layout { boxes: graph.nodes.iter().map(size).collect(), ..Layout::default() };
    let mut arranger = Arranger {
        graph,
        layout,
        rows: Vec::new(),
        row_of: vec![0; count],
        wires: Vec::new(),
        wires_from: vec![Vec::new(); count],
    };
    arranger.choose_rows();
    arranger.stack_rows();
    let stubs = arranger.lay_wires();
    let widths = arranger.rows.iter().map(|row| row.items.iter().map(|&item| arranger.width(item)).sum());
    arranger.layout.width = widths.max().unwrap_or(0).max(ROW_WIDTH) + 2 * MARGIN;
    (0..arranger.rows.len()).for_each(|row| arranger.order_row(row));
    (0..arranger.wires.len()).for_each(|wire| arranger.draw_wire(wire));
    for (edge, ports) in stubs {
        arranger.draw_stubs(edge, ports);
    }
    arranger.layout
}

fn size(node: &Node) -> Rectangle {
    let columns = node.lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) as i32;
    let (width, height) = (columns * CHARACTER_WIDTH / 10, node.lines.len() as i32 * LINE_HEIGHT);
    Rectangle { width: width + 2 * PADDING, height: height + PADDING, ..Rectangle::default() }
}

fn ends(edge: &Edge) -> (usize, usize) {
    (edge.from.min(edge.to), edge.from.max(edge.to))
}

impl Arranger<'_> {
    fn choose_rows(&mut self) {
        let mut uppers = vec![Vec::new(); self.row_of.len()];
        self.graph.edges.iter().map(ends).for_each(|(upper, lower)| uppers[lower].push(upper));
        let widest = self.layout.boxes.iter().map(|it| it.width + BOX_GAP).max().unwrap_or(0);
        let (room, mut block_floor) = (ROW_WIDTH.max(2 * widest), 0);
        for node in (0..self.row_of.len()).rev() {
            let width = self.width(Item::Box(node));
            let lowest = self.row_of[node].max(block_floor).max(self.rows.len().saturating_sub(OPEN_ROWS));
            let row = (lowest..self.rows.len())
                .find(|&row| self.rows[row].box_width + width <= room)
                .unwrap_or(self.rows.len());
            self.rows.resize_with(self.rows.len().max(row + 1), Row::default);
            self.rows[row].items.push(Item::Box(node));
            self.rows[row].box_width += width;
            self.rows[row].height = self.rows[row].height.max(self.layout.boxes[node].height);
            uppers[node].iter().for_each(|&upper| self.row_of[upper] = self.row_of[upper].max(row + 1));
            self.row_of[node] = row;
            if self.graph.nodes[node].begins.is_some() {
                block_floor = self.rows.len();
                self.layout.labels.push((node, block_floor as i32 - 1));
            }
        }
    }

    /// Turns the labels' rows into heights too.
    fn stack_rows(&mut self) {
        let (mut y, mut labels) = (MARGIN, self.layout.labels.iter_mut().rev().peekable());
        for (number, row) in self.rows.iter_mut().enumerate().rev() {
            if let Some(label) = labels.next_if(|label| label.1 == number as i32) {
                label.1 = y - ROW_GAP / 2;
                y += LABEL_HEIGHT - ROW_GAP / 2;
            }
            row.top = y;
            y += row.height + ROW_GAP;
        }
        self.layout.height = y;
        self.layout.boxes.iter_mut().zip(&self.row_of).for_each(|(rectangle, &row)| rectangle.y = self.rows[row].top);
    }

    /// Gives back the edges that are too long for a wire, with their upper and lower ports.
    fn lay_wires(&mut self) -> Vec<(Edge, [i32; 2])> {
        let mut counts = vec![(0, 0); self.row_of.len()];
        let (loops, edges): (Vec<Edge>, Vec<Edge>) = self.graph.edges.iter().partition(|edge| edge.from == edge.to);
        self.layout.loops = loops;
        edges.iter().for_each(|edge| counts[ends(edge).1].1 += 1);
        let (mut known, mut stubs) = (BTreeMap::new(), Vec::new());
        for edge in &edges {
            let (upper, lower) = ends(edge);
            counts[lower].0 += 1;
            let lower_port = self.layout.boxes[lower].width * counts[lower].0 / (counts[lower].1 + 1);
            let quarters = if edge.from > edge.to {
                3
            } else if edge.kind == Kind::Chain {
                1
            } else {
                2
            };
            let port = self.layout.boxes[upper].width * quarters / 4;
            if self.row_of[upper] - self.row_of[lower] > LONGEST_WIRE {
                stubs.push((*edge, [port, lower_port]));
                continue;
            }
            let wire = *known.entry((upper, edge.from, quarters)).or_insert_with(|| {
                self.wires_from[upper].push(self.wires.len());
                self.wires.push(Wire {
                    upper,
                    source: edge.from,
                    kind: edge.kind,
                    ends: Vec::new(),
                    port,
                    passes: Vec::new(),
                });
                self.wires.len() - 1
            });
            self.wires[wire].ends.push((lower, lower_port));
        }
        for (index, wire) in self.wires.iter().enumerate() {
            let lowest = wire.ends.iter().map(|&(node, _)| self.row_of[node]).min().unwrap_or(0);
            self.rows[lowest + 1..self.row_of[wire.upper]].iter_mut().for_each(|row| row.items.push(Item::Wire(index)));
        }
        stubs
    }

    fn width(&self, item: Item) -> i32 {
        match item {
            Item::Box(node) => self.layout.boxes[node].width + BOX_GAP,
            Item::Wire(_) => WIRE_WIDTH,
        }
    }

    /// Where a wire goes on to in the row below `row`, as far as the rows below are arranged.
    fn onward(&self, wire: usize, row: usize) -> impl Iterator<Item = i32> {
        let wire = &self.wires[wire];
        let below = wire.ends.iter().filter(move |&&(node, _)| self.row_of[node] + 1 == row);
        wire.passes.last().copied().into_iter().chain(below.map(|&(node, port)| self.layout.boxes[node].x + port))
    }

    fn order_row(&mut self, row: usize) {
        let wanted = |item: Item| {
            let targets: Vec<i32> = match item {
                // A wire that goes on runs straight.
                Item::Wire(wire) => self.onward(wire, row).take(1).collect(),
                Item::Box(node) => self.wires_from[node].iter().flat_map(|&wire| self.onward(wire, row)).collect(),
            };
            targets.iter().sum::<i32>().checked_div(targets.len() as i32).unwrap_or(self.layout.width / 2)
        };
        let mut items: Vec<_> = self.rows[row].items.iter().rev().map(|&item| (wanted(item), item)).collect();
        items.sort_by_key(|&(centre, _)| centre);
        let slots: Vec<_> = items.iter().map(|&(centre, item)| (centre, self.width(item))).collect();
        for ((_, item), left) in items.into_iter().zip(pack(&slots, MARGIN, self.layout.width - MARGIN)) {
            match item {
                Item::Box(node) => self.layout.boxes[node].x = left + BOX_GAP / 2,
                Item::Wire(wire) => self.wires[wire].passes.push(left + WIRE_WIDTH / 2),
            }
        }
    }

    fn draw_wire(&mut self, wire: usize) {
        let Wire { upper, source, kind, port, ref ends, ref passes } = self.wires[wire];
        let (start, leads_back) = (self.layout.boxes[upper], source != upper);
        let mut draw = |top, bottom, head| self.layout.segments.push(Segment { top, bottom, source, kind, head });
        let mut point = (start.x + port, start.y + start.height);
        let mut first_head = if leads_back { Head::Up } else { Head::None };
        let mut passes = passes.iter().rev();
        for row in (0..self.row_of[upper]).rev() {
            let Row { top, height, .. } = self.rows[row];
            let above = &self.rows[row + 1];
            if point.1 < above.top + above.height {
                draw(point, (point.0, above.top + above.height), std::mem::replace(&mut first_head, Head::None));
                point.1 = above.top + above.height;
            }
            for &(node, port) in ends.iter().filter(|&&(node, _)| self.row_of[node] == row) {
                draw(point, (self.layout.boxes[node].x + port, top), if leads_back { first_head } else { Head::Down });
            }
            let Some(&x) = passes.next().filter(|_| height > 0) else { break };
            draw(point, (x, top), std::mem::replace(&mut first_head, Head::None));
            point = (x, top);
        }
    }

    fn draw_stubs(&mut self, edge: Edge, [upper_port, lower_port]: [i32; 2]) {
        let (upper, lower) = ends(&edge);
        let (upper, lower) = (self.layout.boxes[upper], self.layout.boxes[lower]);
        let (start, end) = ((upper.x + upper_port, upper.y + upper.height), (lower.x + lower_port, lower.y));
        let heads = if edge.from > edge.to { [Head::Up, Head::None] } else { [Head::None, Head::Down] };
        let stubs = [(start, (start.0, start.1 + STUB)), ((end.0, end.1 - STUB), end)];
        for ((top, bottom), head) in stubs.into_iter().zip(heads) {
            self.layout.segments.push(Segment { top, bottom, source: edge.from, kind: edge.kind, head });
        }
    }
}

/// The left edges of slots, each given by its wanted centre and its width, that keep their order and do not overlap.
/// Neighbours that collide move together, to the mean of what they want.
fn pack(slots: &[(i32, i32)], least: i32, most: i32) -> Vec<i32> {
    struct Run {
        count: i32,
        width: i32,
        /// The sum of the left edges that its members want it to have.
        wanted: i32,
    }
    let left = |run: &Run| (run.wanted / run.count).min(most - run.width).max(least);
    let mut runs: Vec<Run> = Vec::new();
    for &(centre, width) in slots {
        let mut run = Run { count: 1, width, wanted: centre - width / 2 };
        while let Some(before) = runs.pop_if(|before| left(before) + before.width > left(&run)) {
            let wanted = before.wanted + run.wanted - run.count * before.width;
            run = Run { count: before.count + run.count, width: before.width + run.width, wanted };
        }
        runs.push(run);
    }
    let (mut lefts, mut widths) = (Vec::with_capacity(slots.len()), slots.iter().map(|&(_, width)| width));
    for run in &runs {
        let mut x = left(run);
        for width in widths.by_ref().take(run.count as usize) {
            lefts.push(x);
            x += width;
        }
    }
    lefts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Location;

    fn random_graph(random: &mut fastrand::Rng) -> Graph {
        let count = random.usize(1..80);
        let mut node = |_| Node {
            lines: vec!["x".repeat(random.usize(1..40)); random.usize(1..4)],
            tooltip: None,
            kind: Kind::Uniform,
            location: Location::NONE,
            line_locations: Vec::new(),
            hidden: Vec::new(),
            begins: (random.u8(..10) == 0).then(String::new),
        };
        let nodes = (0..count).map(&mut node).collect();
        let edge = |_| Edge { from: random.usize(..count), to: random.usize(..count), kind: Kind::Uniform };
        Graph { title: String::new(), nodes, edges: (0..2 * count).map(edge).collect() }
    }

    #[test]
    fn boxes_are_apart_and_every_edge_has_its_arrow() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..100 {
            let graph = random_graph(&mut random);
            let layout = arrange(&graph);
            for (index, a) in layout.boxes.iter().enumerate() {
                assert!(a.x >= 0 && a.x + a.width <= layout.width && a.y + a.height <= layout.height);
                let meets = |b: &Rectangle| {
                    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
                };
                assert!(!layout.boxes[..index].iter().any(meets));
            }
            assert_eq!(layout.loops.len(), graph.edges.iter().filter(|edge| edge.from == edge.to).count());
            for edge in graph.edges.iter().filter(|edge| edge.from != edge.to) {
                let to = layout.boxes[edge.to];
                let touches =
                    |(x, y): (i32, i32)| (to.x..=to.x + to.width).contains(&x) && [to.y, to.y + to.height].contains(&y);
                let arrives = |it: &Segment| {
                    it.head == Head::Down && touches(it.bottom) || it.head == Head::Up && touches(it.top)
                };
                assert!(layout.segments.iter().any(|it| it.source == edge.from && arrives(it)), "{edge:?}");
            }
        }
    }
}

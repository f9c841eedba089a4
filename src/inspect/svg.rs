//! Draws an arranged graph as SVG: whole, or in strips of which the page shows only those in view.

use std::fmt::Write;

use super::escape::xml;
use super::graph::{Graph, Kind};
use super::layout::{Head, LINE_HEIGHT, Layout, PADDING, Rectangle, Segment};
use crate::diagnostic::Location;

pub const STYLE: &str = include_str!("assets/graph.css");
pub const STRIP_HEIGHT: i32 = 600;
const KINDS: [Kind; 3] = [Kind::Uniform, Kind::Divergent, Kind::Chain];

fn class(kind: Kind) -> &'static str {
    match kind {
        Kind::Uniform => "uniform",
        Kind::Divergent => "divergent",
        Kind::Chain => "chain",
    }
}

pub fn document(graph: &Graph, layout: &Layout) -> String {
    let (width, height, title) = (layout.width, layout.height, xml(&graph.title));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"graph\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n{}\n<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n{}</svg>\n",
        arrowheads(),
        strips(graph, layout, |_| None).concat()
    )
}

pub fn arrowheads() -> String {
    let marker = |kind| {
        format!(
            "<marker id=\"{0}-head\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"7\" markerHeight=\"7\" \
             markerUnits=\"userSpaceOnUse\" orient=\"auto-start-reverse\"><path class=\"head {0}\" d=\"M0 0L8 4L0 8z\"/></marker>",
            class(kind)
        )
    };
    format!("<defs>{}</defs>", KINDS.map(marker).concat())
}

/// The elements that begin in each strip. `entry` gives the number by which the page highlights one.
pub fn strips(graph: &Graph, layout: &Layout, entry: impl Fn(Location) -> Option<usize>) -> Vec<String> {
    let mut strips = vec![String::new(); (layout.height / STRIP_HEIGHT + 1) as usize];
    let mut put = |y: i32, element: String| strips[(y / STRIP_HEIGHT) as usize].extend([element.as_str(), "\n"]);
    let tag_at = |location| entry(location).map_or(String::new(), |entry| format!(" data-entry='{entry}'"));
    let tag = |node: usize| {
        if graph.nodes[node].line_locations.is_empty() { tag_at(graph.nodes[node].location) } else { String::new() }
    };
    for &(node, y) in &layout.labels {
        let label = xml(graph.nodes[node].begins.as_deref().unwrap_or_default());
        put(
            y,
            format!(
                "<g class='block'><path d='M0 {y}H{}'/><text x='4' y='{}'>{label}</text></g>",
                layout.width,
                y + LINE_HEIGHT
            ),
        );
    }
    for segment in &layout.segments {
        put(segment.top.1, path(segment, &tag(segment.source)));
    }
    for edge in &layout.loops {
        let Rectangle { x, y, width, height } = layout.boxes[edge.from];
        let course = format!(
            "M{} {}v4q0 4 4 4h12q4 0 4 -4v-{}q0 -4 -4 -4h-12q-4 0 -4 4v10",
            x + width - 15,
            y + height,
            height + 14
        );
        put(y, format!("<path class='edge loop {} down'{} d='{course}'/>", class(edge.kind), tag(edge.from)));
    }
    for (index, (node, place)) in graph.nodes.iter().zip(&layout.boxes).enumerate() {
        let (kind, tag) = (class(node.kind), tag(index));
        let mut element = format!("<g class='node {kind}'{tag} transform='translate({} {})'>", place.x, place.y);
        // Writing to a string does not fail.
        let _ = write!(element, "<rect width='{}' height='{}' rx='4'/>", place.width, place.height);
        for (number, line) in (1..).zip(&node.lines) {
            let own = node.line_locations.get(number as usize - 1).filter(|&&location| location != Location::NONE);
            let tag = own.map_or(String::new(), |&location| tag_at(location));
            let _ = write!(element, "<text{tag} x='{PADDING}' y='{}'>{}</text>", number * LINE_HEIGHT, xml(line));
        }
        element.extend(node.tooltip.iter().map(|text| format!("<title>{}</title>", xml(text))));
        put(place.y, element + "</g>");
    }
    strips
}

/// A curve that leaves and arrives vertically.
fn path(segment: &Segment, tag: &str) -> String {
    let (x, y) = segment.top;
    let (across, down) = (segment.bottom.0 - x, segment.bottom.1 - y);
    let head = match segment.head {
        Head::None => "",
        Head::Down => " down",
        Head::Up => " up",
    };
    let course = match across {
        0 => format!("v{down}"),
        _ => format!("c0 {0} {across} {1} {across} {2}v5", down * 2 / 3 - 3, down / 3 - 2, down - 5),
    };
    format!("<path class='edge {}{head}'{tag} d='M{x} {y}{course}'/>", class(segment.kind))
}

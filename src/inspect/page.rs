//! One HTML page with every stage of every function. The page's script, in assets/, draws what is made here.
//!
//! Each function is a JSON element of its own, which is only parsed when it is picked. A line of text that several stages
//! share is stored once.

use base64::prelude::{BASE64_STANDARD, Engine};
use hashbrown::HashMap;
use imara_diff::{Algorithm, Diff, Token};
use serde::Serialize;

use super::costs::Cost;
use super::explanation::Index;
use super::graph::{Graph, NARROW_BLOCKS};
use super::listing::{Block, Listing};
use super::trace::Tracer;
use super::{Explained, Reason, escape, layout, svg};
use crate::{Diagnostic, Stage};

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLE: &str = include_str!("assets/page.css");
const SCRIPT: &str = concat!(
    include_str!("assets/state.js"),
    include_str!("assets/views.js"),
    include_str!("assets/panels.js"),
    include_str!("assets/details.js"),
    include_str!("assets/search.js"),
    include_str!("assets/page.js")
);
/// Past this, the data is deflated, which makes it about a tenth as large.
const MOST_PLAIN_BYTES: usize = 2 << 20;

/// A page that works offline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The whole file.
    pub html: String,
    /// One for each function that does not compile. The page shows its stages as far as they got.
    pub errors: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Function<'a> {
    #[serde(flatten)]
    explained: Explained,
    error: Option<String>,
    texts: Vec<&'a str>,
    stages: Vec<Column>,
}

#[derive(Serialize)]
struct Column {
    name: &'static str,
    form: &'static str,
    /// Whether the rows are marked against the stage before.
    compared: bool,
    /// `None` if these and the picture are those of the stage before.
    rows: Option<Vec<Row>>,
    picture: Option<Picture>,
    /// For each row of the assembly.
    costs: Option<Vec<Option<Cost>>>,
}

/// The number of the text, the entry that the line came from (none for a label), and what the stage did to it.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Row(u32, Option<usize>, Mark);

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Mark {
    #[serde(rename = "")]
    Kept,
    #[serde(rename = "+")]
    Added,
    #[serde(rename = "-")]
    Removed,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Picture {
    width: i32,
    height: i32,
    strip_height: i32,
    strips: Vec<String>,
    /// For each entry, the height of its last node.
    tops: Vec<Option<i32>>,
}

impl Page {
    pub(super) fn new(tracer: &Tracer<'_>) -> Self {
        let (mut functions, mut errors) = (Vec::new(), Vec::new());
        for number in 0..tracer.functions.len() {
            let trace = tracer.trace(number, Stage::Print, true);
            let (explained, index) = Explained::new(tracer, &trace);
            let (texts, stages) = columns(&trace.listings, &index, explained.entries.len());
            let function = Function { explained, error: trace.error.as_ref().map(ToString::to_string), texts, stages };
            functions.push((function.attributes(), json(&function)));
            errors.extend(trace.error);
        }
        let is_large = functions.iter().map(|(_, json)| json.len()).sum::<usize>() > MOST_PLAIN_BYTES;
        let mut data: String = functions.iter().map(|(attributes, json)| element(attributes, json, is_large)).collect();
        data += &element("id=\"phrases\"", &json(&Reason::ALL.map(|reason| (reason, reason.phrase()))), false);
        let (title, style, arrowheads) =
            (escape::xml(tracer.source.name), [svg::STYLE, STYLE].concat(), svg::arrowheads());
        let fill = |piece| match piece {
            "TITLE" => title.as_str(),
            "STYLE" => &style,
            "ARROWHEADS" => &arrowheads,
            "DATA" => &data,
            "SCRIPT" => SCRIPT,
            markup => markup,
        };
        Self { html: TEMPLATE.split('$').map(fill).collect(), errors }
    }
}

impl Function<'_> {
    /// What the picker and the search need before the function is read.
    fn attributes(&self) -> String {
        let Explained { name, entries, .. } = &self.explained;
        let missed = entries.iter().flat_map(|entry| &entry.remarks).filter(|remark| !remark.taken).count();
        let last = entries.iter().filter(|entry| !entry.inlined).map(|entry| entry.line()).max().unwrap_or(0);
        let (name, first, refused) =
            (escape::xml(name), entries[0].line(), if self.error.is_some() { " data-refused" } else { "" });
        format!(
            "data-function=\"{name}\" data-first=\"{first}\" data-last=\"{last}\" data-missed=\"{missed}\"{refused}"
        )
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the page's data has no keys but strings")
}

fn element(attributes: &str, json: &str, is_packed: bool) -> String {
    let (kind, text) = match is_packed {
        true => ("zlib", BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 6))),
        false => ("json", escape::script(json)),
    };
    format!("<script type=\"application/{kind}\" {attributes}>{text}</script>\n")
}

fn columns<'a>(listings: &'a [Listing], index: &Index, entries: usize) -> (Vec<&'a str>, Vec<Column>) {
    let (mut texts, mut numbers) = (Vec::new(), HashMap::new());
    let (mut columns, mut before) = (Vec::new(), Vec::new());
    for listing in listings {
        let mut row = |text: &'a str, entry| {
            let number = *numbers.entry(text).or_insert_with(|| {
                texts.push(text);
                texts.len() as u32 - 1
            });
            Row(number, entry, Mark::Kept)
        };
        let mut rows = Vec::new();
        for block in &listing.blocks {
            rows.push(row(&block.label, None));
            rows.extend(block.lines.iter().map(|line| row(&line.text, Some(index.of(line.location)))));
        }
        let (stage, compared) = (listing.stage, listing.stage.is_mir_pass());
        let form = match stage {
            Stage::Print => "assembly",
            _ if listing.dag.is_some() => "DAG",
            _ if stage >= Stage::Select => "MIR",
            _ => "IR",
        };
        let is_idle = rows == before;
        let marked = (!is_idle).then(|| if compared { compare(&before, &rows, texts.len()) } else { rows.clone() });
        let picture = listing.dag.as_ref().filter(|_| !is_idle).map(|graph| picture(graph, index, entries));
        let of_block = |block: &'a Block| [None].into_iter().chain(block.lines.iter().map(|line| line.cost));
        let costs = (stage == Stage::Print).then(|| listing.blocks.iter().flat_map(of_block).collect());
        columns.push(Column { name: stage.name(), form, compared, rows: marked, picture, costs });
        before = rows;
    }
    if let Some(last) = listings.last() {
        let picture = Some(picture(&Graph::of_blocks(&last.blocks, NARROW_BLOCKS), index, entries));
        let blocks =
            Column { name: "cfg", form: "control flow", compared: false, rows: Some(Vec::new()), picture, costs: None };
        columns.insert(columns.len() - usize::from(last.stage == Stage::Print), blocks);
    }
    (texts, columns)
}

/// The rows after a stage, with those that it removed among them.
fn compare(before: &[Row], after: &[Row], texts: usize) -> Vec<Row> {
    let tokens = |rows: &[Row]| rows.iter().map(|row| Token(row.0)).collect::<Vec<_>>();
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &tokens(before), &tokens(after), texts as u32);
    let (mut rows, mut done) = (Vec::with_capacity(after.len()), 0);
    for hunk in diff.hunks() {
        let (removed, added) =
            (hunk.before.start as usize..hunk.before.end as usize, hunk.after.start as usize..hunk.after.end as usize);
        rows.extend(&after[done..added.start]);
        done = added.end;
        rows.extend(before[removed].iter().map(|row| Row(row.0, row.1, Mark::Removed)));
        rows.extend(after[added].iter().map(|row| Row(row.0, row.1, Mark::Added)));
    }
    rows.extend(&after[done..]);
    rows
}

fn picture(graph: &Graph, index: &Index, entries: usize) -> Picture {
    let (layout, mut tops) = (layout::arrange(graph), vec![None; entries]);
    for (node, place) in graph.nodes.iter().zip(&layout.boxes) {
        let lines = (0..).map(|line| line * layout::LINE_HEIGHT).zip(&node.line_locations);
        for (offset, &location) in node.hidden.iter().chain([&node.location]).map(|location| (0, location)).chain(lines)
        {
            if let Some(entry) = index.get(location) {
                tops[entry] = Some(place.y + offset);
            }
        }
    }
    let strips = svg::strips(graph, &layout, |location| Some(index.of(location)));
    Picture { width: layout.width, height: layout.height, strip_height: svg::STRIP_HEIGHT, strips, tops }
}

//! One HTML page with every stage of every function. The page's script, in assets/, draws what is made here.
//!
//! Each function is a JSON element of its own, which is only parsed when it is picked. A line of text that several stages
//! share is stored once.

use hashbrown::HashMap;
use imara_diff::{Algorithm, Diff, Token};
use serde::Serialize;

use super::explanation::Index;
use super::graph::Graph;
use super::listing::Listing;
use super::trace::Tracer;
use super::{Explained, Reason, escape, layout, svg};
use crate::{Diagnostic, Stage};

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLE: &str = include_str!("assets/page.css");
const SCRIPT: &str = include_str!("assets/page.js");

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
    rows: Vec<Row>,
    picture: Option<Picture>,
}

/// The number of the text, the entry that the line came from (none for a label), and what the stage did to it.
#[derive(Clone, Copy, Serialize)]
struct Row(u32, Option<usize>, Mark);

#[derive(Clone, Copy, Serialize)]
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
        let (mut data, mut errors) = (String::new(), Vec::new());
        for number in 0..tracer.functions.len() {
            let trace = tracer.trace(number, Stage::Print, true);
            let (explained, index) = Explained::new(tracer, &trace);
            let (texts, stages) = columns(&trace.listings, &index, explained.entries.len());
            let function = Function { explained, error: trace.error.as_ref().map(ToString::to_string), texts, stages };
            data += &element(&format!("data-function=\"{}\"", escape::xml(&trace.name)), &function);
            errors.extend(trace.error);
        }
        data += &element("id=\"phrases\"", &Reason::ALL.map(|reason| (reason, reason.phrase())));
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

fn element(attribute: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("the page's data has no keys but strings");
    format!("<script type=\"application/json\" {attribute}>{}</script>\n", escape::script(&json))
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
        let marked = if compared { compare(&before, &rows, texts.len()) } else { rows.clone() };
        let picture = listing.dag.as_ref().map(|graph| picture(graph, index, entries));
        columns.push(Column { name: stage.name(), form, compared, rows: marked, picture });
        before = rows;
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
    graph.nodes.iter().zip(&layout.boxes).for_each(|(node, place)| tops[index.of(node.location)] = Some(place.y));
    let strips = svg::strips(graph, &layout, |location| Some(index.of(location)));
    Picture { width: layout.width, height: layout.height, strip_height: svg::STRIP_HEIGHT, strips, tops }
}

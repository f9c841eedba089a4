//! Groups what the stages left by the IR instruction that it came from.

use serde::Serialize;

use super::divergence::Step;
use super::trace::{Trace, Tracer};
use crate::diagnostic::Location;
use crate::forms::ir;
use crate::target::RuleId;
use crate::{Diagnostic, Position, Remark, SourcePosition, Stage, Statistics};

/// How many entries are named for one that has no code of its own.
const MOST_REPLACEMENTS: usize = 4;

/// What became of each IR instruction of an input. It displays as text, with colour under `{:#}`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The functions that compile, in input order.
    pub functions: Vec<Explained>,
    /// One for each function that does not.
    #[serde(skip)]
    pub errors: Vec<Diagnostic>,
}

/// One function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explained {
    /// Its name.
    pub name: String,
    /// The GPU that it was compiled for.
    pub gpu: Option<&'static str>,
    /// What its code costs.
    pub statistics: Option<Statistics>,
    /// The function itself, for code that no instruction asked for; its arguments; its instructions in the order of the
    /// text; and then the instructions that were inlined into it.
    pub entries: Vec<Entry>,
}

/// An IR instruction or an argument.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// The name of its result, such as `%sum`, or else its first word.
    pub name: String,
    /// Its first line, as the input has it.
    pub text: String,
    /// Where it is.
    pub position: Option<Position>,
    /// What it was compiled from, if the IR has debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiled_from: Option<SourcePosition>,
    /// The label of the block that it begins.
    pub label: Option<String>,
    /// Whether it belongs to a function that was inlined.
    pub inlined: bool,
    /// Whether all lanes agree on it. `None` if it is gone before that is known.
    pub uniform: Option<bool>,
    /// The chain that made it divergent: itself, the nearest few values, and the source.
    pub divergence: Vec<Step>,
    /// The rules that simplified or expanded it before selection.
    pub rewrites: Vec<Rule>,
    /// What it became, in the order of the assembly.
    pub code: Vec<MachineInstruction>,
    /// If it has no code, the stage that removed it or made it part of another instruction.
    pub absorbed_by: Option<&'static str>,
    /// In that case, the first few of the [`Explained::entries`] that do its work or use its value instead.
    pub absorbed_into: Vec<usize>,
    /// What was decided about it.
    pub remarks: Vec<Remark>,
    #[serde(skip)]
    pub(super) location: Location,
}

/// A line of assembly.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MachineInstruction {
    /// As the assembly has it.
    pub text: String,
    /// The pattern that selected it. Copies, waits and spills have none.
    pub rule: Option<Rule>,
}

/// A record of a `.td` file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rule {
    /// The name that `--disable` takes.
    pub name: String,
    /// The file that defines it.
    pub file: String,
    /// The line there.
    pub line: u32,
}

impl Entry {
    pub(super) fn line(&self) -> usize {
        self.position.map_or(0, |position| position.line)
    }
}

impl Explanation {
    pub(super) fn new(tracer: &Tracer<'_>) -> Self {
        let mut explanation = Self { functions: Vec::new(), errors: Vec::new() };
        for index in 0..tracer.functions.len() {
            let trace = tracer.trace(index, Stage::Print, false);
            match trace.error {
                Some(error) => explanation.errors.push(error),
                None => explanation.functions.push(Explained::new(tracer, &trace).0),
            }
        }
        explanation
    }
}

/// The entry for each location. What has no other belongs to the first, the function's own.
pub struct Index(hashbrown::HashMap<Location, usize>);

impl Index {
    pub fn of(&self, location: Location) -> usize {
        self.0.get(&location).copied().unwrap_or(0)
    }
}

impl Explained {
    pub(super) fn new(tracer: &Tracer<'_>, trace: &Trace) -> (Self, Index) {
        let mut entries = entries(tracer, trace);
        let index = Index(entries.iter().enumerate().map(|(index, entry)| (entry.location, index)).collect());
        add_divergence(&mut entries, &index, trace);
        add_code(&mut entries, &index, tracer, trace);
        let places: std::collections::BTreeMap<_, _> = entries.iter().map(|entry| entry.position).zip(0..).collect();
        for remark in &trace.remarks {
            entries[places.get(&remark.position).copied().unwrap_or(0)].remarks.push(remark.clone());
        }
        (Self { name: trace.name.clone(), gpu: trace.gpu, statistics: trace.statistics.clone(), entries }, index)
    }
}

fn entries(tracer: &Tracer<'_>, trace: &Trace) -> Vec<Entry> {
    let (function, source) = (&tracer.unit.module[trace.id], &tracer.source);
    let body = function.body.as_ref().expect("only definitions are compiled");
    let entry = |location, name, text| Entry {
        name,
        text,
        position: source.position(location),
        compiled_from: source.origin(location),
        label: None,
        inlined: false,
        uniform: None,
        divergence: Vec::new(),
        rewrites: Vec::new(),
        code: Vec::new(),
        absorbed_by: None,
        absorbed_into: Vec::new(),
        remarks: Vec::new(),
        location,
    };
    let own_name = format!("@{}", ir::identifier(&trace.name));
    let mut entries = vec![entry(function.symbol.location, own_name.clone(), format!("define {own_name}"))];
    for (number, parameter) in function.parameters.iter().enumerate() {
        let name = if parameter.name.is_empty() {
            format!("%{number}")
        } else {
            format!("%{}", ir::identifier(&parameter.name))
        };
        let text = format!("argument {} {name}", tracer.unit.module.types.display(parameter.ty));
        entries.push(entry(body[ir::ValueId::new(number)].location, name, text));
    }

    let instructions = body.blocks.iter().flat_map(|block| &block.instructions).map(|&id| body[id].location);
    let mut locations: Vec<_> = instructions.collect();
    let last = locations.iter().copied().max().unwrap_or(Location::NONE);
    let is_inlined = |location: &Location| !(function.symbol.location..=last).contains(location);
    let prepared = trace.listings.iter().take(1).flat_map(|listing| listing.lines()).map(|line| line.location);
    locations.extend(prepared.filter(|location| is_inlined(location) && *location != Location::NONE));
    locations.sort_unstable_by_key(|location| (is_inlined(location), *location));
    locations.dedup();
    let mut labels = body.blocks.iter().map(|block| (block.location, body[block.instructions[0]].location)).peekable();
    for (position, &location) in locations.iter().enumerate() {
        let text = statement(source.text, location, locations.get(position + 1).copied());
        let mut entry = Entry { inlined: is_inlined(&location), ..entry(location, name_of(text).into(), text.into()) };
        if let Some((label, _)) = labels.next_if(|&(_, first)| first == location) {
            // A block without a label begins at its first statement, which may be a debug record.
            let text = statement(source.text, label, Some(location));
            entry.label = text.ends_with(':').then(|| text.into());
        }
        entries.push(entry);
    }
    entries
}

/// The text from `start` to a comment, the end of the line, or the next statement.
fn statement(text: &str, start: Location, next: Option<Location>) -> &str {
    let end = next.filter(|&next| next > start).and_then(Location::offset).unwrap_or(text.len());
    let rest = start.offset().and_then(|start| text.get(start..end)).unwrap_or_default();
    before_unquoted(rest, &[';', '\n', '\r']).trim_end()
}

fn name_of(statement: &str) -> &str {
    before_unquoted(statement, &[' ', '\t', '='])
}

fn before_unquoted<'a>(text: &'a str, marks: &[char]) -> &'a str {
    let mut is_quoted = false;
    let ends = |character| {
        is_quoted ^= character == '"';
        !is_quoted && marks.contains(&character)
    };
    &text[..text.find(ends).unwrap_or(text.len())]
}

fn add_divergence(entries: &mut [Entry], index: &Index, trace: &Trace) {
    for position in 1..entries.len() {
        let location = entries[position].location;
        let step = |(location, reason)| {
            let entry = index.of(location);
            Step { name: entries[entry].name.clone(), line: entries[entry].line(), entry, reason }
        };
        entries[position].divergence = trace.divergence.chain(location).into_iter().map(step).collect();
        entries[position].uniform = trace.divergence.is_uniform(location);
    }
}

fn add_code(entries: &mut [Entry], index: &Index, tracer: &Tracer<'_>, trace: &Trace) {
    let rules = tracer.unit.setup.rules;
    let rule = |id: RuleId| {
        let (file, line) = (id != RuleId::NONE).then(|| rules.place(id))?;
        Some(Rule { name: rules.name(id).into(), file: file.into(), line })
    };
    // How many listings there are up to the last that holds a part of each entry.
    let mut lasted = vec![0; entries.len()];
    for (count, listing) in (1..).zip(&trace.listings) {
        for line in listing.lines() {
            lasted[index.of(line.location)] = count;
            let entry = &mut entries[index.of(line.location)];
            if listing.stage == Stage::Print {
                entry.code.push(MachineInstruction { text: line.text.clone(), rule: rule(line.rule) });
            } else if listing.stage < Stage::Select {
                entry.rewrites.extend(rule(line.rule).filter(|rule| !entry.rewrites.contains(rule)));
            }
        }
    }
    for (entry, &count) in entries.iter_mut().zip(&lasted).skip(1) {
        entry.absorbed_by = trace.listings.get(count).map(|listing| listing.stage.name());
    }
    let last_stage = |entry: usize| trace.listings[..lasted[entry]].last().map(|listing| listing.stage);
    for &(gone, replacement, stage) in &trace.replacements {
        let (gone, replacement) = (index.of(gone), index.of(replacement));
        let replacements = &mut entries[gone].absorbed_into;
        if last_stage(gone) == Some(stage)
            && replacement != gone
            && replacements.len() < MOST_REPLACEMENTS
            && !replacements.contains(&replacement)
        {
            replacements.push(replacement);
        }
    }
}

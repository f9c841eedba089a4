//! Groups what the stages left by the IR instruction that it came from.

use serde::Serialize;

use super::divergence::Step;
use super::provenance;
use super::trace::{Trace, Tracer};
use crate::diagnostic::Location;
use crate::forms::ir;
use crate::target::RuleId;
use crate::{Diagnostic, Position, Remark, SourcePosition, Stage, Statistics};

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
    /// text; and then the same of each function that was inlined into it.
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
    /// Its further lines, such as the cases of a switch.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub continued: Vec<String>,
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
    /// The entry with code that the first of those leads to, directly or through further ones.
    pub code_at: Option<usize>,
    /// If it has code, such as for its address, the entry whose wider access does its own.
    pub merged_into: Option<usize>,
    /// No code depends on it.
    pub dead: bool,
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
        self.get(location).unwrap_or(0)
    }

    pub fn get(&self, location: Location) -> Option<usize> {
        self.0.get(&location).copied()
    }
}

impl Explained {
    pub(super) fn new(tracer: &Tracer<'_>, trace: &Trace) -> (Self, Index) {
        let inlined = tracer.inlined_in(trace.id);
        let mut entries = entries(tracer, trace.id, &inlined);
        let index = Index(entries.iter().enumerate().map(|(index, entry)| (entry.location, index)).collect());
        add_divergence(&mut entries, &index, trace);
        let last_stages = add_code(&mut entries, &index, tracer, trace);
        if let Some(assembly) = trace.listings.last().filter(|listing| listing.stage == Stage::Print) {
            let end = entries[assembly.lines().last().map_or(0, |line| index.of(line.location))].location;
            let links = provenance::of_input(&tracer.unit.module, trace.id, &inlined, end);
            provenance::resolve(
                &mut entries,
                &index,
                links.into_iter().chain(trace.links.iter().copied()),
                &last_stages,
            );
        }
        let places: std::collections::BTreeMap<_, _> = entries.iter().map(|entry| entry.position).zip(0..).collect();
        for remark in &trace.remarks {
            entries[places.get(&remark.position).copied().unwrap_or(0)].remarks.push(remark.clone());
        }
        (Self { name: trace.name.clone(), gpu: trace.gpu, statistics: trace.statistics.clone(), entries }, index)
    }
}

fn entry(tracer: &Tracer<'_>, location: Location, name: String, text: String) -> Entry {
    Entry {
        name,
        text,
        continued: Vec::new(),
        position: tracer.source.position(location),
        compiled_from: tracer.source.origin(location),
        label: None,
        inlined: false,
        uniform: None,
        divergence: Vec::new(),
        rewrites: Vec::new(),
        code: Vec::new(),
        absorbed_by: None,
        absorbed_into: Vec::new(),
        code_at: None,
        merged_into: None,
        dead: false,
        remarks: Vec::new(),
        location,
    }
}

fn entries(tracer: &Tracer<'_>, own: ir::FunctionId, inlined: &[ir::FunctionId]) -> Vec<Entry> {
    let (module, name_of) = (&tracer.unit.module, |it: &ir::Function| tracer.statements.name(it.symbol.location));
    let name = name_of(&module[own]);
    let mut entries = vec![entry(tracer, module[own].symbol.location, name.clone(), format!("define {name}"))];
    entries.extend(entries_of(tracer, &module[own]));
    for callee in inlined.iter().map(|&id| &module[id]) {
        let first = entries.len();
        entries.extend(entries_of(tracer, callee).into_iter().map(|entry| Entry { inlined: true, ..entry }));
        entries[first].label = Some(name_of(callee) + ":");
    }
    entries
}

/// The arguments, and the instructions in the order of the text.
fn entries_of(tracer: &Tracer<'_>, function: &ir::Function) -> Vec<Entry> {
    let (body, statements) = (function.body.as_ref().expect("only definitions are compiled"), &tracer.statements);
    let (mut entries, mut next_number) = (Vec::new(), 0_u64);
    for (number, parameter) in function.parameters.iter().enumerate() {
        let location = body[ir::ValueId::new(number)].location;
        let mut name = statements.name(location);
        if parameter.name.is_empty() {
            let number = name.strip_prefix('%').and_then(|digits| digits.parse().ok()).unwrap_or(next_number);
            (name, next_number) = (format!("%{number}"), number.saturating_add(1));
        }
        let text = format!("argument {} {name}", tracer.unit.module.types.display(parameter.ty));
        // The further arguments of a variadic function have no place of their own.
        entries.extend((location != function.symbol.location).then(|| entry(tracer, location, name, text)));
    }
    for block in &body.blocks {
        let mut locations: Vec<_> = block.instructions.iter().map(|&id| body[id].location).collect();
        locations.sort_unstable();
        locations.dedup();
        let mut label = statements.label(block.location);
        for location in locations.into_iter().filter(|&location| location != Location::NONE) {
            let mut continued = statements.lines(location);
            let text = continued.remove(0);
            entries.push(Entry {
                continued,
                label: label.take(),
                ..entry(tracer, location, statements.name(location), text)
            });
        }
    }
    entries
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

/// Gives for each entry the last stage that leaves a part of it.
fn add_code(entries: &mut [Entry], index: &Index, tracer: &Tracer<'_>, trace: &Trace) -> Vec<Stage> {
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
    let stage_of = |&count: &usize| trace.listings[..count].last().map_or(Stage::Parse, |listing| listing.stage);
    lasted.iter().map(stage_of).collect()
}

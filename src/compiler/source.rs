//! Makes the public errors and remarks from the stages' own, with lines and columns in place of offsets in the input.

use std::cell::OnceCell;

use super::options::Options;
use super::output::{Diagnostic, Fault, Output, Position, Remark, SourcePosition, Statistics};
use super::pipeline::Run;
use super::table::Stage;
use crate::diagnostic::{Error, Location, Outcome};
use crate::forms::ir::{self, SourceLines};

/// An input's name and text, which turn locations into positions.
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
    /// Known once the input has been read.
    pub lines: SourceLines,
    line_starts: OnceCell<Vec<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, lines: SourceLines::default(), line_starts: OnceCell::new() }
    }

    pub fn position(&self, location: Location) -> Option<Position> {
        let offset = location.offset()?;
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        Some(Position { line, column: self.text.get(starts[line - 1]..offset)?.chars().count() + 1 })
    }

    pub fn origin(&self, location: Location) -> Option<SourcePosition> {
        let place = self.lines.at(location).filter(|place| place.line > 0)?;
        Some(SourcePosition {
            file: self.lines.files[place.file as usize].name.clone(),
            line: place.line,
            column: place.column,
        })
    }

    pub fn diagnostic(&self, error: &Error, function: Option<&str>) -> Diagnostic {
        let source = self.origin(error.location());
        let note = source.as_ref().map(|source| format!("this was compiled from {source}"));
        let position = self.position(error.location());
        Diagnostic {
            fault: if error.is_internal() { Fault::Internal } else { Fault::Input },
            message: error.message().into(),
            help: error.help().map(Into::into),
            file: position.map(|_| self.name.into()),
            position,
            function: function.map(Into::into),
            rendered: error
                .render_line(self.name, self.text, position.map_or(1, |position| position.line), note)
                .into(),
            compiled_from: source.map(Box::new),
        }
    }

    /// In the order of the text, and each once.
    pub fn remarks(&self, mut remarks: Vec<crate::diagnostic::Remark>, function: &str) -> Vec<Remark> {
        remarks.sort_by_key(|remark| remark.location);
        remarks.dedup();
        remarks.into_iter().map(|remark| self.remark(remark, function)).collect()
    }

    /// Names the first of the values, each of which comes with its count of registers.
    fn largest(&self, values: &[(Location, u32)]) -> String {
        const NAMED: usize = 8;
        let describe = |&(location, dwords): &(Location, u32)| {
            let name =
                Some(ir::leading_name(self.text.get(location.offset()?..)?)).filter(|name| name.starts_with('%'));
            let name = name.map_or("a value".into(), |name| ir::readable(name).replace(char::is_control, "?"));
            Some(format!("{name} (line {}) with {dwords}", self.position(location)?.line))
        };
        let named: Vec<_> = values.iter().filter_map(describe).take(NAMED).collect();
        match values.len() - named.len() {
            _ if named.is_empty() => String::new(),
            0 => format!("; most registers serve {}", named.join(", ")),
            others => format!("; most registers serve {}, of {} values", named.join(", "), named.len() + others),
        }
    }

    fn remark(&self, remark: crate::diagnostic::Remark, function: &str) -> Remark {
        Remark {
            kind: remark.kind,
            taken: remark.outcome == Outcome::Taken,
            message: remark.message + &self.largest(&remark.live),
            live: remark.live.iter().filter_map(|&(location, _)| self.position(location)).collect(),
            function: function.to_owned(),
            position: self.position(remark.location),
            cause: self.position(remark.cause),
            compiled_from: self.origin(remark.location),
        }
    }
}

impl Diagnostic {
    pub(crate) fn in_options(error: &Error) -> Self {
        Self { fault: Fault::Options, ..Source::new("", "").diagnostic(error, None) }
    }

    /// The fields describe the first error of the report, and the text holds them all.
    pub(crate) fn in_patterns(report: tablegen_lite::Report) -> Self {
        let rendered = report.to_string().into();
        let (file, position) = report.place.map(|(file, line, column)| (file, Position { line, column })).unzip();
        let (message, help) = (report.message, report.help);
        Self { fault: Fault::Patterns, message, help, file, position, function: None, compiled_from: None, rendered }
    }
}

impl Output {
    pub(crate) fn failed(error: Diagnostic) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }

    pub(crate) fn new(run: Run, source: &Source<'_>, options: &Options) -> Self {
        let mut output = Self { ir_instructions: run.ir_instructions, ..Self::default() };
        output.errors.extend(run.unsuited.map(Diagnostic::in_patterns));
        if options.time_passes {
            let total = |stage| run.functions.iter().map(|function| function.times[stage as usize]).sum();
            output.times = Stage::all()
                .map(|stage| (stage, if stage == Stage::Parse { run.parse_time } else { total(stage) }))
                .collect();
        }
        for function in run.functions {
            output.dumps.push_str(&function.dumps);
            output.errors.extend(function.error.map(|error| source.diagnostic(&error, Some(&function.name))));
            if options.remarks {
                output.remarks.extend(source.remarks(function.remarks, &function.name));
            }
            output.statistics.extend(function.summary.map(|summary| Statistics::new(function.name, &summary)));
        }
        if output.errors.is_empty() || options.keep_going {
            (output.text, output.object) = (run.text, run.object);
        }
        output
    }
}

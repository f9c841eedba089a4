//! Errors and remarks, and the places in a source text that they point at.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A byte offset into the input. Every IR instruction, node and machine instruction carries the offset of the IR
/// instruction that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location(pub(crate) u32);

impl Location {
    /// The location of code that no line of the input asked for.
    pub(crate) const NONE: Self = Self(u32::MAX);

    pub(crate) fn offset(self) -> Option<usize> {
        (self != Self::NONE).then_some(self.0 as usize)
    }
}

impl Default for Location {
    fn default() -> Self {
        Self::NONE
    }
}

/// An error in the input: something malformed, unsupported, or past a limit. Boxed, so that results stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    location: Location,
    help: Option<String>,
    /// The fault is wavesel's, and not the input's.
    is_internal: bool,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    #[cold]
    pub(crate) fn new(location: Location, message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), location, help: None, is_internal: false }))
    }

    /// Runs `work`, and turns a panic in it into an error. Whatever it was changing has to be dropped after one.
    pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let mut error = Self::new(Location::NONE, format!("internal error: {}", cause.unwrap_or("a panic")));
            error.0.is_internal = true;
            Err(error.with_help("this is a fault of wavesel; please report it with the input"))
        })
    }

    pub(crate) fn is_internal(&self) -> bool {
        self.0.is_internal
    }

    /// Adds the way forward.
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Gives the error a location if it has none.
    pub(crate) fn or_at(mut self, location: Location) -> Self {
        if self.0.location == Location::NONE {
            self.0.location = location;
        }
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub(crate) fn location(&self) -> Location {
        self.0.location
    }

    #[cfg(test)]
    pub(crate) fn render(&self, path: &str, text: &str) -> String {
        let before = text.bytes().take(self.0.location.0 as usize);
        self.render_line(path, text, before.filter(|&byte| byte == b'\n').count() + 1, None)
    }

    /// The message, with the file, line, column and a caret. Only that line is read, as a file may have many errors.
    pub(crate) fn render_line(&self, path: &str, text: &str, line: usize, note: Option<String>) -> String {
        let mut group = annotate_snippets::Group::with_title(Level::ERROR.primary_title(self.message()));
        if let Some((before, after)) = self.0.location.offset().and_then(|offset| text.split_at_checked(offset)) {
            // The end of the text is shown as the end of its last line.
            let ended = before.strip_suffix('\n').filter(|_| after.is_empty());
            let start = ended.unwrap_or(before).rfind('\n').map_or(0, |end| end + 1);
            let end = after.find('\n').map_or(text.len(), |length| before.len() + length + 1);
            let caret = AnnotationKind::Primary.span(before.len() - start..before.len() - start);
            let snippet = Snippet::source(&text[start..end]).line_start(line - usize::from(ended.is_some()));
            group = group.element(snippet.path(path).annotation(caret));
        }
        if let Some(note) = note {
            group = group.element(Level::NOTE.message(note));
        }
        if let Some(help) = &self.0.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Whether the transformation that a remark is about took place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Taken,
    Missed,
}

impl Outcome {
    pub(crate) const BOTH: &[Self] = &[Self::Taken, Self::Missed];
}

/// A decision that a user would ask about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Remark {
    /// A short fixed name for the decision, such as `merge` or `spill`.
    pub kind: &'static str,
    pub outcome: Outcome,
    pub location: Location,
    pub message: String,
    /// The other instruction that caused the decision, if any.
    pub cause: Location,
    /// The values that crowd the registers, each with its count of them.
    pub live: Vec<(Location, u32)>,
}

/// The target of the `tracing` event that each remark is too.
pub(crate) const REMARK_TARGET: &str = "wavesel::remark";

/// Collects remarks. While it is off, no message is formatted.
#[derive(Debug, Default)]
pub(crate) struct Remarks {
    enabled: bool,
    list: Vec<Remark>,
    /// The remarks of this kind, outcome and place that stand before this index no longer hold.
    withdrawn: hashbrown::HashMap<(&'static str, Outcome, Location), usize>,
    /// Pairs of an instruction and another that has taken over its work.
    pub takeovers: Vec<(Location, Location)>,
    /// Pairs of a value and a user that has turned out to be a constant, whatever that value is.
    pub discards: Vec<(Location, Location)>,
}

impl Remarks {
    pub fn new(enabled: bool) -> Self {
        Self { enabled, ..Self::default() }
    }

    pub fn enabled(&self) -> bool {
        self.enabled
    }

    pub fn taken(&mut self, kind: &'static str, location: Location, message: impl FnOnce() -> String) {
        if self.enabled {
            self.push(Remark {
                kind,
                outcome: Outcome::Taken,
                location,
                message: message(),
                cause: Location::NONE,
                live: Vec::new(),
            });
        }
    }

    /// `cause` is the instruction that stood in the way, or [`Location::NONE`].
    pub fn missed(
        &mut self,
        kind: &'static str,
        location: Location,
        cause: Location,
        message: impl FnOnce() -> String,
    ) {
        if self.enabled {
            self.push(Remark { kind, outcome: Outcome::Missed, location, message: message(), cause, live: Vec::new() });
        }
    }

    /// Says where registers run short.
    pub fn crowded(&mut self, location: Location, message: String, live: Vec<(Location, u32)>) {
        self.push(Remark {
            kind: "pressure",
            outcome: Outcome::Missed,
            location,
            message,
            cause: Location::NONE,
            live,
        });
    }

    /// Says what limits a finished function's waves, if anything does.
    pub fn occupancy(&mut self, function: Location, limit: Option<&str>) {
        if let Some(limit) = limit {
            self.missed("occupancy", function, Location::NONE, || limit.into());
        }
    }

    /// Takes back what earlier stages have said of an instruction that is now changed.
    pub fn withdraw(&mut self, kind: &'static str, outcomes: &[Outcome], location: Location) {
        if self.enabled {
            self.withdrawn.extend(outcomes.iter().map(|&outcome| ((kind, outcome, location), self.list.len())));
        }
    }

    /// Takes back each remark for which `holds` is false.
    pub fn retain(&mut self, holds: impl Fn(&Remark) -> bool) {
        let withdrawn = std::mem::take(&mut self.withdrawn);
        let stands = |index: usize, it: &Remark| {
            withdrawn.get(&(it.kind, it.outcome, it.location)).is_none_or(|&end| index >= end)
        };
        let all = std::mem::take(&mut self.list).into_iter().enumerate();
        self.list = all.filter(|(index, it)| stands(*index, it) && holds(it)).map(|(_, remark)| remark).collect();
    }

    pub fn taken_over(&mut self, location: Location, by: Location) {
        if self.enabled {
            self.takeovers.push((location, by));
        }
    }

    fn push(&mut self, remark: Remark) {
        let (kind, taken, offset) = (remark.kind, remark.outcome == Outcome::Taken, remark.location.offset());
        tracing::info!(target: REMARK_TARGET, kind, taken, offset, "{}", remark.message);
        self.list.push(remark);
    }

    pub fn into_list(mut self) -> Vec<Remark> {
        self.retain(|_| true);
        self.list
    }
}

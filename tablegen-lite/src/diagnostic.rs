//! Errors, each with its place, the other places that explain it, and a way forward.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::evaluate::ANONYMOUS;
use crate::source::{Sources, Span};

/// How many errors one report shows.
const SHOWN_LIMIT: usize = 100;

/// One error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    message: String,
    /// The first label is the error's own place.
    labels: Vec<(Span, String)>,
    help: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self::unplaced(message).label(span, "")
    }

    pub(crate) fn unplaced(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), labels: Vec::new(), help: None }))
    }

    /// Points at another place that explains the error.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.0.labels.push((span, text.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Suggests the candidate that is closest to a misspelled name, if one is close.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, candidates) {
            Some(candidate) => self.help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// Ties an error in a class or multiclass to the definition that used it. The user's file comes first.
    pub(crate) fn blame(mut self, sources: &Sources, site: Span, extent: Span, name: &str) -> Self {
        let labels = &mut self.0.labels;
        if labels.iter().any(|&(span, _)| extent.contains(span)) {
            return self;
        }
        let text = if name.starts_with(ANONYMOUS) {
            "in this definition".into()
        } else {
            format!("in the definition of `{name}`")
        };
        labels.push((site, text));
        if sources.in_library(labels[0].0) && !sources.in_library(site) {
            labels[0].1 = "the error arises here".into();
            labels.rotate_right(1);
        }
        self
    }

    fn key(&self) -> (Option<Span>, &str) {
        (self.0.labels.first().map(|label| label.0), &self.0.message)
    }

    fn render(&self, sources: &Sources) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.0.message));
        let mut files = Vec::new();
        for (span, _) in &self.0.labels {
            if !files.contains(&span.file) {
                files.push(span.file);
            }
        }
        for index in files {
            let labels = self.0.labels.iter().enumerate().filter(|(_, (span, _))| span.file == index);
            let annotations = labels.map(|(position, (span, text))| {
                let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(span.start as usize..span.end as usize).label((!text.is_empty()).then_some(text))
            });
            let file = sources.file(index);
            group = group.element(Snippet::source(&file.text).path(&file.path).annotations(annotations));
        }
        if let Some(help) = &self.0.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let (lowered, tolerance) = (name.to_lowercase(), (name.len() / 3).clamp(1, 4));
    let near = candidates.into_iter().filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance);
    let scored = near.map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate));
    scored.filter(|&(distance, _)| distance <= tolerance && distance < name.len()).min().map(|(_, name)| name)
}

/// All the errors of a run, rendered, in the order of their places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    rendered: Box<str>,
    /// The cause of the first error.
    pub message: Box<str>,
    /// Its way forward.
    pub help: Option<Box<str>>,
    /// Its file, line and column.
    pub place: Option<(Box<str>, usize, usize)>,
}

impl Report {
    pub(crate) fn new(sources: &Sources, mut errors: Vec<Diagnostic>) -> Self {
        errors.sort_by(|a, b| a.key().cmp(&b.key()));
        errors.dedup_by(|a, b| a.key() == b.key());
        let mut parts: Vec<_> = errors.iter().take(SHOWN_LIMIT).map(|error| error.render(sources)).collect();
        if errors.len() > SHOWN_LIMIT {
            parts.push(format!("error: more errors follow; the limit is {SHOWN_LIMIT} a run"));
        }
        let first = errors.first().map(|error| &*error.0);
        let place = |&(span, _): &(Span, String)| {
            let place = sources.place(span);
            (place.path.into(), place.line as usize, sources.column(span))
        };
        Self {
            rendered: parts.join("\n\n").into(),
            message: first.map_or("", |error| &error.message).into(),
            help: first.and_then(|error| error.help.as_deref()).map(Into::into),
            place: first.and_then(|error| error.labels.first()).map(place),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.rendered)
    }
}

impl std::error::Error for Report {}

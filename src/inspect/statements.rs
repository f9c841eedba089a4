//! Cuts the input into the statements that explanations show, as they were written.

use std::borrow::Cow;

use crate::diagnostic::Location;
use crate::forms::ir;

/// The text of an input, with the places at which its labels and instructions begin.
pub struct Statements<'a> {
    text: &'a str,
    starts: Vec<Location>,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str, module: &ir::Module) -> Self {
        let mut starts = Vec::new();
        for body in module.functions.iter().flat_map(|function| &function.body) {
            starts.extend(body.blocks.iter().map(|block| block.location));
            starts.extend(body.blocks.iter().flat_map(|block| &block.instructions).map(|&id| body[id].location));
        }
        starts.sort_unstable();
        Self { text, starts }
    }

    /// Up to the next statement.
    fn from(&self, start: Location) -> &'a str {
        let next = self.starts.get(self.starts.partition_point(|&other| other <= start));
        let end = next.and_then(|next| next.offset()).unwrap_or(self.text.len());
        start.offset().and_then(|start| self.text.get(start..end)).unwrap_or_default()
    }

    /// The name or the word that stands here.
    pub fn name(&self, start: Location) -> String {
        ir::readable(ir::leading_name(self.from(start))).into()
    }

    /// Without comments. There is at least one, and those after the first may be blank.
    pub fn lines(&self, start: Location) -> Vec<String> {
        let (mut lines, mut depth) = (Vec::<String>::new(), 0);
        for line in self.from(start).split('\n').map(|line| ir::before_unquoted(line, &[';', '\r']).trim()) {
            let is_open =
                depth > 0 || lines.iter().rfind(|it| !it.is_empty()).is_none_or(|it| it.ends_with([',', '=']));
            if !is_open && begins_anew(line) {
                break;
            }
            for unquoted in line.split('"').step_by(2) {
                depth += unquoted.matches(['(', '[', '{']).count() as isize;
                depth -= unquoted.matches([')', ']', '}']).count() as isize;
            }
            lines.push(ir::readable(line).into());
            if depth < 0 {
                break;
            }
        }
        lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(1, |last| last + 1));
        lines
    }

    /// The label of a block, unless that begins at its first statement, which may be a debug record.
    pub fn label(&self, block: Location) -> Option<String> {
        let text = ir::before_unquoted(self.from(block), &[';', '\n', '\r']).trim_end();
        text.ends_with(':').then(|| Cow::into_owned(ir::readable(text)))
    }
}

/// Whether a line ends the function, or begins something that the reader drops, such as an assumption.
fn begins_anew(line: &str) -> bool {
    let name = ir::leading_name(line);
    matches!(name, "call" | "tail" | "musttail" | "notail" | "uselistorder")
        || name.starts_with(['}', '#']) && !name[1..].starts_with(|next: char| next.is_ascii_digit())
        || line[name.len()..].trim_start().starts_with('=')
}

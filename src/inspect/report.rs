//! An explanation as text: each IR instruction, and under it what it became.
//!
//! ```text
//!     9 divergent  %i = add i32 %first, %lane
//!                    v_add_u32_e32 v0, s10, v0     AddVector  src/target/rules/select/integer.td:9
//!                    why: it uses %lane (line 7), which differs between lanes
//! ```

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::escape::visible;
use super::{Entry, Explained, Explanation, Reason, Rule, Step};

const TITLE: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const UNIFORM: Style = AnsiColor::Blue.on_default();
const DIVERGENT: Style = AnsiColor::Yellow.on_default();
const CODE: Style = AnsiColor::Green.on_default();
const TAKEN: Style = AnsiColor::Cyan.on_default();
const MISSED: Style = AnsiColor::Red.on_default();

/// Rules line up after instructions of up to this length.
const CODE_COLUMNS: usize = 52;
const INDENT: &str = "                   ";

/// Text in a style, which is only used under `{:#}`.
fn paint(out: &mut Formatter<'_>, style: Style, text: impl Display) -> fmt::Result {
    if out.alternate() { write!(out, "{style}{text}{style:#}") } else { write!(out, "{text}") }
}

fn detail(out: &mut Formatter<'_>, style: Style, text: impl Display) -> fmt::Result {
    out.write_str(INDENT)?;
    paint(out, style, text)?;
    writeln!(out)
}

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (index, function) in self.functions.iter().enumerate() {
            out.write_str(if index == 0 { "" } else { "\n" })?;
            print_function(function, out)?;
        }
        Ok(())
    }
}

fn print_function(function: &Explained, out: &mut Formatter<'_>) -> fmt::Result {
    paint(out, TITLE, visible(&function.entries[0].name))?;
    if let Some((gpu, cost)) = function.gpu.zip(function.statistics.as_ref()) {
        write!(out, " on {gpu}: {} instructions, {} bytes, ", cost.instructions, cost.code_bytes)?;
        write!(out, "{} SGPRs, {} VGPRs, occupancy {}", cost.sgprs, cost.vgprs, cost.occupancy)?;
    }
    writeln!(out)?;
    let mut were_inlined = false;
    for (index, entry) in function.entries.iter().enumerate() {
        let begins_inlined = entry.inlined && !std::mem::replace(&mut were_inlined, true);
        for label in begins_inlined.then_some("inlined from other functions:").into_iter().chain(entry.label.as_deref())
        {
            paint(out, TITLE, visible(label))?;
            writeln!(out)?;
        }
        if index > 0 || !entry.code.is_empty() || !entry.remarks.is_empty() {
            print_entry(function, entry, out)?;
        }
    }
    Ok(())
}

fn print_entry(function: &Explained, entry: &Entry, out: &mut Formatter<'_>) -> fmt::Result {
    paint(out, FAINT, format_args!("{:>5} ", entry.line()))?;
    match entry.uniform {
        Some(true) => paint(out, UNIFORM, "uniform    ")?,
        Some(false) => paint(out, DIVERGENT, "divergent  ")?,
        None => out.write_str("           ")?,
    }
    write!(out, "{}", visible(&entry.text))?;
    entry
        .compiled_from
        .iter()
        .try_for_each(|source| paint(out, FAINT, format_args!("  ; {}", visible(&source.to_string()))))?;
    writeln!(out)?;
    for (line, text) in (entry.line() + 1..).zip(&entry.continued) {
        paint(out, FAINT, format_args!("{line:>5} "))?;
        writeln!(out, "{:13}{}", "", visible(text))?;
    }
    for instruction in &entry.code {
        out.write_str(INDENT)?;
        paint(out, CODE, visible(&instruction.text))?;
        if let Some(rule) = &instruction.rule {
            let padding = CODE_COLUMNS.saturating_sub(instruction.text.len());
            paint(out, FAINT, format_args!("{:padding$}  {rule}", ""))?;
        }
        writeln!(out)?;
    }
    entry.absorbed_by.iter().try_for_each(|stage| detail(out, FAINT, absorption(function, entry, stage)))?;
    entry
        .merged_into
        .iter()
        .try_for_each(|other| detail(out, FAINT, format_args!("merged into {}", named(function, *other))))?;
    entry.rewrites.iter().try_for_each(|rule| detail(out, FAINT, format_args!("rewritten by {rule}")))?;
    if !entry.divergence.is_empty() {
        detail(out, DIVERGENT, format_args!("why: {}", visible(&sentence(&entry.divergence))))?;
    }
    for remark in &entry.remarks {
        detail(out, if remark.taken { TAKEN } else { MISSED }, visible(&remark.decision()))?;
    }
    Ok(())
}

fn named(function: &Explained, entry: usize) -> String {
    format!("{} (line {})", visible(&function.entries[entry].name), function.entries[entry].line())
}

fn absorption(function: &Explained, entry: &Entry, stage: &str) -> String {
    let named = |&other: &usize| named(function, other);
    let Some(end) = entry.code_at else {
        let why = if entry.name.starts_with('%') { "no code depends on it" } else { "it has no effect here" };
        return format!("dead: {why}, and {stage} removes it");
    };
    let replacements: Vec<_> = entry.absorbed_into.iter().map(named).collect();
    let onward =
        if entry.absorbed_into.contains(&end) { String::new() } else { format!(", and from there {}", named(&end)) };
    format!("no code of its own after {stage}: see {}{onward}", replacements.join(", "))
}

impl Display for Rule {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}  {}:{}", visible(&self.name), visible(&self.file), self.line)
    }
}

impl Reason {
    pub(super) const ALL: [Self; 6] =
        [Self::Operand, Self::Join, Self::AfterLoop, Self::Distant, Self::Source, Self::Assumed];

    /// What stands between a value and the next of its chain.
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Operand => "uses",
            Self::Join => "joins the lanes parted by",
            Self::AfterLoop => "follows a loop that lanes leave one by one at",
            Self::Distant => "through further values depends on",
            Self::Source => "differs between lanes",
            Self::Assumed => "is taken to be divergent",
        }
    }
}

fn sentence(chain: &[Step]) -> String {
    let clause = |(index, step): (usize, &Step)| match index {
        0 => format!("it {}", step.reason.phrase()),
        _ => format!(" {} (line {}), which {}", step.name, step.line, step.reason.phrase()),
    };
    chain.iter().enumerate().map(clause).collect()
}

//! What the functions of many files cost, as a table or as CSV.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::escape;
use crate::Statistics;

/// One of the figures in [`Statistics`].
pub struct Metric {
    /// As JSON and CSV spell it.
    pub key: &'static str,
    pub heading: &'static str,
    pub of: fn(&Statistics) -> u32,
    pub more_is_better: bool,
}

const fn cost(key: &'static str, heading: &'static str, of: fn(&Statistics) -> u32) -> Metric {
    Metric { key, heading, of, more_is_better: false }
}

pub const METRICS: [Metric; 10] = [
    cost("code_bytes", "code bytes", |it| it.code_bytes),
    cost("instructions", "instructions", |it| it.instructions),
    cost("sgprs", "SGPRs", |it| it.sgprs),
    cost("vgprs", "VGPRs", |it| it.vgprs),
    cost("spilled_sgprs", "SGPR spills", |it| it.spilled_sgprs),
    cost("spilled_vgprs", "VGPR spills", |it| it.spilled_vgprs),
    cost("scratch_bytes", "scratch", |it| it.scratch_bytes),
    cost("lds_bytes", "LDS", |it| it.lds_bytes),
    Metric { more_is_better: true, ..cost("occupancy", "occupancy", |it| it.occupancy) },
    cost("cycles", "cycles", |it| it.cycles),
];

/// What one function of one file costs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The name of the input.
    pub file: String,
    /// The function, and its figures.
    #[serde(flatten)]
    pub statistics: Statistics,
}

/// What many functions cost. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Measurements {
    /// In the order in which they were added.
    pub functions: Vec<Measurement>,
}

impl Measurement {
    pub(super) fn label(&self) -> String {
        escape::visible(&format!("{}:{}", self.file, self.statistics.function)).into()
    }
}

impl Measurements {
    /// Adds the [`Output::statistics`](crate::Output::statistics) of a file.
    pub fn add(&mut self, file: &str, statistics: Vec<Statistics>) {
        self.functions.extend(statistics.into_iter().map(|statistics| Measurement { file: file.into(), statistics }));
    }

    /// A heading, and a line for each function.
    pub fn csv(&self) -> String {
        let mut text = format!("file,function,{}\n", METRICS.map(|metric| metric.key).join(","));
        for Measurement { file, statistics } in &self.functions {
            let figures = METRICS.map(|metric| (metric.of)(statistics).to_string()).join(",");
            text += &format!("{},{},{figures}\n", escape::csv(file), escape::csv(&statistics.function));
        }
        text
    }
}

impl Display for Measurements {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let row = |figures: [String; METRICS.len()], label: String| figures.into_iter().chain([label]).collect();
        let mut rows = vec![row(METRICS.map(|metric| metric.heading.into()), "function".into())];
        for function in &self.functions {
            rows.push(row(METRICS.map(|metric| (metric.of)(&function.statistics).to_string()), function.label()));
        }
        if self.functions.len() > 1 {
            let total =
                |metric: Metric| self.functions.iter().map(|it| u64::from((metric.of)(&it.statistics))).sum::<u64>();
            rows.push(row(
                METRICS.map(|metric| total(metric).to_string()),
                format!("total of {} functions", self.functions.len()),
            ));
        }
        table(&rows, out)
    }
}

/// Columns of figures, aligned to the right, and last a name of any length.
pub fn table(rows: &[Vec<String>], out: &mut Formatter<'_>) -> fmt::Result {
    let columns = rows.first().map_or(0, |row| row.len() - 1);
    let widths: Vec<_> =
        (0..columns).map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0)).collect();
    for row in rows {
        row.iter().zip(&widths).try_for_each(|(cell, width)| write!(out, "{cell:>width$}  "))?;
        writeln!(out, "{}", row[columns])?;
    }
    Ok(())
}

//! Compares two configurations as changes to GPU compilers are reviewed: by the functions that are affected.

use std::fmt::{self, Display, Formatter};

use hashbrown::HashMap;
use serde::Serialize;

use super::escape;
use super::measurements::{METRICS, Measurement, Measurements, Metric, table};

/// How many of the most helped and of the most hurt functions are named.
const MOST_NAMED: usize = 5;

/// The difference between two [`Measurements`] of the same files. It displays as a report.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The functions that both have.
    pub functions: usize,
    /// Those of them in which any figure differs.
    pub affected: usize,
    /// The functions that only the first has, as `file:function`.
    pub lost: Vec<String>,
    /// The functions that only the second has.
    pub gained: Vec<String>,
    /// One for each figure.
    pub effects: Vec<Effect>,
}

/// What happened to one figure.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The name of a field of [`Statistics`](crate::Statistics).
    pub metric: &'static str,
    /// The total of the affected functions in the first configuration.
    pub before: u64,
    /// The same in the second.
    pub after: u64,
    /// In how many functions the figure got better.
    pub helped: usize,
    /// In how many it got worse.
    pub hurt: usize,
    /// The first few by relative change.
    pub most_helped: Vec<Change>,
    /// Likewise.
    pub most_hurt: Vec<Change>,
}

/// One figure of one function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// As `file:function`.
    pub function: String,
    /// In the first configuration.
    pub before: u32,
    /// In the second.
    pub after: u32,
}

type Pair<'a> = (&'a Measurement, &'a Measurement);

impl Comparison {
    /// Pairs functions by their file and name.
    pub fn new(before: &Measurements, after: &Measurements) -> Self {
        fn key(it: &Measurement) -> (&str, &str) {
            (&it.file, &it.statistics.function)
        }
        let [olds, news] =
            [before, after].map(|side| side.functions.iter().map(|it| (key(it), it)).collect::<HashMap<_, _>>());
        let missing = |side: &Measurements, others: &HashMap<_, _>| {
            side.functions.iter().filter(|it| !others.contains_key(&key(it))).map(Measurement::label).collect()
        };
        let pairs: Vec<Pair<'_>> =
            after.functions.iter().filter_map(|new| Some((*olds.get(&key(new))?, new))).collect();
        let affected: Vec<_> = pairs.iter().copied().filter(|(old, new)| old != new).collect();
        Self {
            functions: pairs.len(),
            affected: affected.len(),
            lost: missing(before, &news),
            gained: missing(after, &olds),
            effects: METRICS.iter().map(|metric| Effect::new(metric, &affected)).collect(),
        }
    }

    /// A heading, and a line for each figure.
    pub fn csv(&self) -> String {
        let line = |it: &Effect| {
            let [helped, hurt] = [&it.most_helped, &it.most_hurt]
                .map(|most| most.first().map_or(String::new(), |it| escape::csv(&it.function)));
            let (functions, affected) = (self.functions, self.affected);
            format!(
                "{},{functions},{affected},{},{},{},{},{helped},{hurt}\n",
                it.metric, it.before, it.after, it.helped, it.hurt
            )
        };
        let lines: String = self.effects.iter().map(line).collect();
        format!("metric,functions,affected,before,after,helped,hurt,most_helped,most_hurt\n{lines}")
    }
}

impl Effect {
    fn new(metric: &Metric, affected: &[Pair<'_>]) -> Self {
        let figures =
            || affected.iter().map(|(old, new)| ((metric.of)(&old.statistics), (metric.of)(&new.statistics), new));
        let changes = figures().filter(|(before, after, _)| before != after);
        let mut changes: Vec<_> =
            changes.map(|(before, after, new)| Change { function: new.label(), before, after }).collect();
        let size = |change: &Change| relative(change.before.into(), change.after.into()).abs();
        changes.sort_by(|a, b| {
            size(b).total_cmp(&size(a)).then(b.before.abs_diff(b.after).cmp(&a.before.abs_diff(a.after)))
        });
        let (helped, hurt): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|it| (it.after > it.before) == metric.more_is_better);
        Self {
            metric: metric.key,
            before: figures().map(|(before, ..)| u64::from(before)).sum(),
            after: figures().map(|(_, after, _)| u64::from(after)).sum(),
            helped: helped.len(),
            hurt: hurt.len(),
            most_helped: helped.into_iter().take(MOST_NAMED).collect(),
            most_hurt: hurt.into_iter().take(MOST_NAMED).collect(),
        }
    }
}

fn relative(before: u64, after: u64) -> f64 {
    (after as f64 - before as f64) / before as f64
}

fn figures(before: u64, after: u64) -> Vec<String> {
    let change = match before {
        _ if before == after => String::new(),
        0 => "new".into(),
        _ => format!("{:+.1}%", 100.0 * relative(before, after)),
    };
    vec![before.to_string(), after.to_string(), change]
}

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "Affected: {} of {}", self.affected, tablegen_lite::count(self.functions, "function"))?;
        self.lost.iter().try_for_each(|function| writeln!(out, "Compiles only before: {function}"))?;
        self.gained.iter().try_for_each(|function| writeln!(out, "Compiles only after: {function}"))?;
        if self.affected == 0 {
            return Ok(());
        }
        let mut totals =
            vec![["before", "after", "change", "helped", "hurt", "total of the affected"].map(String::from).to_vec()];
        for (it, metric) in self.effects.iter().zip(&METRICS) {
            totals.push(
                [figures(it.before, it.after), vec![it.helped.to_string(), it.hurt.to_string(), metric.heading.into()]]
                    .concat(),
            );
        }
        writeln!(out)?;
        table(&totals, out)?;
        for (effect, metric) in self.effects.iter().zip(&METRICS) {
            for (word, changes) in [("helped", &effect.most_helped), ("hurt", &effect.most_hurt)] {
                let row = |it: &Change| {
                    [vec![String::new()], figures(it.before.into(), it.after.into()), vec![it.function.clone()]]
                        .concat()
                };
                if !changes.is_empty() {
                    writeln!(out, "\nMost {word} in {}:", metric.heading)?;
                    table(&changes.iter().map(row).collect::<Vec<_>>(), out)?;
                }
            }
        }
        Ok(())
    }
}

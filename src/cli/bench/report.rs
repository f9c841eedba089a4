//! Sums the samples of a benchmark, and prints them.

use std::fmt::{self, Formatter};
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::{Arguments, Sample, Samples};

const SLOWEST: usize = 5;

/// Seconds, over the rounds.
#[derive(Clone, Copy, Serialize)]
struct Spread {
    median: f64,
    least: f64,
    most: f64,
}

impl Spread {
    fn of(rounds: u32, time: impl Fn(usize) -> Duration) -> Self {
        let mut times: Vec<_> = (0..rounds as usize).map(time).collect();
        times.sort_unstable();
        let (last, at) = (times.len() - 1, |place: usize| times[place].as_secs_f64());
        Self { median: (at(last / 2) + at(last.div_ceil(2))) / 2.0, least: at(0), most: at(last) }
    }

    fn rate(self, instructions: u64) -> Self {
        let rate = |seconds| instructions as f64 / seconds;
        Self { median: rate(self.median), least: rate(self.most), most: rate(self.least) }
    }
}

#[derive(Serialize)]
struct Row {
    name: String,
    seconds: Spread,
    instructions_a_second: Spread,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_seconds: Option<Spread>,
}

#[derive(Serialize)]
struct Beside {
    program: String,
    /// The files that both compile, and what each takes for them.
    files: usize,
    seconds: Spread,
    wavesel_seconds: Spread,
}

#[derive(Serialize)]
pub struct Report {
    files: usize,
    ir_instructions: u64,
    rounds: u32,
    stages: Vec<Row>,
    /// With the reading of the files and the joining of the output, which belong to no stage.
    total: Row,
    slowest: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    beside: Option<Beside>,
}

type Measured<'a> = (&'a Path, Samples);

fn instructions(files: &[Measured]) -> u64 {
    files.iter().map(|(_, samples)| samples.own[0].instructions).sum()
}

impl Report {
    /// There is at least one file, with a sample of each round.
    pub fn new(measured: &[Measured], arguments: &Arguments) -> Self {
        let rounds = arguments.rounds;
        let row = |name: &str, files: &[Measured], time: &dyn Fn(&Sample) -> Duration| {
            let sum = |list: fn(&Samples) -> &[Sample]| {
                Spread::of(rounds, |round| files.iter().map(|it| time(&list(&it.1)[round])).sum())
            };
            let (seconds, baseline_seconds) =
                (sum(|it| &it.own), arguments.against.as_ref().map(|_| sum(|it| &it.baseline)));
            Row {
                name: name.into(),
                seconds,
                instructions_a_second: seconds.rate(instructions(files)),
                baseline_seconds,
            }
        };
        let stages = measured[0].1.own[0].stages.iter().enumerate();
        let stages = stages.map(|(place, (stage, _))| row(stage.name(), measured, &|sample| sample.stages[place].1));
        let file = |one: &[Measured]| row(&one[0].0.to_string_lossy(), one, &|sample| sample.total);
        let mut slowest: Vec<_> = measured.chunks(1).map(file).collect();
        slowest.sort_by(|first, second| second.seconds.median.total_cmp(&first.seconds.median));
        slowest.truncate(SLOWEST);
        let shared = || measured.iter().map(|it| &it.1).filter(|samples| samples.peer.len() == rounds as usize);
        Self {
            files: measured.len(),
            ir_instructions: instructions(measured),
            rounds,
            stages: stages
                .filter(|row| row.seconds.most > 0.0 || row.baseline_seconds.is_some_and(|it| it.most > 0.0))
                .collect(),
            total: row("total", measured, &|sample| sample.total),
            slowest,
            against: arguments.against.clone(),
            beside: arguments.beside.as_ref().map(|program| Beside {
                program: program.display().to_string(),
                files: shared().count(),
                seconds: Spread::of(rounds, |round| shared().map(|it| it.peer[round]).sum()),
                wavesel_seconds: Spread::of(rounds, |round| shared().map(|it| it.own[round].total).sum()),
            }),
        }
    }
}

/// `-` where there was no time to divide by.
fn finite(number: f64, decimals: usize) -> String {
    if number.is_finite() { format!("{number:.decimals$}") } else { "-".into() }
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (Spread { median, least, most }, rate) = (self.seconds, self.instructions_a_second);
        write!(out, "{:>10.3}{:>10.3}{:>10.3}", 1e3 * median, 1e3 * least, 1e3 * most)?;
        [rate.median, rate.least, rate.most]
            .iter()
            .try_for_each(|rate| write!(out, "{:>10}", finite(rate / 1e6, 2)))?;
        if let Some(baseline) = self.baseline_seconds {
            write!(out, "{:>13.3}{:>8}", 1e3 * baseline.median, finite(baseline.median / median, 2))?;
        }
        writeln!(out, "  {}", self.name.escape_debug())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let count = tablegen_lite::count;
        let (files, rounds) = (count(self.files, "file"), count(self.rounds as usize, "round"));
        writeln!(out, "{files}, {}, {rounds}", count(self.ir_instructions as usize, "IR instruction"))?;
        self.against
            .iter()
            .try_for_each(|flags| writeln!(out, "The baseline has `{flags}`. The ratio is its time over this one."))?;
        writeln!(out, "\n{:>30}{:>30}", "milliseconds", "million instructions/s")?;
        ["median", "least", "most"].repeat(2).iter().try_for_each(|title| write!(out, "{title:>10}"))?;
        writeln!(out, "{}", if self.against.is_some() { "  baseline ms   ratio" } else { "" })?;
        self.stages.iter().chain([&self.total]).try_for_each(|row| row.fmt(out))?;
        writeln!(out, "\nThe slowest files:")?;
        self.slowest.iter().try_for_each(|row| row.fmt(out))?;
        let Some(Beside { program, files, seconds, wavesel_seconds }) = &self.beside else { return Ok(()) };
        let ([median, least, most], ratio) =
            ([seconds.median, seconds.least, seconds.most].map(|it| 1e3 * it), seconds.median / wavesel_seconds.median);
        writeln!(
            out,
            "\n{program} -O2 compiles {files} of them in {median:.1} ms ({least:.1} to {most:.1}), without its start-up."
        )?;
        writeln!(out, "That is {} times as long as wavesel takes for those.", finite(ratio, 1))
    }
}

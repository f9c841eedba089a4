//! Runs z3.

use std::io::{self, Write};
use std::process::{Command, Stdio};

/// The work that z3 may spend on a query, in its own units. Unlike a time, it gives the same answer on every machine.
const EFFORT_LIMIT: u32 = 10_000_000;
const SEPARATOR: &str = "end-of-answer";

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Unsatisfiable,
    /// The values of the inputs `x0`, `x1` and so on.
    Model(Vec<u128>),
    Unknown,
}

pub fn is_installed() -> bool {
    Command::new("z3").arg("--version").stdout(Stdio::null()).status().is_ok_and(|status| status.success())
}

/// Answers queries, each given with its number of inputs.
pub fn solve(queries: &[(String, usize)]) -> io::Result<Vec<Answer>> {
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let script = queries.iter().map(|(query, inputs)| {
        let values: String = (0..*inputs).map(|input| format!("(eval x{input} :completion true)\n")).collect();
        format!("(reset)\n(set-option :rlimit {EFFORT_LIMIT})\n{query}(check-sat)\n{values}(echo \"{SEPARATOR}\")\n")
    });
    let script: String = script.collect();
    let mut z3 = Command::new("z3").arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = z3.stdin.take().expect("the input is piped");
    let output = std::thread::scope(|scope| {
        scope.spawn(move || input.write_all(script.as_bytes()));
        z3.wait_with_output()
    })?;
    let text = String::from_utf8_lossy(&output.stdout);
    let mut answers: Vec<_> = text.split(SEPARATOR).zip(queries).map(|(text, query)| answer(text, query.1)).collect();
    answers.resize_with(queries.len(), || Answer::Unknown);
    Ok(answers)
}

/// An error about the query comes before the verdict, and so makes it unknown.
fn answer(text: &str, inputs: usize) -> Answer {
    let value = |word: &str| match word.split_at_checked(2)? {
        ("#x", digits) => u128::from_str_radix(digits, 16).ok(),
        ("#b", digits) => u128::from_str_radix(digits, 2).ok(),
        _ => None,
    };
    let mut words = text.split_whitespace();
    match words.next() {
        Some("unsat") => Answer::Unsatisfiable,
        Some("sat") => words
            .map(value)
            .collect::<Option<Vec<_>>>()
            .filter(|model| model.len() == inputs)
            .map_or(Answer::Unknown, Answer::Model),
        _ => Answer::Unknown,
    }
}

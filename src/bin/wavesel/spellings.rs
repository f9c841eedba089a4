//! llc writes its long flags with one dash.

use std::ffi::OsString;

const FLAGS: [&str; 12] = [
    "march",
    "mattr",
    "mcpu",
    "mtriple",
    "run-pass",
    "stop-after",
    "time-passes",
    "verify",
    "verify-machineinstrs",
    "filetype",
    "help",
    "version",
];

/// Gives each such flag its second dash.
pub fn modernize(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    arguments.map(|argument| match argument.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(flag) if FLAGS.contains(&flag.split('=').next().unwrap_or(flag)) => format!("--{flag}").into(),
        _ => argument,
    })
}

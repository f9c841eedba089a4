//! The `wavesel` command.

use std::process::ExitCode;

/// It reuses what one stage frees for the next, where the system's allocator maps and faults it in anew.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    wavesel::cli::run(std::env::args_os().skip(1)).into()
}

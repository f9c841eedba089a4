//! Times an installed llc, for comparison.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::FileType;

use crate::cli::Failure;
use crate::cli::options::{Compilation, Product};

pub struct Peer {
    program: PathBuf,
    flags: Vec<String>,
}

impl Peer {
    pub fn new(program: &Path, compilation: &Compilation, product: &Product) -> Result<Self, Failure> {
        let options = product.options(compilation);
        let flags = vec![
            "-O2".into(),
            options.triple.map_or("-march=amdgcn".into(), |triple| format!("-mtriple={triple}")),
            format!("-mcpu={}", options.gpu.unwrap_or_default()),
            format!("-mattr={}", options.features),
            format!("-filetype={}", if options.file_type == FileType::Assembly { "asm" } else { "obj" }),
        ];
        let peer = Self { program: program.into(), flags };
        match peer.wall_time(None) {
            Some(_) => Ok(peer),
            None => Err(Failure::Call(format!("error: `{} {}` does not run", program.display(), peer.flags.join(" ")))),
        }
    }

    /// Of the whole process. Without a file it compiles an empty module.
    fn wall_time(&self, file: Option<&Path>) -> Option<Duration> {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(["-o", "-", "--"]).args(file);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        command.status().ok()?.success().then(|| start.elapsed())
    }

    /// Without its start-up, which is timed anew since it drifts by more than a small file takes. `None` if llc fails.
    pub fn time(&self, file: &Path) -> Option<Duration> {
        Some(self.wall_time(Some(file))?.saturating_sub(self.wall_time(None)?))
    }
}

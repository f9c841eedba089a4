//! What the targets share: options that vary with the input, and a mutator for text.

mod mutator;

pub use mutator::mutate;
use wavesel::Options;

const GPUS: [&str; 7] = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx1010", "gfx1030"];

/// The length chooses the GPU, so that any ordinary file is a seed.
pub fn options(input: &[u8]) -> Options {
    let mut options = Options::default();
    options.gpu = Some(GPUS[input.len() % GPUS.len()].into());
    options.keep_going = true;
    options.verify = true;
    options.remarks = true;
    options.jobs = 1;
    options
}

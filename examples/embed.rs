//! Compiles IR from a program: `cargo run --example embed`.

use wavesel::{Compiler, Diagnostic, Options};

fn main() -> Result<(), Diagnostic> {
    let mut options = Options::default();
    options.gpu = Some("gfx1030".into());
    options.remarks = true;
    let compiler = Compiler::new(options)?;

    let output = compiler.compile("saxpy.ll", include_str!("saxpy.ll"));
    if let Some(error) = output.errors.into_iter().next() {
        return Err(error);
    }
    print!("{}", output.text);
    for remark in &output.remarks {
        println!("{remark}");
    }
    for function in &output.statistics {
        println!("{}: {} bytes, {} VGPRs", function.function, function.code_bytes, function.vgprs);
    }
    Ok(())
}

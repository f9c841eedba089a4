//! Evaluates the `.td` files and writes the tables that the library includes.

mod encodings;
mod instructions;
mod meanings;
mod native;
mod operations;
#[path = "../src/matcher/phase.rs"]
mod phase;
mod rules;
#[path = "../src/matcher/signature.rs"]
mod signature;
mod syntax;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use tablegen_lite::{Program, Records};

use crate::phase::Phase;

use instructions::families;

const ROOT: &str = "src/target/target.td";
/// Read apart from the rest, since files of patterns never see them.
const ENCODINGS: &str = "src/target/encodings/encodings.td";
const SHAPES: &str = "src/target/instructions/shapes.td";

/// The generated files, each with its name.
fn generate(records: &Records, encodings: &Records, shapes: &Records) -> Vec<(&'static str, String)> {
    let mut terms = meanings::Terms::default();
    let compiled = tablegen_lite::rules::compile(records, &signature::signature, &Phase::ALL.map(Phase::tiers));
    let renames = instructions::names::Renames::new(encodings);
    vec![
        ("operations.rs", operations::generate(records, &mut terms)),
        ("meanings.rs", meanings::of_instructions(records, &mut terms)),
        ("terms.rs", terms.generate()),
        ("features.rs", instructions::features(records)),
        ("instructions.rs", instructions::instructions(records, &renames)),
        ("matrices.rs", families::matrices(records) + &families::block_products(records)),
        ("conversions.rs", families::conversions(records)),
        ("images.rs", families::images(records)),
        ("shapes.rs", instructions::shapes::generate(records, shapes)),
        ("encodings.rs", encodings::generate(records, encodings, &renames)),
        ("vocabulary.rs", rules::vocabulary(records)),
        ("rules.rs", rules::tables(records, &compiled)),
        ("native.rs", native::generate(records, &compiled)),
        ("sources.rs", rules::sources(records)),
    ]
}

fn read(root: &str) -> Program {
    let mut program = Program::default();
    program.add_file(root, &mut |path| {
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read_to_string(path)
    });
    program
}

fn main() -> ExitCode {
    let (target, encodings, shapes) = (read(ROOT), read(ENCODINGS), read(SHAPES));
    let (records, encodings, shapes) = (target.evaluate(), encodings.evaluate(), shapes.evaluate());
    let finish = || records.finish().and_then(|()| encodings.finish()).and_then(|()| shapes.finish());
    let files = finish().map(|()| generate(&records, &encodings, &shapes)).and_then(|files| finish().map(|()| files));
    match files {
        Ok(files) => {
            let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
            for (name, text) in files {
                fs::write(folder.join(name), text).expect("OUT_DIR is writable");
            }
            ExitCode::SUCCESS
        }
        Err(report) => {
            eprintln!("{report}");
            ExitCode::FAILURE
        }
    }
}

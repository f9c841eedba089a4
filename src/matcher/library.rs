//! The built-in `.td` files, embedded as the library that loaded files see.
//!
//! Most of the library defines rules and instructions, and a user's file names few of them. So an abridged library
//! leaves out the statements that define only those, except for the instructions that the file mentions.

use std::io;
use std::path::Path;

use tablegen_lite::Program;

use crate::target::Opcode;

// The tables `SOURCES`: the path and the text of each file, the root first; `OPTIONAL`: the file, the start and the end
// of each statement that may be left out, in order; and `STATEMENTS`: for each opcode, which of those defines it.
include!(concat!(env!("OUT_DIR"), "/sources.rs"));

fn add(program: &mut Program, text: impl Fn(usize) -> String) {
    program.add_library(SOURCES[0].0, &mut |path| {
        SOURCES.iter().position(|source| Path::new(source.0) == path).map(&text).ok_or(io::ErrorKind::NotFound.into())
    });
}

pub fn add_whole(program: &mut Program) {
    add(program, |file| SOURCES[file].1.to_owned());
}

/// Adds what a file with these texts is likely to need.
pub fn add_abridged<'a>(program: &mut Program, texts: impl Iterator<Item = &'a str>) {
    let words =
        texts.flat_map(|text| text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_'));
    let mut kept = vec![false; OPTIONAL.len()];
    for statement in words.filter_map(Opcode::from_name).filter_map(|opcode| STATEMENTS[opcode as usize]) {
        kept[usize::from(statement)] = true;
    }
    add(program, |file| {
        let (whole, mut text, mut position) = (SOURCES[file].1, String::new(), 0);
        for (&(_, start, end), _) in
            OPTIONAL.iter().zip(&kept).filter(|&(statement, kept)| statement.0 == file && !kept)
        {
            text.push_str(&whole[position..start]);
            position = end;
        }
        text + &whole[position..]
    });
}

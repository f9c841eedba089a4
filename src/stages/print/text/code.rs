//! Prints the statements of a function.

use std::ops::Range;

use crate::forms::machine_code::print::text::{self, Piece, put};
use crate::forms::machine_code::{Code, Encoder, Instruction, Label, Reference, Statement, print};
use crate::ops::Type;
use crate::target::Format;

/// A label, with the number of its function.
struct LabelIn(Label, usize);

impl Piece for LabelIn {
    fn append_to(self, text: &mut String) {
        let (prefix, number) = match self.0 {
            Label::Block(number) => (".LBB", number),
            Label::AfterProgramCounter(number) => (".Lpost_getpc", number),
            Label::PastJump(number) => (".Lpast_jump", number),
        };
        put!(text, prefix, self.1, '_', number);
    }
}

pub fn print_code(code: &Code, text: &mut String) {
    let encoder = Encoder::new(code.target);
    code.statements.iter().for_each(|(statement, _)| print_statement(statement, code, &encoder, text));
}

/// For a file whose other functions have the other wave size. The assembler reads all lane masks at one size, so the
/// instructions that have one are given as numbers.
pub fn print_foreign_code(code: &Code, text: &mut String) {
    let encoder = Encoder::new(code.target);
    for (statement, _) in &code.statements {
        let instruction = match statement {
            Statement::Instruction(listed) => Some(listed.instruction(code)),
            Statement::Whole(whole) if whole.1.is_none() => Some(whole.0.clone()),
            _ => None,
        };
        let has_mask = |it: &Instruction| {
            it.partner.is_some()
                || it.info().operands().iter().any(|slot| slot.ty == Type::I1)
                || it.info().format == Format::Matrix
        };
        if let Some(encoded) = instruction.filter(has_mask).and_then(|it| encoder.encode(&it).ok()) {
            text.push('\t');
            print::print_as_numbers(&encoded, text);
            let start = text.len();
            print_statement(statement, code, &encoder, text);
            text.remove(start);
        } else {
            print_statement(statement, code, &encoder, text);
        }
    }
}

/// The text, and the part of it that each MIR instruction became, up to the last that became any.
pub fn print_with_spans(code: &Code) -> (String, Vec<Range<usize>>) {
    let (encoder, mut text, mut spans) = (Encoder::new(code.target), String::new(), Vec::<Range<usize>>::new());
    for (statement, source) in &code.statements {
        let start = text.len();
        print_statement(statement, code, &encoder, &mut text);
        if let Some(source) = source.map(|source| source as usize) {
            spans.resize(source + 1, start..start);
            spans[source].end = text.len();
        }
    }
    (text, spans)
}

#[inline]
fn print_statement(statement: &Statement, code: &Code, encoder: &Encoder, text: &mut String) {
    match statement {
        Statement::Label(label) => put!(text, LabelIn(*label, code.index), ':'),
        Statement::Block(number) => put!(text, "; %bb.", *number, ':'),
        Statement::Instruction(listed) => {
            text.push('\t');
            print::print(&listed.instruction(code), encoder, None, text);
        }
        Statement::Whole(whole) => {
            let (instruction, reference) = &**whole;
            text.push('\t');
            let symbolic = reference.map(|reference| move |text: &mut String| print_reference(reference, code, text));
            print::print(instruction, encoder, symbolic.as_ref().map(|symbolic| symbolic as print::Symbolic), text);
        }
        Statement::Assembly(assembly) => put!(text, "\t;;#ASMSTART\n\t", &**assembly, "\n\t;;#ASMEND"),
        Statement::PreloadPadding => put!(text, "\t.p2align\t8"),
        Statement::Epilog => put!(text, "\t; return to shader part epilog"),
    }
    text.push('\n');
}

fn print_reference(reference: Reference, code: &Code, text: &mut String) {
    match reference {
        Reference::Label(label) => put!(text, LabelIn(label, code.index)),
        Reference::Distance { to, from, is_high } => {
            put!(text, '(', LabelIn(to, code.index), '-', LabelIn(from, code.index));
            put!(text, if is_high { ")>>32" } else { ")&4294967295" });
        }
        Reference::Symbol { symbol, kind, addend } => {
            put!(text, text::Reference(&code.interface.symbols[symbol as usize].name));
            put!(text, kind.and_then(|kind| kind.suffix()).unwrap_or_default());
            if addend != 0 {
                put!(text, '+', addend);
            }
        }
    }
}

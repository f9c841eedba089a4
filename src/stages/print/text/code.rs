//! Prints the statements of a function.

use std::ops::Range;

use crate::forms::machine_code::print::text::{self, Piece, put};
use crate::forms::machine_code::{Code, Encoded, Encoder, Instruction, Label, Reference, Statement, print};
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

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    /// The file's other functions have the other wave size. The assembler reads all lane masks at one size, so the
    /// instructions that have one are given as numbers.
    pub is_foreign: bool,
    /// Each instruction has its bytes in a comment.
    pub shows_encoding: bool,
}

pub fn print_in_style(code: &Code, style: Style, text: &mut String) {
    if style == Style::default() {
        return print_code(code, text);
    }
    let encoder = Encoder::new(code.target);
    for (statement, _) in &code.statements {
        let (instruction, reference) = match statement {
            Statement::Instruction(listed) => (Some(listed.instruction(code)), None),
            Statement::Whole(whole) => (Some(whole.0.clone()), whole.1),
            _ => (None, None),
        };
        let encoded = instruction.as_ref().and_then(|instruction| encoder.encode(instruction).ok());
        let is_foreign = style.is_foreign && reference.is_none() && instruction.as_ref().is_some_and(has_mask);
        if let Some(encoded) = encoded.filter(|_| is_foreign) {
            text.push('\t');
            print::print_as_numbers(&encoded, text);
            let start = text.len();
            print_statement(statement, code, &encoder, text);
            text.remove(start);
        } else {
            print_statement(statement, code, &encoder, text);
        }
        if let Some(encoded) = encoded.filter(|_| style.shows_encoding) {
            text.pop();
            print_encoding(&encoded, reference, text);
        }
    }
}

fn has_mask(instruction: &Instruction) -> bool {
    let info = instruction.info();
    instruction.partner.is_some()
        || info.operands().iter().any(|slot| slot.ty == Type::I1)
        || info.format == Format::Matrix
}

/// As in llc, `A` stands for a byte that depends on a label or a symbol.
fn print_encoding(encoded: &Encoded, reference: Option<Reference>, text: &mut String) {
    let mut bytes: Vec<_> =
        encoded.dwords().iter().flat_map(|it| it.to_le_bytes()).map(|it| format!("{it:#04x}")).collect();
    let open = match reference {
        None => 0..0,
        Some(Reference::Label(_)) => 0..2,
        Some(_) => bytes.len() - 4..bytes.len(),
    };
    bytes[open].fill("A".into());
    put!(text, " ; encoding: [", &*bytes.join(","), "]\n");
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
        Statement::Source(place) => put!(text, "\t.loc\t", place.file + 1, ' ', place.line, ' ', place.column),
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

//! Gathers the bytes of one function: the compiler's instructions, and the inline assembly between them.
//!
//! Of assembly it takes instructions, labels, and directives that list or repeat numbers. Anything else leaves the
//! bytes unusable, and is counted at a guessed size, which is enough to print the function as text.

use hashbrown::HashMap;

use super::codes::fits;
use super::legality::check_constant_bus;
use super::object::{Relocation, RelocationKind};
use super::read::expression::{Definition, NoSymbols, Symbols, evaluate};
use super::read::text::{first_word, leading_name, number_bytes, split_commas, without_comment};
use super::read::{self, Parsed};
use super::syntax::is_reserved;
use super::{Encoder, Fallible, Instruction};
use crate::diagnostic::{Error, Location};
use crate::target::{Accepts, Feature};

/// The longest instruction: an image access with scattered addresses.
const LONGEST_BYTES: u64 = 20;
/// The most bytes that directives may add to a function.
const DATA_LIMIT: usize = 64 << 20;
/// The offset with which a branch misbehaves on GPUs with [`Feature::BranchOffsetBug`].
pub const BUGGY_BRANCH_DWORDS: i64 = 0x3f;

/// Code as an object file holds it.
#[derive(Clone, Debug, Default)]
pub struct Assembled {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// The labels that assembly text has defined, with their offsets.
    pub labels: Vec<(Box<str>, u64)>,
    /// Why the bytes are only of about the right size.
    pub unreadable: Option<Error>,
}

/// An operand of assembly text that names symbols.
struct Fixup {
    /// Of the dword that holds the value.
    offset: usize,
    is_branch: bool,
    expression: Box<str>,
    location: Location,
}

pub struct Assembler {
    pub encoder: Encoder,
    code: Assembled,
    fixups: Vec<Fixup>,
    /// Labels that are numbers, which may be defined many times.
    numbered: Vec<(u64, usize)>,
    pub instructions: u32,
    /// By how much the lines that could not be read may exceed their guessed size.
    pub doubt: u64,
}

impl Assembler {
    pub fn new(encoder: Encoder, capacity: usize) -> Self {
        let code = Assembled { bytes: Vec::with_capacity(capacity), ..Assembled::default() };
        Self { encoder, code, fixups: Vec::new(), numbered: Vec::new(), instructions: 0, doubt: 0 }
    }

    /// The bytes so far.
    pub fn offset(&self) -> usize {
        self.code.bytes.len()
    }

    #[inline]
    pub fn instruction(&mut self, instruction: &Instruction) -> Fallible {
        self.encoder.encode(instruction)?.append_to(&mut self.code.bytes);
        self.instructions += 1;
        Ok(())
    }

    /// Has the linker fill in the literal of the last instruction.
    pub fn relocate_literal(&mut self, kind: RelocationKind, symbol: &str, addend: i64) {
        let offset = self.offset() as u64 - 4;
        self.code.relocations.push(Relocation { offset, kind, symbol: symbol.into(), addend });
    }

    pub fn patch_literal(&mut self, offset: usize, value: u32) {
        self.code.bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
    }

    /// Makes the branch at `offset` lead to `target`. Returns the dwords between them, if they fit.
    pub fn patch_branch(&mut self, offset: usize, target: i64) -> Option<i64> {
        let dwords = i16::try_from((target - offset as i64) / 4 - 1).ok().filter(|_| target % 4 == 0)?;
        self.code.bytes[offset..offset + 2].copy_from_slice(&dwords.to_le_bytes());
        Some(dwords.into())
    }

    pub fn text(&mut self, text: &str, location: Location) {
        for line in text.lines().map(without_comment).filter(|line| !line.starts_with('#')) {
            if let Err(why) = self.statement(line, location) {
                self.give_up(line, &why, location);
                let guess = if line.starts_with("image_") { 8 } else { 4 };
                self.code.bytes.resize(self.offset() + guess, 0);
                self.instructions += 1;
                self.doubt += LONGEST_BYTES - guess as u64;
            }
        }
        if !self.offset().is_multiple_of(4) {
            self.give_up(text.trim(), "its size is no multiple of 4 bytes", location);
            self.code.bytes.resize(self.offset().next_multiple_of(4), 0);
        }
    }

    fn give_up(&mut self, text: &str, why: &str, location: Location) {
        self.code.unreadable.get_or_insert_with(|| {
            Error::new(location, format!("the assembly `{}` cannot be encoded: {why}", text.escape_debug()))
                .with_help("`-filetype=asm` passes the text on unread, for an assembler such as llvm-mc")
        });
    }

    fn statement(&mut self, mut line: &str, location: Location) -> Fallible {
        while let (name, rest) = leading_name(line)
            && let Some(after) = rest.strip_prefix(':').filter(|_| !name.is_empty())
        {
            match name.parse() {
                Ok(number) => self.numbered.push((number, self.offset())),
                Err(_) => self.code.labels.push((name.into(), self.offset() as u64)),
            }
            line = after.trim_start();
        }
        if line.is_empty() || line.starts_with('.') {
            return self.directive(line);
        }
        let Parsed { instruction, symbolic } = read::read(line, &self.encoder, &NoSymbols)?;
        if let Some((_, name)) = symbolic.filter(|&(_, text)| is_register(text)) {
            return Err(format!("the register `{name}` is not supported"));
        }
        check_constant_bus(&instruction, &self.encoder)?;
        self.instruction(&instruction)?;
        if let Some((position, expression)) = symbolic {
            let is_branch = instruction.info().operands()[position].accepts == Accepts::BranchTarget;
            self.fixups.push(Fixup { offset: self.offset() - 4, is_branch, expression: expression.into(), location });
        }
        Ok(())
    }

    fn directive(&mut self, line: &str) -> Fallible {
        let (directive, rest) = first_word(line);
        let numbers = || split_commas(rest).into_iter().map(|text| evaluate(text, &NoSymbols, 0));
        match (directive, number_bytes(directive)) {
            ("", _) => Ok(()),
            (_, Some(bytes)) => numbers().try_for_each(|number| self.repeat(1, bytes as i64, number?)),
            (".zero" | ".space" | ".skip" | ".fill", _) => match *numbers().collect::<Fallible<Vec<_>>>()? {
                [count] => self.repeat(count, 1, 0),
                [count, bytes @ 1..=4] if directive == ".fill" => self.repeat(count, bytes, 0),
                [count, bytes @ 1..=4, value] if directive == ".fill" => self.repeat(count, bytes, value),
                [count, value] if directive != ".fill" => self.repeat(count, 1, value),
                _ => Err(format!("`{directive}` is not supported with these operands")),
            },
            _ => Err(format!("the directive `{directive}` is not supported")),
        }
    }

    fn repeat(&mut self, count: i64, bytes: i64, value: i64) -> Fallible {
        if !fits(value as u64, 8 * bytes as u32) {
            return Err(format!("{value} does not fit {}", tablegen_lite::count(bytes as usize, "byte")));
        }
        let total = usize::try_from(count.saturating_mul(bytes)).ok();
        let total = total.filter(|&total| total.saturating_add(self.offset()) <= DATA_LIMIT);
        let total =
            total.ok_or_else(|| format!("its size is negative, or past the limit of {} MiB", DATA_LIMIT >> 20))?;
        self.code.bytes.extend(value.to_le_bytes()[..bytes as usize].iter().cycle().take(total));
        Ok(())
    }

    /// Fills in the operands that name labels.
    pub fn finish(mut self) -> Assembled {
        if self.fixups.is_empty() {
            return self.code;
        }
        let named = self.code.labels.iter().map(|(name, offset)| (name.clone(), *offset)).collect();
        let mut labels = Labels { named, base: 0 };
        self.numbered.sort_unstable();
        for fixup in std::mem::take(&mut self.fixups) {
            if let Err(why) = self.resolve(&fixup, &mut labels) {
                self.give_up(&fixup.expression, &why, fixup.location);
            }
        }
        self.code.relocations.sort_by_key(|relocation| relocation.offset);
        self.code
    }

    fn resolve(&mut self, fixup: &Fixup, labels: &mut Labels) -> Fallible {
        let Fixup { offset, ref expression, .. } = *fixup;
        if fixup.is_branch {
            let target = self.numbered_label(expression, offset).or_else(|| labels.named.get(expression).copied());
            let target = target.ok_or("a branch has to name a label of the same function")?;
            return match self.patch_branch(offset, target as i64) {
                Some(BUGGY_BRANCH_DWORDS) if self.encoder.target.has(Feature::BranchOffsetBug) => {
                    Err("this GPU mishandles a branch over just 63 dwords".into())
                }
                Some(_) => Ok(()),
                None => Err("the label is out of a branch's reach".into()),
            };
        }
        if let Some((symbol, kind, addend)) = relocation(expression) {
            self.code.relocations.push(Relocation { offset: offset as u64, kind, symbol: symbol.into(), addend });
            return Ok(());
        }
        // A distance between labels is the same wherever the function is placed.
        let [here, elsewhere] = [0, 0x1_2345_6700].map(|base| {
            labels.base = base;
            evaluate(expression, labels, 0).ok()
        });
        let value =
            here.filter(|&value| Some(value) == elsewhere && fits(value as u64, 32) && !expression.contains('@'));
        let value = value
            .ok_or("it is neither a distance between labels, nor a symbol with a relocation such as `@rel32@lo`")?;
        self.patch_literal(offset, value as u32);
        Ok(())
    }

    /// `1b` is the last label `1` before this place, and `1f` the next.
    fn numbered_label(&self, text: &str, place: usize) -> Option<u64> {
        let (number, direction) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let number = number.parse().ok()?;
        let next = self.numbered.partition_point(|&label| label <= (number, place));
        let index = match direction {
            "f" => next,
            "b" => next.checked_sub(1)?,
            _ => return None,
        };
        self.numbered.get(index).filter(|label| label.0 == number).map(|label| label.1 as u64)
    }
}

/// The labels of a function that begins at `base`.
struct Labels {
    named: HashMap<Box<str>, u64>,
    base: u64,
}

impl<'a> Symbols<'a> for Labels {
    fn definition(&self, name: &str) -> Option<Definition<'a>> {
        self.named.get(name).map(|offset| Definition::Value((self.base + offset) as i64))
    }
}

/// Whether an operand that was taken for a symbol is a register that wavesel does not know, such as `tba_lo`.
fn is_register(operand: &str) -> bool {
    operand.len() > 1 && is_reserved(operand.split('[').next().unwrap_or(operand))
}

/// The parts of `symbol@rel32@lo+4`.
fn relocation(expression: &str) -> Option<(&str, RelocationKind, i64)> {
    let (symbol, rest) = leading_name(expression);
    // Numbered labels and the assembler's own, which begin with a dot, have no symbol to name.
    let is_symbol = symbol.starts_with(|first: char| !first.is_ascii_digit() && first != '.') && !symbol.contains('\\');
    RelocationKind::ALL.into_iter().filter(|_| is_symbol).find_map(|kind| {
        match rest.strip_prefix(kind.suffix()?)? {
            "" => Some((symbol, kind, 0)),
            // Any other operator might bind less tightly than the sum with the symbol.
            addend if addend.starts_with(['+', '-']) && !addend.contains(['<', '>', '=', '|', '&']) => {
                Some((symbol, kind, evaluate(addend, &NoSymbols, 0).ok()?))
            }
            _ => None,
        }
    })
}

//! Reads one operand.

use super::body::Reader;
use super::cursor::Cursor;
use super::names;
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::mir::{Operand, RegisterInfo, Virtual};
use crate::target::{Bank, Physical, RegisterClass, Relocation, Symbol};

const REGISTER_LIMIT: u32 = 1 << 24;

#[derive(Clone, Copy)]
pub enum WrittenValue {
    /// A virtual register has no dwords until its class is known, unless it names a part.
    Operand(Operand),
    /// Its meaning depends on the operand's type.
    Number(i64),
    /// The first dword and the count of a `%subreg`.
    Part(u8, u8),
    Mode,
}

#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub value: WrittenValue,
    pub place: Cursor<'a>,
    pub implicit: bool,
    pub defines: bool,
}

impl Written<'_> {
    pub fn number(&self) -> Result<i64> {
        if let WrittenValue::Number(number) = self.value {
            Ok(number)
        } else {
            Err(self.place.error("expected a number"))
        }
    }

    /// As an operand of 64 bits if `wide`, and else of at most 32.
    pub fn operand(&self, wide: bool) -> Result<Operand> {
        match self.value {
            WrittenValue::Operand(operand) => Ok(operand),
            WrittenValue::Number(number) if number == number as i32 as i64 || !wide && number >> 32 == 0 => {
                Ok(Operand::Immediate(number as i32))
            }
            WrittenValue::Number(number) if wide && number as u32 == 0 => {
                Ok(Operand::HighImmediate((number >> 32) as u32))
            }
            WrittenValue::Number(number) => Err(self.place.error(format!("this operand cannot hold {number}"))),
            _ => Err(self.place.error("expected a register or a number")),
        }
    }
}

impl<'a> Reader<'a, '_> {
    pub fn operand(&mut self, line: &mut Cursor<'a>) -> Result<Written<'a>> {
        let mut written = Written { value: WrittenValue::Mode, place: *line, implicit: false, defines: false };
        let flags =
            ["implicit", "implicit-def", "def", "dead", "killed", "undef", "early-clobber", "renamable", "internal"];
        while let Some(flag) = line.word_as(|word| flags.contains(&word).then_some(word)) {
            written.implicit |= flag.starts_with("implicit");
            written.defines |= flag == "def" || flag == "implicit-def";
        }
        let relocation = match line.eat("target-flags(").then(|| line.word()) {
            Some("amdgpu-abs32-lo") => Relocation::Low,
            Some("amdgpu-abs32-hi") => Relocation::High,
            Some(flag) if flag.contains("got") => Relocation::Got,
            Some(_) => Relocation::Relative,
            None => Relocation::Value,
        };
        line.eat(")");
        written.value = if line.eat("%") {
            self.percent(line)?
        } else if line.eat("$") {
            self.physical(line)?
        } else if line.eat("@") || line.eat("&") {
            WrittenValue::Operand(self.symbol(Symbol { name: line.name()?.into(), relocation }))
        } else if line.peek().is_some_and(|next| next.is_ascii_digit() || next == '-') {
            let number: i128 = line.integer()?;
            let bits = i64::try_from(number).or(u64::try_from(number).map(u64::cast_signed));
            WrittenValue::Number(bits.map_err(|_| written.place.error("the number is past the limit of 64 bits"))?)
        } else {
            return Err(line.error("expected an operand"));
        };
        // A type, or the operand that this one is tied to.
        if line.rest().starts_with('(') {
            line.take_while(|it| it != ')');
            line.expect(")")?;
        }
        Ok(written)
    }

    fn physical(&self, line: &mut Cursor) -> Result<WrittenValue> {
        let (place, name) = (*line, line.word());
        if name == "mode" {
            return Ok(WrittenValue::Mode);
        }
        let (first, dwords) =
            names::parse_physical(name).ok_or_else(|| place.error(format!("there is no register `${name}`")))?;
        let is_placeholder = dwords == 4 && Some(first) == self.scratch_descriptor;
        Ok(WrittenValue::Operand(Operand::Physical {
            first: if is_placeholder { Physical::SCRATCH_DESCRIPTOR } else { first },
            dwords,
        }))
    }

    fn symbol(&mut self, symbol: Symbol) -> Operand {
        let symbols = &mut self.function.interface.symbols;
        let index = symbols.iter().position(|known| *known == symbol).unwrap_or_else(|| {
            symbols.push(symbol);
            symbols.len() - 1
        });
        Operand::Symbol(index as u32)
    }

    /// What follows a `%`.
    fn percent(&mut self, line: &mut Cursor<'a>) -> Result<WrittenValue> {
        if line.eat("bb.") {
            return Ok(WrittenValue::Operand(Operand::Block(self.block(line)?)));
        }
        if line.eat("subreg.") {
            return part(line).map(|(first, dwords)| WrittenValue::Part(first, dwords));
        }
        let (place, name) = (*line, line.word());
        if name.is_empty() || matches!(name, "stack" | "fixed-stack") {
            return Err(place.error("expected a register; frame indices are not supported"));
        }
        let register = name.parse().map(Virtual).unwrap_or_else(|_| {
            let next = Virtual(self.first_named.saturating_add(self.named_registers.len() as u32));
            *self.named_registers.entry(name).or_insert(next)
        });
        self.reserve(register, place)?;
        let (first, dwords) = if line.eat(".") { part(line)? } else { (0, 0) };
        if !line.rest().trim_start().starts_with("::") && line.eat(":") {
            self.class(register, line)?;
        }
        Ok(WrittenValue::Operand(Operand::Virtual { register, first, dwords }))
    }

    /// What follows a `%bb.`.
    pub fn block(&self, line: &mut Cursor) -> Result<BlockId> {
        let (place, number) = (*line, line.integer::<u32>()?);
        if line.eat(".") {
            line.name()?;
        }
        self.blocks.get(&number).copied().ok_or_else(|| place.error(format!("there is no `bb.{number}`")))
    }

    /// Makes room for a register. Its class has no dwords until one is given.
    pub fn reserve(&mut self, register: Virtual, place: Cursor) -> Result<()> {
        if register.0 >= REGISTER_LIMIT {
            return Err(place.error(format!("the register's number is past the limit of {REGISTER_LIMIT}")));
        }
        let unknown = RegisterInfo { class: RegisterClass::new(Bank::Scalar, 0), divergent: false, trailing_zeros: 0 };
        let registers = &mut self.function.registers;
        registers.resize(registers.len().max(register.index() + 1), unknown);
        Ok(())
    }

    pub fn class(&mut self, register: Virtual, line: &mut Cursor) -> Result<()> {
        let (place, name) = (*line, line.word());
        let mut words = name.split('_');
        let class = match (words.next(), words.next().and_then(|bits| bits.parse::<u16>().ok())) {
            (Some("sreg"), Some(1)) => Some(self.function.target.mask_class()),
            (Some(prefix), Some(bits @ 32..=1024)) if bits % 32 == 0 => {
                let bank = match prefix {
                    "sreg" | "sgpr" => Some(Bank::Scalar),
                    "vreg" | "vgpr" | "av" => Some(Bank::Vector),
                    "areg" | "agpr" => Some(Bank::Accumulator),
                    _ => None,
                };
                bank.map(|bank| RegisterClass::new(bank, (bits / 32) as u8))
            }
            _ => None,
        };
        let class = class.ok_or_else(|| place.error(format!("the register class `{name}` is not supported")))?;
        let info = &mut self.function.registers[register.index()];
        if info.class.dwords == 0 {
            (info.class, info.divergent) = (class, class.bank.is_per_lane());
        }
        if info.class == class { Ok(()) } else { Err(place.error("the register already has another class")) }
    }
}

fn part(line: &mut Cursor) -> Result<(u8, u8)> {
    let part = line.word_as(|name| names::parse_series(name, "sub"));
    part.map(|(first, dwords)| (first as u8, dwords)).ok_or_else(|| line.error("expected a part such as `sub0_sub1`"))
}

//! The words after an instruction's operands: `offset:4`, `glc`, `op_sel:[1,0]`, and those of SDWA and DPP.

use smallvec::SmallVec;

use super::expression::{Symbols, evaluate};
use super::text::list;
use crate::forms::machine_code::syntax::{DIMENSION_PREFIX, SELECTORS, UNUSED, controls_notation};
use crate::forms::machine_code::{Dpp, DppControl, Encoding, Fallible, Sdwa, Unused};
use crate::forms::mir::{Modifiers, Selector};
use crate::ops::Type;
use crate::target::{Dimension, DppControls, Form, Format, Notation, Opcode, Target};

/// The modifiers that have no value.
const FLAGS: &str = "glc slc dlc scc sc0 sc1 nt offen idxen addr64 gds lds tfe clamp done compr vm \
                     row_mirror row_half_mirror high unorm lwe da d16";

/// A modifier's name and value, if the word is one. A flag's value is empty.
pub fn as_modifier(word: &str) -> Option<(&str, &str)> {
    let named =
        word.split_once(':').filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    named.or_else(|| FLAGS.split(' ').any(|flag| flag == word).then_some((word, "")))
}

/// The modifiers that have not been understood yet. Each is taken once, and any that is left over is an error.
#[derive(Clone)]
pub struct Words<'s, 'a> {
    pub target: Target,
    pub symbols: &'s dyn Symbols<'a>,
    pub rest: SmallVec<[(&'a str, &'a str); 6]>,
}

impl<'a> Words<'_, 'a> {
    pub fn evaluate(&self, text: &'a str) -> Fallible<i64> {
        evaluate(text, self.symbols, 0)
    }

    pub fn bounded(&self, text: &'a str, most: u64) -> Fallible<u64> {
        let value = self.evaluate(text)? as u64;
        if value <= most { Ok(value) } else { Err(format!("`{text}` is not a number from 0 to {most}")) }
    }

    pub fn has(&self, name: &str) -> bool {
        self.rest.iter().any(|word| word.0 == name)
    }

    pub fn asks_for_old_value(&self) -> bool {
        self.rest
            .iter()
            .any(|&(name, value)| matches!(name, "glc" | "sc0") || name == "th" && value.ends_with("_RETURN"))
    }

    pub fn take(&mut self, name: &str) -> Option<&'a str> {
        self.rest.iter().position(|word| word.0 == name).map(|position| self.rest.remove(position).1)
    }

    /// One that is given a value is left over.
    pub fn flag(&mut self, name: &str) -> bool {
        self.rest.iter().any(|word| word.0 == name && word.1.is_empty()) && self.take(name).is_some()
    }

    pub fn number(&mut self, name: &str) -> Fallible<Option<i64>> {
        self.take(name).map(|text| self.evaluate(text)).transpose()
    }

    fn small(&mut self, name: &str, most: u8) -> Fallible<Option<u8>> {
        self.take(name).map(|text| self.bounded(text, most.into()).map(|value| value as u8)).transpose()
    }

    /// A list of up to `count` numbers of `width` bits each, packed with the first lowest.
    fn packed(&mut self, name: &str, width: u32, count: usize) -> Fallible<Option<u32>> {
        let Some(items) = self.take(name).map(list).transpose()? else { return Ok(None) };
        if items.len() > count {
            return Err(format!("`{name}` takes at most {count} numbers"));
        }
        let add = |all: u32, item: &&'a str| Ok(all << width | self.bounded(item, (1 << width) - 1)? as u32);
        items.iter().try_rfold(0, add).map(Some)
    }

    /// A list with a bit for each source, and perhaps one for the result.
    pub fn bits(&mut self, name: &str) -> Fallible<Option<u8>> {
        Ok(self.packed(name, 1, 4)?.map(|bits| bits as u8))
    }

    /// The `dimension` operand of an image instruction.
    pub fn dimension(&mut self) -> Fallible<u8> {
        if !self.target.images().has_dimension {
            return Ok(self.flag("da").into());
        }
        let text = self.take("dim").ok_or("the instruction lacks its `dim`")?;
        let named = Dimension::ALL.iter().find(|it| it.assembly == text.trim_start_matches(DIMENSION_PREFIX));
        named.map(|it| it.number).ok_or_else(|| format!("`{text}` is not a choice for `dim`"))
    }

    /// The `controls` operand, or zero.
    pub fn controls(&mut self, opcode: Opcode) -> Fallible<u64> {
        Ok(match controls_notation(opcode) {
            None => 0,
            Some((name, None)) => {
                self.small(name, if opcode.notation() == Notation::TruthTable { 255 } else { 3 })?.unwrap_or(0).into()
            }
            Some((name, Some((_, first)))) => match self.bits(name)?.unwrap_or(0) {
                bits if bits >> first << first == bits => (bits >> first).into(),
                _ => return Err(format!("`{name}` has a bit that this instruction does not take")),
            },
        })
    }

    pub fn vector_modifiers(&mut self, opcode: Opcode) -> Fallible<Modifiers> {
        let sources =
            opcode.info().sources().iter().filter(|slot| slot.field.source_bit() != 0 && slot.ty != Type::I1).count();
        let (all, selects) = ((1 << sources) - 1, self.bits("op_sel")?.unwrap_or(0));
        // The bit after those of the sources is the result's.
        let select_high = selects & all | ((selects >> sources & 1) * Modifiers::RESULT_BIT);
        let mut modifiers = Modifiers { select_high, clamp: self.flag("clamp"), ..Modifiers::default() };
        modifiers.output = match (self.number("mul")?, self.number("div")?) {
            (None | Some(1), None | Some(1)) => 0,
            (Some(2), None) => 1,
            (Some(4), None) => 2,
            (None, Some(2)) => 3,
            _ => return Err("a result can be scaled only by `mul:2`, `mul:4` or `div:2`".into()),
        };
        if opcode.info().format == Format::Vop3p {
            modifiers.select_low = !self.bits("op_sel_hi")?.unwrap_or(if opcode.mixes() { 0 } else { all }) & all;
        }
        if matches!(opcode.info().format, Format::Vop3p | Format::Matrix) {
            modifiers.negate = self.bits("neg_lo")?.unwrap_or(0);
            modifiers.negate_high = self.bits("neg_hi")?.unwrap_or(0);
        }
        Ok(modifiers)
    }

    /// SDWA or DPP, where the suffix or the modifiers ask for it, and else the long form. `signed` has a bit for each
    /// source that is written `sext(x)`.
    pub fn extension(&mut self, suffix: Option<Form>, signed: u8) -> Fallible<Encoding> {
        let is_selected =
            signed != 0 || ["dst_sel", "dst_unused", "src0_sel", "src1_sel"].iter().any(|it| self.has(it));
        match suffix {
            Some(Form::Sdwa) => self.sdwa(signed).map(Encoding::Sdwa),
            None if is_selected => self.sdwa(signed).map(Encoding::Sdwa),
            _ if signed != 0 => Err("`sext` needs the SDWA form".into()),
            Some(form @ (Form::Dpp | Form::LongDpp)) => {
                let dpp = self.dpp()?.ok_or("the DPP control is missing")?;
                Ok(Encoding::Dpp(Dpp { is_long: form.is_long(), ..dpp }))
            }
            None if !self.rest.is_empty() => Ok(self.dpp()?.map_or(Encoding::Long, Encoding::Dpp)),
            _ => Ok(Encoding::Long),
        }
    }

    /// The last of the choices, if the modifier is left out.
    pub fn choice<T: Copy, const N: usize>(&mut self, name: &str, names: [&str; N], choices: [T; N]) -> Fallible<T> {
        let Some(text) = self.take(name) else { return Ok(choices[N - 1]) };
        let found = names.iter().position(|&choice| choice == text).map(|index| choices[index]);
        found.ok_or_else(|| format!("`{text}` is not a choice for `{name}`"))
    }

    fn sdwa(&mut self, signed: u8) -> Fallible<Sdwa> {
        let unused = self.choice("dst_unused", UNUSED, Unused::ALL)?;
        let mut selector = |name| self.choice(name, SELECTORS, Selector::ALL);
        Ok(Sdwa {
            result: selector("dst_sel")?,
            unused,
            sources: [selector("src0_sel")?, selector("src1_sel")?],
            signed,
        })
    }

    fn dpp(&mut self) -> Fallible<Option<Dpp>> {
        if let Some(choices) = self.packed("dpp8", 3, 8)? {
            if !self.target.instruction_set().has(Opcode::V_MOV_B32, Form::Dpp8) {
                return Err(self.no_such_control());
            }
            return Ok(Some(Dpp::of_eight(choices, self.small("fi", 1)? == Some(1))));
        }
        let Some(name) = DppControls::ALL.iter().map(|row| row.name).find(|name| self.has(name)) else {
            return Ok(None);
        };
        let argument = match name {
            DppControls::QUAD => self.packed(name, 2, 4)?.unwrap_or(0) as u8,
            _ => self.take(name).filter(|text| !text.is_empty()).map_or(Ok(0), |text| self.bounded(text, 255))? as u8,
        };
        let mut rows = DppControls::ALL.iter().filter(|row| row.name == name && row.exists_on(self.target));
        let code = rows.find_map(|row| row.code(argument)).ok_or_else(|| self.no_such_control())?;
        Ok(Some(Dpp {
            control: DppControl::Code(code),
            row_mask: self.small("row_mask", 15)?.unwrap_or(15),
            bank_mask: self.small("bank_mask", 15)?.unwrap_or(15),
            // `bound_ctrl:0` is an old spelling of `bound_ctrl:1`.
            reads_zero: self.small("bound_ctrl", 1)?.is_some(),
            fetches_inactive: self.small("fi", 1)? == Some(1),
            is_long: false,
        }))
    }

    fn no_such_control(&self) -> String {
        format!("{} has no such DPP control", self.target.gpu.name)
    }
}

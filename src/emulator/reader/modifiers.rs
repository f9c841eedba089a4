//! The words after an instruction's operands: `offset:4`, `glc`, `op_sel:[1,0]`, and those of SDWA and DPP.

use smallvec::SmallVec;

use super::Program;
use super::instruction::{Dpp, DppControl, Sdwa, Swizzle, Unused};
use super::text::{call, list, split_commas};
use crate::emulator::Fallible;
use crate::mir::Selector;
use crate::target::{DataFormat, Feature, NumberFormat, TypedFormat};

const FLAGS: [&str; 15] = [
    "glc",
    "slc",
    "dlc",
    "offen",
    "idxen",
    "addr64",
    "gds",
    "lds",
    "tfe",
    "clamp",
    "done",
    "compr",
    "vm",
    "row_mirror",
    "row_half_mirror",
];

/// A modifier's name and value, if the word is one. A flag's value is empty.
pub fn as_modifier(word: &str) -> Option<(&str, &str)> {
    let named =
        word.split_once(':').filter(|(name, _)| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
    named.or_else(|| FLAGS.contains(&word).then_some((word, "")))
}

/// The modifiers that have not been understood yet. Each is taken once, and any that is left over is an error.
#[derive(Clone)]
pub struct Words<'p, 'a> {
    pub program: &'p Program<'a>,
    pub rest: SmallVec<[(&'a str, &'a str); 6]>,
}

impl<'a> Words<'_, 'a> {
    fn take(&mut self, name: &str) -> Option<&'a str> {
        self.rest.iter().position(|word| word.0 == name).map(|position| self.rest.remove(position).1)
    }

    pub fn flag(&mut self, name: &str) -> bool {
        self.take(name).is_some()
    }

    pub fn number(&mut self, name: &str) -> Fallible<Option<i64>> {
        self.take(name).map(|text| self.program.evaluate(text)).transpose()
    }

    fn numbers(&self, texts: &[&'a str]) -> Fallible<SmallVec<[u8; 8]>> {
        texts.iter().map(|text| self.program.evaluate(text).map(|value| value as u8)).collect()
    }

    /// A list of bits, the first lowest.
    pub fn bits(&mut self, name: &str) -> Fallible<Option<u8>> {
        let Some(text) = self.take(name) else { return Ok(None) };
        Ok(Some(self.numbers(&list(text)?)?.iter().rfold(0, |bits, bit| bits << 1 | bit & 1)))
    }

    /// The hardware's `omod`.
    pub fn output_scale(&mut self) -> Fallible<u8> {
        match (self.number("mul")?, self.number("div")?) {
            (None | Some(1), None | Some(1)) => Ok(0),
            (Some(2), None) => Ok(1),
            (Some(4), None) => Ok(2),
            (None, Some(2)) => Ok(3),
            _ => Err("a result can be scaled only by `mul:2`, `mul:4` or `div:2`".into()),
        }
    }

    pub fn offset(&mut self) -> Fallible<i64> {
        let Some(text) = self.take("offset").or_else(|| self.take("offset0")) else { return Ok(0) };
        match call(text, "swizzle") {
            Some(pattern) => self.swizzle(&split_commas(pattern)).map(|swizzle| swizzle.0.into()),
            None => self.program.evaluate(text),
        }
    }

    fn swizzle(&self, pattern: &[&'a str]) -> Fallible<Swizzle> {
        if let ["BITMASK_PERM", bits] = pattern {
            let mask = |letters: &str| {
                bits.trim_matches('"').chars().fold(0, |mask, bit| mask << 1 | u16::from(letters.contains(bit)))
            };
            return Ok(Swizzle::masks(mask("pi"), mask("1"), mask("i")));
        }
        let numbers: SmallVec<[u16; 4]> =
            self.numbers(pattern.get(1..).unwrap_or(&[]))?.into_iter().map(u16::from).collect();
        Ok(match (pattern.first().copied(), numbers.as_slice()) {
            (Some("QUAD_PERM"), lanes) => {
                Swizzle(lanes.iter().rfold(0, |bits, lane| bits << 2 | lane & 3) | Swizzle::QUADS)
            }
            (Some("SWAP"), &[group]) => Swizzle::masks(31, 0, group),
            (Some("REVERSE"), &[group]) => Swizzle::masks(31, 0, group.wrapping_sub(1)),
            (Some("BROADCAST"), &[group, lane]) => Swizzle::masks(group.wrapping_neg(), lane, 0),
            _ => return Err(format!("the swizzle `{}` is not supported", pattern.join(","))),
        })
    }

    /// The number of a typed access's format.
    pub fn format(&mut self) -> Fallible<i64> {
        let names = match self.take("format") {
            Some(text) if !text.starts_with('[') => return self.program.evaluate(text),
            Some(text) => list(text)?,
            None => SmallVec::new(),
        };
        let (mut data, mut number) = ("8", NumberFormat::Unorm.name());
        for name in &names {
            match name.strip_prefix("BUF_FMT_").and_then(|both| both.rsplit_once('_')) {
                Some(both) => (data, number) = both,
                None if name.starts_with("BUF_NUM_FORMAT_") => number = name.trim_start_matches("BUF_NUM_FORMAT_"),
                None => data = name.trim_start_matches("BUF_DATA_FORMAT_"),
            }
        }
        let target = self.program.target;
        let is_named = |format: TypedFormat| {
            Some(format.data) == DataFormat::ALL.iter().find(|it| it.name == data) && format.number.name() == number
        };
        let code = (0..128).find(|&code| TypedFormat::decode(code, target).is_some_and(is_named));
        code.map(i64::from).ok_or_else(|| format!("{} has no format `{}`", target.gpu.name, names.join(",")))
    }

    fn choice<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Fallible<Option<T>> {
        let Some(text) = self.take(name) else { return Ok(None) };
        let found = choices.iter().find(|choice| choice.0 == text).map(|choice| Some(choice.1));
        found.ok_or_else(|| format!("`{text}` is not a choice for `{name}`"))
    }

    /// `signed` has a bit for each source that is written `sext(x)`.
    pub fn sdwa(&mut self, signed: u8) -> Fallible<Option<Sdwa>> {
        use Selector::*;
        let selectors = [
            ("BYTE_0", Byte0),
            ("BYTE_1", Byte1),
            ("BYTE_2", Byte2),
            ("BYTE_3", Byte3),
            ("WORD_0", Word0),
            ("WORD_1", Word1),
            ("DWORD", Dword),
        ];
        let uses =
            [("UNUSED_PAD", Unused::Pad), ("UNUSED_SEXT", Unused::SignExtend), ("UNUSED_PRESERVE", Unused::Preserve)];
        let before = self.rest.len();
        let unused = self.choice("dst_unused", &uses)?.unwrap_or(Unused::Preserve);
        let mut selector = |name| self.choice(name, &selectors).map(|choice| choice.unwrap_or(Dword));
        let sdwa = Sdwa {
            result: selector("dst_sel")?,
            unused,
            sources: [selector("src0_sel")?, selector("src1_sel")?],
            signed,
        };
        Ok((self.rest.len() < before).then_some(sdwa))
    }

    pub fn dpp(&mut self) -> Fallible<Option<Dpp>> {
        let is_masked = self.rest.iter().any(|word| word.0 == "row_xmask");
        let Some(control) = self.dpp_control()? else { return Ok(None) };
        let target = self.program.target;
        let exists = match control {
            DppControl::Shift { group: 64, .. } | DppControl::Broadcast { .. } => !target.has(Feature::Gfx10Plus),
            DppControl::Share(_) | DppControl::Permute { group: 8, .. } => target.has(Feature::Gfx10Plus),
            DppControl::Flip(_) if is_masked => target.has(Feature::Gfx10Plus),
            _ => true,
        };
        if !exists {
            return Err(format!("{} has no such DPP control", target.gpu.name));
        }
        Ok(Some(Dpp {
            control,
            row_mask: self.number("row_mask")?.unwrap_or(15) as u8,
            bank_mask: self.number("bank_mask")?.unwrap_or(15) as u8,
            // `bound_ctrl:0` is an old spelling of `bound_ctrl:1`.
            reads_zero: self.flag("bound_ctrl"),
            fetches_inactive: self.number("fi")? == Some(1),
        }))
    }

    fn dpp_control(&mut self) -> Fallible<Option<DppControl>> {
        for (name, group) in [("quad_perm", 4), ("dpp8", 8)] {
            if let Some(text) = self.take(name) {
                let lanes = self.numbers(&list(text)?)?;
                let choices = std::array::from_fn(|index| lanes.get(index).map_or(0, |lane| lane % group));
                return Ok(Some(DppControl::Permute { choices, group }));
            }
        }
        let shifts = [
            ("row_shl", 1, 16, false),
            ("row_shr", -1, 16, false),
            ("row_ror", -1, 16, true),
            ("wave_shl", 1, 64, false),
            ("wave_rol", 1, 64, true),
            ("wave_shr", -1, 64, false),
            ("wave_ror", -1, 64, true),
        ];
        for (name, direction, group, wraps) in shifts {
            if let Some(count) = self.number(name)? {
                return Ok(Some(DppControl::Shift { distance: direction * (count & 15) as i8, group, wraps }));
            }
        }
        let mirror = [("row_mirror", 15), ("row_half_mirror", 7)].into_iter().find(|(name, _)| self.flag(name));
        let flip =
            self.number("row_xmask")?.or(mirror.map(|(_, bits)| bits)).map(|bits| DppControl::Flip(bits as u8 & 15));
        let share = self.number("row_share")?.map(|lane| DppControl::Share(lane as u8 & 15));
        let broadcast =
            self.choice("row_bcast", &[("15", 16), ("31", 32)])?.map(|group| DppControl::Broadcast { group });
        Ok(flip.or(share).or(broadcast))
    }
}

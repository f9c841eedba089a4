//! The immediate fields that assembly spells with names: waits, messages, hardware registers, swizzles and formats.

use smallvec::SmallVec;

use super::modifiers::Words;
use super::text::{call, list, split_commas};
use crate::forms::machine_code::syntax::{DELAY_FIELDS, PARAMETERS, SCOPES, hint_name, policy_names};
use crate::forms::machine_code::{Fallible, Swizzle};
use crate::target::{
    CachePolicy, Counter, DEPENDENCY_COUNTERS, DataFormat, Feature, HARDWARE_REGISTERS, InstructionInfo,
    MESSAGE_OPERATIONS, MESSAGES, Named, NumberFormat, TypedFormat, Waits,
};

impl<'a> Words<'_, 'a> {
    /// An immediate field that is written as an operand.
    pub fn immediate(&self, text: &'a str) -> Fallible<u64> {
        if let Some(arguments) = call(text, "hwreg") {
            let arguments = split_commas(arguments);
            let register = self.argument(&arguments, 0, HARDWARE_REGISTERS, 63)?;
            let width = arguments.get(2).map_or(Ok(32), |text| self.bounded(text, 32))?;
            return Ok(register | self.argument(&arguments, 1, &[], 31)? << 6 | (width.wrapping_sub(1) & 31) << 11);
        }
        if let Some(arguments) = call(text, "sendmsg") {
            let arguments = split_commas(arguments);
            let operation = self.argument(&arguments, 1, MESSAGE_OPERATIONS, 7)?;
            let stream = self.argument(&arguments, 2, &[], 3)?;
            return Ok(self.argument(&arguments, 0, MESSAGES, 15)? | operation << 4 | stream << 8);
        }
        if let Some(operands) = call(text, "gpr_idx") {
            let names = ["SRC0", "SRC1", "SRC2", "DST"].into_iter().enumerate();
            return Ok(names.filter(|(_, name)| operands.contains(name)).map(|(bit, _)| 1 << bit).sum());
        }
        match PARAMETERS.iter().position(|&parameter| parameter == text) {
            Some(parameter) => Ok(parameter as u64),
            None => self.evaluate(text).map(|value| value as u64),
        }
    }

    /// A name from the table or a number, and zero if it is left out.
    fn argument(&self, arguments: &[&'a str], index: usize, names: &[Named], most: u64) -> Fallible<u64> {
        let Some(text) = arguments.get(index) else { return Ok(0) };
        Named::number_in(names, text, self.target).map_or_else(|| self.bounded(text, most), |number| Ok(number.into()))
    }

    /// An operand that is not spelled with the names of counters.
    fn single_number(&self, words: &[&'a str]) -> Fallible<u64> {
        match words {
            [number] => self.immediate(number),
            _ => Err("the operand is neither a list of counters nor one number; an expression needs brackets".into()),
        }
    }

    /// The operand of `s_waitcnt`.
    pub fn waits(&self, words: &[&'a str]) -> Fallible<u64> {
        let (mut waits, counters) = (Waits::NONE, self.target.wait_counters().in_one_word());
        for &word in words.iter().filter(|&&word| word != "&") {
            let mut named = Counter::ALL.into_iter().filter(|&counter| counters[counter].limit() > 0);
            match named.find_map(|counter| Some((call(word, counters[counter].name)?, counter))) {
                Some((text, counter)) => waits[counter] = self.bounded(text, counters[counter].limit().into())? as u8,
                None => return self.single_number(words),
            }
        }
        Ok(waits.encode(self.target) as u64)
    }

    /// The operand of `s_waitcnt_depctr`.
    pub fn dependencies(&self, words: &[&'a str]) -> Fallible<u64> {
        let counters = || DEPENDENCY_COUNTERS.iter().filter(|counter| counter.exists_on(self.target));
        let mut value = counters().fold(0, |all, counter| all | u64::from(counter.number));
        for &word in words.iter().filter(|&&word| word != "&") {
            match counters().find_map(|counter| Some((call(word, counter.name)?, u64::from(counter.number)))) {
                Some((text, mask)) => {
                    let shift = mask.trailing_zeros();
                    value = value & !mask | self.bounded(text, mask >> shift)? << shift;
                }
                None => return self.single_number(words),
            }
        }
        Ok(value)
    }

    /// The operand of `s_delay_alu`.
    pub fn delay(&self, words: &[&'a str]) -> Fallible<u64> {
        let mut value = 0;
        for word in words.iter().flat_map(|word| word.split('|')).filter(|word| !word.is_empty()) {
            let Some((text, first, choices)) =
                DELAY_FIELDS.iter().find_map(|&(name, first, _, choices)| Some((call(word, name)?, first, choices)))
            else {
                return self.single_number(words);
            };
            let choice = choices.iter().position(|&choice| choice == text);
            value |= (choice.ok_or_else(|| format!("`{text}` is not a choice for `s_delay_alu`"))? as u64) << first;
        }
        Ok(value)
    }

    /// The cache bits: flags, or a hint and a scope.
    pub fn policy(&mut self, info: &InstructionInfo) -> Fallible<CachePolicy> {
        if !self.target.has(Feature::CacheScopes) {
            return Ok(policy_names(info, self.target)
                .iter()
                .filter(|row| self.flag(row.1))
                .map(|row| row.0)
                .collect());
        }
        let scope =
            CachePolicy::of_scope(self.choice("scope", [SCOPES[1], SCOPES[2], SCOPES[3], SCOPES[0]], [1, 2, 3, 0])?);
        let hint = self
            .take("th")
            .filter(|name| !matches!(*name, "TH_DEFAULT" | "TH_LOAD_RT" | "TH_STORE_RT" | "TH_ATOMIC_RT"));
        let name = hint.map_or("", |name| if name == "TH_ATOMIC_RT_RETURN" { "TH_ATOMIC_RETURN" } else { name });
        let mut policies = (0..=CachePolicy::HINT.bits()).map(|hint| CachePolicy::from_bits_truncate(hint) | scope);
        policies
            .find(|&policy| hint_name(info, policy) == Some(name))
            .ok_or_else(|| format!("`{name}` is not a hint for this access and scope"))
    }

    pub fn offset(&mut self) -> Fallible<i64> {
        let Some(text) = self.take("offset") else { return Ok(0) };
        match call(text, "swizzle") {
            Some(pattern) => self.swizzle(&split_commas(pattern)).map(|swizzle| swizzle.0.into()),
            None => self.evaluate(text),
        }
    }

    fn swizzle(&self, pattern: &[&'a str]) -> Fallible<Swizzle> {
        if let ["BITMASK_PERM", bits] = pattern {
            let mask = |letters: &str| {
                bits.trim_matches('"').chars().fold(0, |mask, bit| mask << 1 | u16::from(letters.contains(bit)))
            };
            return Ok(Swizzle::masks(mask("pi"), mask("1"), mask("i")));
        }
        let numbers = pattern.iter().skip(1).map(|text| self.bounded(text, 32).map(|number| number as u16));
        let numbers: SmallVec<[u16; 4]> = numbers.collect::<Fallible<_>>()?;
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
            Some(text) if !text.starts_with('[') => return self.evaluate(text),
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
        let is_named = |format: TypedFormat| {
            Some(format.data) == DataFormat::ALL.iter().find(|it| it.name == data) && format.number.name() == number
        };
        let code = (0..128).find(|&code| TypedFormat::decode(code, self.target).is_some_and(is_named));
        code.map(i64::from).ok_or_else(|| format!("{} has no format `{}`", self.target.gpu.name, names.join(",")))
    }
}

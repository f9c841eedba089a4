//! What a launch left behind, and how that compares with what it expected.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value};

use super::{Data, Effects, Element, Expectation, Launch};

/// How many values of one buffer or output a listing or a mismatch shows.
const SHOWN: usize = 16;

/// A register or a channel of an export: a value for each lane that wrote it, or one for a scalar register.
#[derive(Clone, Debug)]
pub struct Output {
    pub element: Element,
    pub values: Vec<Option<u64>>,
}

impl Output {
    fn of(data: &Data) -> Self {
        Self { element: data.element, values: data.values().map(Some).collect() }
    }

    pub fn add_to(&self, effects: &mut Effects, name: &str) {
        let bits = 8 * self.element.bytes() as u32;
        for (lane, value) in self.values.iter().enumerate().filter_map(|(lane, value)| Some((lane, (*value)?))) {
            effects.set(name, Some(lane), value as u32, bits.min(32));
            if bits > 32 {
                effects.set(format!("{name} (high)"), Some(lane), (value >> 32) as u32, 32);
            }
        }
    }

    fn spell(&self, bits: Option<u64>) -> Value {
        bits.map_or(Value::Null, |bits| self.element.spell(bits))
    }

    fn to_json(&self) -> Value {
        self.values.iter().map(|&bits| self.spell(bits)).collect()
    }
}

/// The buffers and outputs of a launch that ran to its end. It displays as a heading, and a line for each
/// that the launch does not check.
#[derive(Debug)]
pub struct Outcome<'launch> {
    pub(crate) launch: &'launch Launch,
    /// By the argument's index.
    pub(crate) buffers: BTreeMap<usize, Data>,
    pub(crate) outputs: BTreeMap<String, Output>,
    /// If the launch invents its inputs.
    pub(crate) effects: Option<Effects>,
    pub(crate) instructions: u64,
    pub(crate) cycles: crate::forms::machine_code::Cycles,
}

impl Outcome<'_> {
    /// How many instructions the waves ran.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// The sum of the cycles that each wave would take alone, by the model of docs/performance.md.
    pub fn cycles(&self) -> u64 {
        self.cycles.total()
    }

    /// What those cycles are spent on, with the most first.
    pub fn cycles_by_cause(&self) -> Vec<(&'static str, u64)> {
        let mut parts: Vec<_> = self.cycles.parts().collect();
        parts.sort_by_key(|&(_, cycles)| std::cmp::Reverse(cycles));
        parts
    }

    /// The bytes of the buffer that was passed as this argument.
    pub fn buffer(&self, argument: usize) -> Option<&[u8]> {
        self.buffers.get(&argument).map(|data| data.bytes.as_slice())
    }

    /// A sentence for each expectation of the launch that does not hold.
    pub fn mismatches(&self) -> Vec<String> {
        let checked = self.launch.expect.iter().filter(|expectation| expectation.values.is_some());
        checked.filter_map(|expectation| self.mismatch(expectation)).collect()
    }

    fn mismatch(&self, expectation: &Expectation) -> Option<String> {
        let expected = self.launch.expected(expectation).ok()?;
        let (name, found) = match &expectation.output {
            Some(name) => (name.clone(), self.outputs.get(name)?.clone()),
            None => (format!("argument {}", expectation.arg?), Output::of(self.buffers.get(&expectation.arg?)?)),
        };
        if found.values.len() != expected.len() {
            let has = tablegen_lite::count(found.values.len(), "element");
            return Some(format!("{name} has {has}, but the expectation lists {}", expected.len()));
        }
        let is_close = |got, want| found.element.is_close(got, want, expectation.tolerance());
        let pairs = found.values.iter().zip(&expected).enumerate();
        let mut wrong =
            pairs.filter(|(_, (got, want))| want.is_some_and(|want| !got.is_some_and(|got| is_close(got, want))));
        let (index, (&got, &want)) = wrong.next()?;
        let first = format!("{name}[{index}] is {}, not {}", found.spell(got), found.spell(want));
        Some(match wrong.count() {
            0 => first,
            others => format!("{first} ({} of {} elements differ)", others + 1, expected.len()),
        })
    }

    /// A sentence about the first effect, buffer or output that another run of the same launch has left differently.
    pub fn first_difference(&self, other: &Outcome) -> Option<String> {
        if let Some((own, others)) = self.effects.as_ref().zip(other.effects.as_ref()) {
            return own.first_difference(others);
        }
        let [own, others] = [self.as_effects(), other.as_effects()];
        own.first_difference(&others)
    }

    fn as_effects(&self) -> Effects {
        let mut effects = Effects::default();
        self.buffers.iter().for_each(|(index, data)| effects.store(format!("argument {index}"), 0, None, &data.bytes));
        self.outputs.iter().for_each(|(name, output)| output.add_to(&mut effects, name));
        effects
    }

    /// One line: `{"name", "buffers"}`, and `"outputs"` and `"effects"` if the launch has them.
    pub fn to_json(&self) -> String {
        let buffers: Map<_, _> =
            self.buffers.iter().map(|(index, data)| (index.to_string(), Output::of(data).to_json())).collect();
        let outputs: Map<_, _> = self.outputs.iter().map(|(name, output)| (name.clone(), output.to_json())).collect();
        let outputs = if outputs.is_empty() { String::new() } else { format!(",\"outputs\":{}", Value::from(outputs)) };
        let effects =
            self.effects.as_ref().map(|effects| format!(",\"effects\":{}", Value::from_iter(effects.spelled())));
        let effects = effects.unwrap_or_default();
        format!(
            "{{\"name\":{},\"buffers\":{}{outputs}{effects}}}",
            Value::from(self.launch.name()),
            Value::from(buffers)
        )
    }
}

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let checked = || self.launch.expect.iter().filter(|expectation| expectation.values.is_some());
        let has_checks = checked().next().is_some();
        let verdict = if has_checks && self.mismatches().is_empty() { "ok" } else { "ran" };
        let instructions = [(self.instructions, "instruction"), (self.cycles(), "cycle")];
        let instructions = instructions.map(|(count, unit)| tablegen_lite::count(count as usize, unit)).join(", ");
        if let Some(effects) = self.effects.as_ref().filter(|_| self.launch.expect.is_empty()) {
            let count = tablegen_lite::count(effects.spelled().len(), "effect");
            return writeln!(formatter, "{verdict:<8}{} ({instructions}, {count})", self.launch.name());
        }
        writeln!(formatter, "{verdict:<8}{} ({instructions})", self.launch.name())?;
        let buffers = self.buffers.iter().filter(|_| !has_checks);
        let buffers = buffers.map(|(index, data)| (format!("argument {index}"), Output::of(data)));
        let is_checked = |name: &String| checked().any(|expectation| expectation.output.as_ref() == Some(name));
        for (name, output) in buffers.chain(self.outputs.clone().into_iter().filter(|(name, _)| !is_checked(name))) {
            write!(formatter, "  {name} ({}):", output.element)?;
            for &bits in output.values.iter().take(SHOWN) {
                write!(formatter, " {}", output.spell(bits).to_string().trim_matches('"'))?;
            }
            if output.values.len() > SHOWN {
                write!(formatter, " and {} more", output.values.len() - SHOWN)?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

//! What a launch has done that the world outside can see, in a form that is equal for all right compilations.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// A dword, or a part of one, that one lane or the whole wave has written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    name: String,
    offset: Option<u64>,
    lane: Option<usize>,
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.offset.map_or(Ok(()), |offset| write!(formatter, " + {offset:#x}"))?;
        self.lane.map_or(Ok(()), |lane| write!(formatter, ", lane {lane}"))
    }
}

/// The lowest byte first.
type Written = [Option<u8>; 4];

/// Hexadecimal, with dots for a byte that was not written.
fn spell(bytes: Written) -> String {
    let bits = u32::from_le_bytes(bytes.map(Option::unwrap_or_default));
    // A small negative integer has the bits of a NaN, but no arithmetic makes that one.
    if f32::from_bits(bits).is_nan() && bits < 0xffff_0000 && !bytes.contains(&None) {
        return "nan".into();
    }
    // The same holds for halves, of which only the NaN that arithmetic makes loses its sign.
    let unsigned =
        |half: &[Option<u8>]| if half == [Some(0), Some(0xfe)] { [Some(0x7e), half[0]] } else { [half[1], half[0]] };
    let digits =
        bytes.chunks(2).rev().flat_map(unsigned).map(|byte| byte.map_or("..".into(), |byte| format!("{byte:02x}")));
    format!("0x{}", digits.collect::<String>())
}

#[derive(Clone, Debug, Default)]
pub struct Effects {
    values: BTreeMap<Place, Written>,
    messages: usize,
}

impl Effects {
    pub fn store(&mut self, name: impl Display, offset: u64, lane: Option<usize>, bytes: &[u8]) {
        let name = name.to_string();
        for (index, &byte) in (0..).zip(bytes) {
            let offset = offset.wrapping_add(index);
            let place = Place { name: name.clone(), offset: Some(offset & !3), lane };
            self.values.entry(place).or_default()[offset as usize % 4] = Some(byte);
        }
    }

    /// A result or a channel of an export, of which the low `bits` count.
    pub fn set(&mut self, name: impl Display, lane: Option<usize>, value: u32, bits: u32) {
        let bytes = (value & u32::MAX >> (32 - bits)).to_le_bytes();
        let written = std::array::from_fn(|index| (8 * index < bits as usize).then_some(bytes[index]));
        self.values.insert(Place { name: name.to_string(), offset: None, lane }, written);
    }

    pub fn send(&mut self, message: u32, m0: u32) {
        self.messages += 1;
        self.set(format!("message {} (id {message})", self.messages), None, m0, 32);
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Each place with its last value.
    pub fn spelled(&self) -> impl ExactSizeIterator<Item = (String, String)> {
        self.values.iter().map(|(place, &bytes)| (place.to_string(), spell(bytes)))
    }

    pub fn first_difference(&self, other: &Self) -> Option<String> {
        let value =
            |effects: &Self, place| effects.values.get(place).map_or("not written".into(), |&bytes| spell(bytes));
        let places = self.values.keys().chain(other.values.keys());
        let mut differing: Vec<_> = places.filter(|&place| value(self, place) != value(other, place)).collect();
        differing.sort();
        differing.dedup();
        let first = *differing.first()?;
        let count = tablegen_lite::count(differing.len(), "differing effect");
        Some(format!("{first} is {}, against {} ({count})", value(self, first), value(other, first)))
    }
}

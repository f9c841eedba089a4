//! The values of a launch that invents its inputs. Each depends only on the seed and on its place.

use std::hash::{Hash, Hasher};

/// A hash that is the same in every run, since the effects of two runs are compared.
struct Mixer(u64);

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_u64(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93);
        self.0 = mixed ^ mixed >> 32;
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }
}

/// A short name for something long, such as a descriptor.
pub fn fingerprint(what: impl Hash) -> u32 {
    Invention(0).choice(what)
}

/// The seed.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub struct Invention(pub u64);

impl Invention {
    /// Any number.
    pub fn choice(self, place: impl Hash) -> u32 {
        let mut mixer = Mixer(self.0);
        place.hash(&mut mixer);
        mixer.finish() as u32
    }

    /// A float from 0.25 to 2, with so few digits that its low half is zero.
    pub fn float(self, place: impl Hash) -> f32 {
        (4 + self.choice(place) % 28) as f32 / 16.0
    }

    /// A small integer or a float. Nothing tells which one the code expects, and a float is no good count for a loop, so
    /// successive seeds have nearly all floats, half, and nearly none.
    pub fn word(self, place: impl Hash) -> u32 {
        let (choice, floats_in_16) = (self.choice(place), [1, 15, 8][(self.0 % 3) as usize]);
        if choice % 16 < floats_in_16 { self.float(choice).to_bits() } else { choice / 16 % 8 }
    }

    /// An input of a pixel: a float between 0 and 1. It changes little within a quad, and much from one to the next.
    pub fn in_pixel(self, place: impl Hash, lane: usize) -> u32 {
        let (choice, x, y) = (self.choice((place, lane / 4)), lane as u32 % 2, lane as u32 / 2 % 2);
        ((16 * (1 + choice % 60) + x * (1 + choice / 64 % 3) + y * (1 + choice / 256 % 3)) as f32 / 1024.0).to_bits()
    }

    /// The pixels that a primitive covers. Half of the quads are whole, and the first has a helper lane.
    pub fn coverage(self) -> u64 {
        let quad = |index: u64| match self.choice(("quad", index)) % 32 {
            choice if index == 0 => 1 + choice % 14,
            choice => choice.min(15),
        };
        (0..16).map(|index| u64::from(quad(index)) << (4 * index)).sum()
    }
}

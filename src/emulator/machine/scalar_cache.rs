//! Fails the scalar loads that the hardware could serve from a stale line: the scalar cache sees no vector store.
//!
//! Compilers widen and merge scalar loads over bytes that they do not need. So a load fails at once only for its first
//! dword, and for a later one when that register is read.

use hashbrown::HashMap;

use super::wave::Wave;
use super::{Faultable, Machine};
use crate::forms::machine_code::{Instruction, Operand, Registers};
use crate::target::Physical;

const LINE_BYTES: u64 = 64;

/// A set of addresses: for each line, a bit for each byte.
#[derive(Default)]
struct Bytes(HashMap<u64, u64>);

impl Bytes {
    fn insert(&mut self, address: u64, count: usize) {
        let (mut address, end) = (address, address.saturating_add(count as u64));
        while address < end {
            let first = address % LINE_BYTES;
            let length = (end - address).min(LINE_BYTES - first);
            *self.0.entry(address / LINE_BYTES).or_default() |= u64::MAX >> (LINE_BYTES - length) << first;
            address += length;
        }
    }

    /// `address` is a multiple of `count`, which is at most four.
    fn meets(&self, address: u64, count: usize) -> bool {
        self.0.get(&(address / LINE_BYTES)).is_some_and(|bits| bits >> (address % LINE_BYTES) & ((1 << count) - 1) != 0)
    }
}

struct StaleRegister {
    wave: usize,
    register: Physical,
    address: u64,
}

/// What has been written since the launch began, or since the last `s_dcache_inv`.
#[derive(Default)]
pub struct ScalarCache {
    stored: Bytes,
    /// By the atomics of each wave of the workgroup. Those of other waves do not count: a loop around a compare-and-swap
    /// may begin with any guess, and llc takes that from the scalar cache.
    updated: HashMap<usize, Bytes>,
    stale_registers: Vec<StaleRegister>,
}

impl ScalarCache {
    pub fn note_store(&mut self, address: u64, bytes: usize) {
        self.stored.insert(address, bytes);
    }

    pub fn note_atomic(&mut self, wave: &Wave, address: u64, bytes: usize) {
        self.updated.entry(wave.index).or_default().insert(address, bytes);
    }

    pub fn invalidate(&mut self) {
        (self.stored, self.updated) = (Bytes::default(), HashMap::new());
    }

    pub fn begin_workgroup(&mut self) {
        self.updated.clear();
        self.stale_registers.clear();
    }

    fn is_stale(&self, wave: &Wave, address: u64, bytes: usize) -> bool {
        self.stored.meets(address, bytes) || self.updated.get(&wave.index).is_some_and(|own| own.meets(address, bytes))
    }
}

impl Machine<'_> {
    /// For a scalar load of so many bytes into the registers from `first`.
    pub(super) fn check_fresh(&mut self, wave: &Wave, address: u64, bytes: usize, first: Physical) -> Faultable {
        for dword in 0..bytes.div_ceil(4) as u16 {
            let address = address.wrapping_add(4 * u64::from(dword));
            if !self.scalar_cache.is_stale(wave, address, bytes.min(4)) {
                continue;
            }
            if dword == 0 {
                return Err(format!("the load reads {}", self.stale_place(address)).into());
            }
            let register = first.plus(dword);
            self.scalar_cache.stale_registers.push(StaleRegister { wave: wave.index, register, address });
        }
        Ok(())
    }

    /// Fails if the instruction reads a register that holds stale bytes, and forgets those that it overwrites.
    pub(super) fn check_stale_registers(&mut self, wave: &Wave, instruction: &Instruction) -> Faultable {
        if self.scalar_cache.stale_registers.is_empty() {
            return Ok(());
        }
        let (results, sources) = instruction.operands.split_at(instruction.info().results.into());
        let is_among = |stale: &StaleRegister, operands: &[Operand]| {
            let mut registers = operands.iter().filter_map(|operand| operand.registers());
            stale.wave == wave.index && registers.any(|named| named.overlaps(Registers::new(stale.register, 1)))
        };
        if let Some(stale) = self.scalar_cache.stale_registers.iter().find(|stale| is_among(stale, sources)) {
            let register = Registers::new(stale.register, 1);
            return Err(format!("a scalar load has filled {register} from {}", self.stale_place(stale.address)).into());
        }
        self.scalar_cache.stale_registers.retain(|stale| !is_among(stale, results));
        Ok(())
    }

    fn stale_place(&self, address: u64) -> String {
        format!("{}, which the vector unit has written unseen by the scalar cache", self.memory.describe(address))
    }
}

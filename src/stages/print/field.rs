//! The fields of the registers and records that describe a function to the hardware.

/// One field and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// What the assembler calls it. Empty if the assembler works it out from other fields.
    pub name: &'static str,
    /// Counted from the start of the register or the record.
    pub first_bit: u16,
    /// Zero for what only the assembler needs, and no record holds.
    pub width: u8,
    pub value: i64,
}

impl Field {
    pub fn bits(name: &'static str, first_bit: u16, width: u8, value: impl Into<i64>) -> Self {
        Self { name, first_bit, width, value: value.into() }
    }

    pub fn bytes(name: &'static str, offset: u16, bytes: u8, value: impl Into<i64>) -> Self {
        Self::bits(name, 8 * offset, 8 * bytes, value)
    }

    pub fn flag(name: &'static str, bit: u16, value: bool) -> Self {
        Self::bits(name, bit, 1, value)
    }

    pub fn for_assembler(name: &'static str, value: impl Into<i64>) -> Self {
        Self::bits(name, 0, 0, value)
    }

    /// The field of a register, within a record that holds the register at this byte.
    pub fn at_byte(self, offset: u16) -> Self {
        Self { first_bit: 8 * offset + self.first_bit, ..self }
    }
}

/// The little-endian bytes of a record. What no field covers is zero.
pub fn encode<const BYTES: usize>(fields: &[Field]) -> [u8; BYTES] {
    let mut record = [0; BYTES];
    for field in fields {
        let value = u128::from(field.value as u64) & ((1 << field.width) - 1);
        let shifted = (value << (field.first_bit % 8)).to_le_bytes();
        for (byte, bits) in record[usize::from(field.first_bit / 8)..].iter_mut().zip(shifted) {
            *byte |= bits;
        }
    }
    record
}

/// The value of a register.
pub fn pack(fields: &[Field]) -> u32 {
    u32::from_le_bytes(encode(fields))
}

//! The widths and units of immediate fields, as the records and their layouts give them.

use std::ops::RangeInclusive;

use super::{Addressing, Coding, Field, Form, MemoryClass, MemoryInfo, Opcode, Target};

impl MemoryInfo {
    /// The bytes that one step of an immediate offset stands for.
    #[inline]
    pub fn offset_unit(self, target: Target) -> i32 {
        match (self.class, self.addressing) {
            (MemoryClass::Scalar | MemoryClass::ScalarBuffer, _) => target.generation().scalar_offset_unit.into(),
            (_, Addressing::Pair) => self.bytes.into(),
            (_, Addressing::Pair64) => 64 * i32::from(self.bytes),
            _ => 1,
        }
    }
}

impl Target {
    /// The numbers that an immediate field has the bits for. `None` if the instruction has no encoding here.
    ///
    /// For an offset, [`Self::offset_range`] may be narrower, since it leaves out what the hardware gets wrong.
    pub fn field_range(self, opcode: Opcode, field: Field) -> Option<RangeInclusive<i64>> {
        let set = self.instruction_set();
        let template = set.template(opcode, Form::Long).or_else(|| set.template(opcode, Form::Short))?;
        let bits = template.layout.operand(field);
        let count = 1_i64 << bits.width();
        Some(match bits.coding {
            Coding::Signed => -count / 2..=count / 2 - 1,
            Coding::AnySign => -count / 2..=count - 1,
            Coding::PlusOne => 1..=count,
            _ => 0..=count - 1,
        })
    }

    /// Whether an immediate field of the instruction has the bits for this number.
    pub fn field_holds(self, opcode: Opcode, field: Field, value: i64) -> bool {
        self.field_range(opcode, field).is_some_and(|range| range.contains(&value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::{Gpu, Os};

    #[test]
    fn every_offset_that_is_allowed_fits_its_field() {
        for target in Gpu::all().iter().map(|gpu| Target::new(gpu, Os::Hsa)) {
            for &opcode in Opcode::ALL.iter().filter(|opcode| opcode.info().exists_on(target)) {
                let Some(memory) = opcode.info().memory else { continue };
                use Addressing::*;
                if matches!(memory.addressing, Literal | Sgpr | Pair | Pair64) {
                    continue;
                }
                let (least, most) = target.offset_range(memory.class).into_inner();
                for bytes in [least, most] {
                    let fits = target.field_holds(opcode, Field::Offset, (bytes / memory.offset_unit(target)).into());
                    assert!(fits, "{opcode:?} on {} has no room for {bytes}", target.gpu.name);
                }
            }
        }
    }
}

//! What the fields of an image instruction leave open: the sizes of its operands, and the rest of a scattered address.

use super::{Fallible, Instruction, Operand, Registers};
use crate::target::{Dimension, Field, ImageAddress, ImageKind, ImageShape, Physical, Scattering, Target};

/// The byte of an instruction that holds the number of each further piece of an address.
pub(super) fn piece_byte(index: usize, target: Target) -> usize {
    match target.images().scattering {
        Scattering::Always(_) => [9, 10, 11, 7][index],
        _ => 8 + index,
    }
}

/// The dwords that follow the instruction for so many further pieces.
pub(super) fn appended_dwords(pieces: usize, target: Target) -> u8 {
    if matches!(target.images().scattering, Scattering::Always(_)) { 0 } else { pieces.div_ceil(4) as u8 }
}

impl Instruction {
    /// The pieces of a scattered address, after the first.
    #[inline]
    pub fn further(&self) -> &[Operand] {
        &self.operands[self.info().operands().len()..]
    }

    pub fn address_pieces(&self) -> impl Iterator<Item = Registers> {
        [self.get(Field::Address)].into_iter().chain(self.further().iter().copied()).filter_map(Operand::registers)
    }

    /// The data of an image instruction, with the status.
    pub fn image_dwords(&self, shape: ImageShape, target: Target) -> u8 {
        let has_status = self.immediate(Field::Tfe) | self.immediate(Field::Lwe) != 0;
        shape.data_dwords(self.immediate(Field::Dmask) as u8, self.immediate(Field::D16) != 0, target)
            + u8::from(has_status)
    }

    /// LLVM's assembler counts no register for the status of `lwe`, and takes no gather into three registers, which
    /// packed halves and a status need.
    pub fn is_unknown_to_assembler(&self) -> bool {
        self.opcode.image().is_some_and(|shape| {
            let has_three = self.get(Field::Dst).registers().is_some_and(|result| result.dwords == 3);
            shape.kind == ImageKind::Gather && has_three || self.immediate(Field::Lwe) > self.immediate(Field::Tfe)
        })
    }

    /// llc also names the registers that only have to exist.
    pub fn drop_unused_data(&mut self, target: Target) {
        let Some(shape) = self.opcode.image() else { return };
        let (dmask, d16) = (self.immediate(Field::Dmask) as u8, self.immediate(Field::D16) != 0);
        let dwords = self.image_dwords(shape, target);
        let named = dwords + shape.claimed_dwords(dmask, d16, target) - shape.data_dwords(dmask, d16, target);
        for field in [Field::Dst, Field::Data, Field::Old] {
            if let Some(registers) = self.get(field).registers().filter(|it| it.dwords == named) {
                self.set(field, Operand::Registers(Registers { dwords, ..registers }));
            }
        }
    }

    /// The dimensions that the fields allow, the most usual first, each with its address.
    fn possible_addresses(
        &self,
        shape: ImageShape,
        target: Target,
    ) -> impl Iterator<Item = (&'static Dimension, ImageAddress)> {
        let allowed =
            Dimension::ALL.iter().filter(move |it| u64::from(it.operand(target)) == self.immediate(Field::Dimension));
        allowed.map(move |dimension| {
            (dimension, shape.address(dimension, self.immediate(Field::A16) != 0, target.images().has_g16))
        })
    }

    /// The first of those that fits the registers. A tuple of 8 or 16 may have more than is needed.
    pub fn image_address(&self, shape: ImageShape, target: Target) -> Option<(&'static Dimension, ImageAddress)> {
        let given: u8 = self.address_pieces().map(|piece| piece.dwords.min(16)).sum();
        let is_padded = |needed: u8| self.further().is_empty() && given >= 8 && needed.next_power_of_two() == given;
        (self.possible_addresses(shape, target).find(|it| it.1.dwords() == given))
            .or_else(|| self.possible_addresses(shape, target).find(|it| is_padded(it.1.dwords())))
    }

    pub fn check_image(&self, shape: ImageShape, target: Target) -> Fallible {
        let needed = self.image_dwords(shape, target);
        let mut data = [Field::Dst, Field::Data].into_iter().filter_map(|field| self.get(field).registers());
        if let Some(data) = data.find(|data| data.dwords != needed) {
            return Err(format!(
                "{data} is not the {} that the fields ask for",
                tablegen_lite::count(needed.into(), "register")
            ));
        }
        if self.further().len() > 16 {
            return Err("the address has too many pieces".into());
        }
        let (_, address) = self.image_address(shape, target).ok_or("the address does not fit the dimension")?;
        let (support, count) = (target.images(), self.further().len() + 1);
        let is_whole = count == 1 && !matches!(support.scattering, Scattering::Always(_));
        let is_scattered = count == usize::from(support.pieces(address.dwords(), shape))
            && self.address_pieces().take(count - 1).all(|piece| piece.dwords == 1);
        if is_whole || is_scattered { Ok(()) } else { Err(format!("{} cannot scatter an address so", target.gpu.name)) }
    }

    /// Gives a decoded instruction its sizes, which the bytes do not have. `number` gives a byte of the instruction.
    pub(super) fn size_image(
        &mut self,
        shape: ImageShape,
        is_scattered: bool,
        target: Target,
        number: impl Fn(usize) -> Option<u8>,
    ) -> Option<()> {
        let resize = |instruction: &mut Self, field, dwords| {
            if let Some(registers) = instruction.get(field).registers() {
                instruction.set(field, Operand::Registers(Registers { dwords, ..registers }));
            }
        };
        let data = self.image_dwords(shape, target);
        for field in [Field::Dst, Field::Data] {
            resize(self, field, data);
        }
        let dwords = self.possible_addresses(shape, target).next()?.1.dwords();
        let is_scattered = is_scattered || matches!(target.images().scattering, Scattering::Always(_));
        let pieces = if is_scattered { target.images().pieces(dwords, shape) } else { 1 };
        let size = |piece: u8| if piece + 1 == pieces { dwords - piece } else { 1 };
        resize(self, Field::Address, size(0));
        for piece in 1..pieces {
            let first = Physical::vgpr(number(piece_byte(usize::from(piece) - 1, target))?.into());
            self.operands.push(Operand::Registers(Registers::new(first, size(piece))));
        }
        Some(())
    }

    /// Makes a scattered address one tuple, if its pieces happen to be one and the GPU has that form.
    pub fn join_address(&mut self, target: Target) {
        let Some(first) = self.get(Field::Address).registers() else { return };
        let extend = |whole: Registers, next: Registers| {
            (whole.first.plus(whole.dwords.into()) == next.first)
                .then_some(Registers::new(whole.first, whole.dwords + next.dwords))
        };
        let whole = self.address_pieces().try_fold(Registers::new(first.first, 0), extend);
        if let Some(whole) = whole.filter(|_| !matches!(target.images().scattering, Scattering::Always(_))) {
            self.set(Field::Address, Operand::Registers(whole));
            self.operands.truncate(self.info().operands().len());
        }
    }
}

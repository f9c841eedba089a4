//! The counters of the data shares, which a wave updates as a whole.

use smallvec::smallvec;

use super::intrinsics::Call;
use super::machine::Fields;
use super::{Translator, refusal};
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::ir::AddressSpace;
use crate::forms::ir::intrinsics::Counter;
use crate::ops::Type;
use crate::target::{Convention, Field, Opcode, ShaderStage};

impl Translator<'_> {
    /// `None` if the arguments do not fit.
    pub(super) fn counter(&mut self, counter: Counter, call: &Call) -> Result<Option<NodeId>> {
        let Counter { opcode, swaps } = counter;
        let space = self.body.operands(call.id).first().and_then(|&pointer| self.body[pointer].ty.address_space());
        let is_global = space != Some(AddressSpace::LOCAL);
        if !self.target.has_instruction(opcode) || is_global && !self.target.has_gds() {
            return Err(refusal(format!("{} is not supported on {}", call.what(), self.target.gpu.name)));
        }
        let fields = Fields::default().number(Field::Gds, is_global.into());
        let constant = |node: NodeId| self.nodes.dag.constant(node).map(|number| number as u32);
        let is_word = |node: NodeId| self.nodes.ty(node) == Type::I32;
        let (fields, pointer) = match (opcode, &call.arguments[..]) {
            (Opcode::DS_APPEND | Opcode::DS_CONSUME, &[pointer, _]) if is_word(pointer) => (fields, Some(pointer)),
            (Opcode::DS_ORDERED_COUNT, &[pointer, value, _, _, _, index, releases, is_done])
                if is_word(pointer) && is_word(value) =>
            {
                let [Some(index), Some(releases), Some(is_done)] = [index, releases, is_done].map(constant) else {
                    return Ok(None);
                };
                let offset =
                    self.ordered_offset(index, releases & 1 | (is_done & 1) << 1 | u32::from(swaps) << 4, call)?;
                (fields.value(Field::Address, value).number(Field::Offset, offset), Some(pointer))
            }
            (Opcode::DS_ADD_GS_REG_RTN | Opcode::DS_SUB_GS_REG_RTN, &[value, offset]) if is_word(value) => {
                let Some(offset) = constant(offset).filter(|&offset| offset < 1 << 16) else { return Ok(None) };
                (fields.value(Field::Data, value).number(Field::Offset, offset), None)
            }
            _ => return Ok(None),
        };
        let fields = fields.further(pointer.map_or(smallvec![], |pointer| smallvec![self.first_lane(pointer)]));
        let old = self.machine(opcode, opcode.info().type_of(Field::Dst), fields, None);
        Ok(Some(if call.results[..] == [Type::I32] { self.nodes.dword(old, 0) } else { old }))
    }

    /// The low byte numbers the counter. The high one has the controls, the stage, and how many dwords are counted.
    fn ordered_offset(&self, index: u32, controls: u32, call: &Call) -> Result<u32> {
        let (counter, dwords) = (index & 0x3f, index >> 24);
        let [counts_dwords, names_stage] = self.target.ordered_count_fields();
        if index != counter | dwords << 24
            || !(if counts_dwords { 1..=4 } else { 0..=0 }).contains(&dwords)
            || controls & 3 == 2
        {
            return Err(refusal(format!(
                "{} has an index or flags that {} does not take",
                call.what(),
                self.target.gpu.name
            )));
        }
        let stage = match self.interface.convention {
            _ if !names_stage => 0,
            Convention::Shader(ShaderStage::Pixel) => 1,
            Convention::Shader(ShaderStage::Vertex) => 2,
            Convention::Shader(ShaderStage::Geometry) => 3,
            Convention::Shader(ShaderStage::Hull | ShaderStage::Local | ShaderStage::Export) => {
                return Err(refusal(format!("{} is not supported in this stage", call.what())));
            }
            _ => 0,
        };
        Ok(counter << 2 | (controls | stage << 2 | dwords.saturating_sub(1) << 6) << 8)
    }
}

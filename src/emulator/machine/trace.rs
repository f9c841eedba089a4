//! A line for each instruction, with what it wrote.
//!
//! ```text
//! [0, 0, 0] wave 0 line 12: v_add_u32_e32 v1, s4, v0 => v1 = [0x10, 0x11, 0x12*2]
//! ```

use super::wave::{Wave, lanes};
use crate::forms::machine_code::{Instruction, Operand, Registers};
use crate::target::{Field, Implicit, Opcode, Physical};

/// Takes each line of a trace.
pub type Show<'a> = &'a mut dyn FnMut(&str);

pub struct Trace<'a> {
    show: Show<'a>,
    /// What the current instruction has stored.
    stores: Vec<String>,
}

impl<'a> Trace<'a> {
    pub fn new(show: Show<'a>) -> Self {
        Self { show, stores: Vec::new() }
    }

    pub fn store(&mut self, place: &str, bytes: &[u8]) {
        let digits: String = bytes.iter().rev().map(|byte| format!("{byte:02x}")).collect();
        self.stores.push(format!("[{place}] = 0x{digits}"));
    }

    /// `exec` is the mask that the instruction ran under. `line` is its place and its text.
    pub fn instruction(&mut self, workgroup: [u32; 3], wave: &Wave, exec: u64, line: &str, instruction: &Instruction) {
        let writes = instruction.info().writes;
        let implicit = [
            (Implicit::EXEC, wave.mask_at(Physical::EXEC)),
            (Implicit::M0, Registers::new(Physical::M0, 1)),
            (Implicit::SCC, Registers::new(Physical::SCC, 1)),
        ];
        let implicit = implicit.into_iter().filter(|&(bit, _)| writes.contains(bit)).map(|(_, registers)| registers);
        let swapped = instruction.get(Field::Src0).registers().filter(|_| instruction.opcode == Opcode::V_SWAP_B32);
        let written =
            instruction.results().iter().filter_map(|result| result.registers()).chain(swapped).chain(implicit);
        let mut effects: Vec<_> =
            written.map(|registers| format!("{registers} = {}", contents(wave, registers, exec))).collect();
        effects.append(&mut self.stores);
        let arrow = if effects.is_empty() { "" } else { " => " };
        (self.show)(&format!("{workgroup:?} wave {} {line}{arrow}{}", wave.index, effects.join(", ")));
    }
}

/// A vector register shows its lanes up to the last active one, with `-` for an inactive lane and `*n` for a run.
fn contents(wave: &Wave, registers: Registers, exec: u64) -> String {
    let operand = Operand::Registers(registers);
    let spell = |lane| match registers.dwords {
        1 | 2 => format!("{:#x}", wave.read(operand, lane)),
        dwords => {
            let dwords: Vec<_> =
                (0..dwords.into()).map(|index| format!("{:#x}", wave.dword(operand, index, lane))).collect();
            format!("({})", dwords.join(" "))
        }
    };
    if !registers.is_vector() {
        return spell(0);
    }
    let shown = lanes(exec).last().map_or(0, |last| last + 1);
    let values: Vec<_> = (0..shown).map(|lane| if exec >> lane & 1 == 0 { "-".into() } else { spell(lane) }).collect();
    let runs = values
        .chunk_by(String::eq)
        .map(|run| if run.len() == 1 { run[0].clone() } else { format!("{}*{}", run[0], run.len()) });
    format!("[{}]", runs.collect::<Vec<_>>().join(", "))
}

//! Counts the registers that an order of a block needs. The counts only guide, so they need not be exact.

use super::units::Unit;
use crate::analysis::liveness::{Exposure, Liveness};
use crate::cfg::{BlockId, Graph};
use crate::mir::{Function, Operand, Virtual};
use crate::target::{Bank, Opcode};

pub struct Meter {
    /// Absent in a function of one block.
    flow: Option<(Graph, Liveness)>,
    /// For each virtual register, its dwords that are live. All are zero between measurements.
    live: Vec<u64>,
}

impl Meter {
    pub fn new(function: &Function) -> Self {
        let flow = (function.blocks.len() > 1).then(|| {
            let graph = function.graph();
            let liveness = Liveness::new(function, &graph, exposures(function));
            (graph, liveness)
        });
        Self { flow, live: vec![0; function.registers.len()] }
    }

    /// Calls `visit` for each register that outlives the block, perhaps more than once.
    pub fn live_out(&self, function: &Function, block: BlockId, mut visit: impl FnMut(Operand)) {
        let Some((graph, liveness)) = &self.flow else { return };
        for register in liveness.live_out(graph, block).map(Virtual) {
            visit(Operand::Virtual { register, first: 0, dwords: function.registers[register.index()].class.dwords });
        }
        for &successor in graph.successors(block) {
            let edge = graph.predecessors(successor).partition_point(|&predecessor| predecessor < block);
            for phi in function.blocks[successor.index()].phis() {
                let input = phi.incoming().nth(edge).into_iter().chain(phi.incoming()).find(|input| input.1 == block);
                input.into_iter().for_each(|input| visit(input.0));
            }
        }
    }

    /// Fills in the pressure of each unit, and gives the highest.
    pub fn measure(&mut self, function: &Function, block: BlockId, order: &mut [Unit]) -> [u32; 2] {
        let (mut live, mut count) = (std::mem::take(&mut self.live), [0; 2]);
        let mut revived = Vec::new();
        let mut revive = |live: &mut [u64], count: &mut [u32; 2], operand: Operand| {
            let Operand::Virtual { register, first, dwords } = operand else { return };
            let (mask, was) = (u64::MAX >> (64 - dwords) << first, live[register.index()]);
            count[function.registers[register.index()].class.bank as usize] += (mask & !was).count_ones();
            live[register.index()] |= mask;
            revived.extend((was == 0).then_some(register));
        };
        self.live_out(function, block, |operand| revive(&mut live, &mut count, operand));
        let (instructions, mut highest) = (&function.blocks[block.index()].instructions, count);
        for unit in order.iter_mut().rev() {
            let mut peak = count;
            for instruction in instructions[unit.range()].iter().rev().filter(|it| it.opcode != Opcode::PHI) {
                let mut during = count;
                for register in instruction.definitions().iter().filter_map(|result| result.virtual_register()) {
                    let (class, dwords) =
                        (function.registers[register.index()].class, live[register.index()].count_ones());
                    live[register.index()] = 0;
                    count[class.bank as usize] -= dwords;
                    during[class.bank as usize] += u32::from(class.dwords) - dwords;
                }
                instruction.uses().iter().for_each(|&operand| revive(&mut live, &mut count, operand));
                peak = [0, 1].map(|bank| peak[bank].max(during[bank]).max(count[bank]));
            }
            highest = [0, 1].map(|bank| highest[bank].max(peak[bank]));
            unit.peak = peak.map(|count| count.min(u16::MAX.into()) as u16);
        }
        revived.iter().for_each(|register| live[register.index()] = 0);
        self.live = live;
        highest
    }
}

/// Of whole registers.
fn exposures(function: &Function) -> Vec<Exposure> {
    let mut homes = vec![BlockId::ENTRY; function.registers.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        let results = block.instructions.iter().flat_map(|instruction| instruction.definitions());
        results.filter_map(|result| result.virtual_register()).for_each(|it| homes[it.index()] = BlockId::new(index));
    }
    let (mut exposures, mut seen_in) = (Vec::new(), homes.clone());
    let mut expose = |operand: Operand, read_in: BlockId| {
        let Some(register) = operand.virtual_register() else { return };
        let defined_in = homes[register.index()];
        if defined_in != read_in && std::mem::replace(&mut seen_in[register.index()], read_in) != read_in {
            let per_lane = function.registers[register.index()].class.bank == Bank::Vector;
            exposures.push(Exposure { value: register.0, read_in, defined_in, per_lane });
        }
    };
    for (index, block) in function.blocks.iter().enumerate() {
        let (phis, rest) = block.instructions.split_at(block.phis().len());
        phis.iter().flat_map(|phi| phi.incoming()).for_each(|(input, from)| expose(input, from));
        rest.iter()
            .flat_map(|instruction| instruction.uses())
            .for_each(|&operand| expose(operand, BlockId::new(index)));
    }
    exposures
}

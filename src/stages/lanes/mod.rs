//! Decides which lanes each instruction runs in, where those are not just the active ones.
//!
//! [`quads`] turns helper lanes on for the derivatives of a pixel shader, and [`strict`] computes values in lanes that
//! are off. Both only mark instructions: `expand` sets exec around each, after the allocator has placed its moves. So
//! every move and spill runs in the lanes that the values around it live in.

mod pool;
mod quads;
mod strict;
mod unknown;

use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::mir::shapes::Unary;
use crate::forms::mir::{Function, Instruction, Operand};
use crate::target::{Bank, Constraint, Field, Format, Opcode, Physical, RegisterClass};

const DUAL_SOURCE_TARGETS: [i32; 2] = [21, 22];

/// Where an instruction stands: its block, and its place there.
type Site = (usize, usize);

fn sites(function: &Function) -> impl DoubleEndedIterator<Item = (Site, &Instruction)> {
    let blocks = function.blocks.iter().enumerate();
    blocks.flat_map(|(index, block)| block.instructions.iter().enumerate().map(move |(at, it)| ((index, at), it)))
}

/// The first and the last block of each loop.
fn loops(function: &Function) -> impl Iterator<Item = (usize, usize)> {
    let blocks = function.blocks.iter().enumerate();
    blocks
        .flat_map(|(last, block)| block.successors.iter().map(move |first| (first.index(), last)))
        .filter(|it| it.0 <= it.1)
}

fn is_concerned(instruction: &Instruction) -> bool {
    use Opcode::*;
    match instruction.info().format {
        Format::Parameter => true,
        Format::Export => instruction.is_dual_source_export(),
        Format::Image => instruction.opcode.image().is_some_and(|shape| shape.takes_derivatives()),
        Format::Pseudo => matches!(
            instruction.opcode,
            WQM | SOFT_WQM
                | STRICT_WWM
                | STRICT_WQM
                | V_SET_INACTIVE_B32
                | SI_LIVE_MASK
                | SI_KILL_I1_TERMINATOR
                | SI_DEMOTE_I1
        ),
        _ => false,
    }
}

pub fn run(function: &mut Function, remarks: &mut Remarks) -> Result<()> {
    if !function.blocks.iter().flat_map(|block| &block.instructions).any(is_concerned) {
        return Ok(());
    }
    mark_dual_sources(function);
    let plan = quads::Plan::new(function)?;
    let has_strict = strict::run(function, &plan.split_parameters, remarks)?;
    if plan.keeps_live_mask || has_strict {
        let dwords = function.target.mask_dwords();
        function.interface.lane_masks = Some(vacant(function, Bank::Scalar, 2 * u16::from(dwords) + 1)?);
    }
    plan.apply(function, remarks)
}

/// The two colours of a pixel are spread over a pair of lanes, of which the export reads both even if one is off.
fn mark_dual_sources(function: &mut Function) {
    let exports: Vec<_> = sites(function).filter(|(_, it)| it.is_dual_source_export()).map(|it| it.0).collect();
    for (block, at) in exports.into_iter().rev() {
        let export = function.blocks[block].instructions[at].clone();
        for &src0 in export.uses().iter().filter(|source| source.virtual_register().is_some()) {
            let operands = Unary { dst: function.new_register(RegisterClass::VGPR), src0 };
            function.blocks[block]
                .instructions
                .insert(at, Instruction::new(Opcode::STRICT_WQM, operands, export.location));
        }
    }
}

impl Instruction {
    fn is_dual_source_export(&self) -> bool {
        self.info().format == Format::Export && DUAL_SOURCE_TARGETS.contains(&self.immediate(Field::ExportTarget))
    }
}

/// The first of so many adjacent registers that nothing in the function names, that it may overwrite, and that
/// its callees leave alone.
fn vacant(function: &Function, bank: Bank, count: u16) -> Result<Physical> {
    let (interface, target) = (&function.interface, function.target);
    let mut is_taken = vec![false; Physical::COUNT];
    let mut take = |first: Physical, dwords: u16| {
        is_taken[first.index()..].iter_mut().take(dwords.into()).for_each(|it| *it = true)
    };
    sites(function).flat_map(|(_, it)| Operand::physical_dwords(&it.operands)).for_each(|register| take(register, 1));
    interface.inputs.iter().for_each(|input| take(interface.register_of(input), input.dwords().into()));
    take(interface.first_preloaded(), interface.preloaded_dwords.into());
    take(Physical::sgpr(0), interface.argument_sgprs);
    interface.inline_asm.iter().flat_map(|statement| &statement.clobbers).for_each(|&register| take(register, 1));
    for (statement, operands) in sites(function).filter_map(|(_, it)| function.inline_assembly(it)) {
        let constraints =
            statement.outputs.iter().map(|output| output.constraint).chain(statement.inputs.iter().copied());
        for (constraint, operand) in constraints.zip(operands) {
            if let Constraint::Fixed(first) = constraint {
                take(first, operand.dwords().into());
            }
        }
    }
    let called: Vec<_> = interface.called_conventions().collect();
    // A callable function saves all lanes of such a VGPR anyway.
    let is_free = |register: Physical| {
        !is_taken[register.index()]
            && !interface.describes_stack(register, target)
            && if called.is_empty() {
                bank.is_per_lane() || !interface.convention.preserves(register)
            } else {
                called.iter().all(|callee| callee.keeps_value_in(register))
            }
    };
    let budget = target.register_budget(interface)[bank];
    let firsts = (0..(budget + 1).saturating_sub(count)).step_by(2).map(|number| Physical::new(bank, number));
    firsts.into_iter().find(|first| (0..count).all(|at| is_free(first.plus(at)))).ok_or_else(|| {
        let name = bank.prefix().to_uppercase();
        Error::new(
            Location::NONE,
            format!(
                "the lanes that are off need {count} {name}s, which the function's limit of {budget} does not leave"
            ),
        )
    })
}

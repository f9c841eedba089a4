//! The rules for one instruction.

use super::{Check, Checkpoint, require};
use crate::forms::mir::{Encoding, Function, Instruction, Modifiers, Operand, illegal_source};
use crate::ops::Type;
use crate::target::{
    Accepts, Addressing, Bank, Field, ImageShape, ModifierOperands, Opcode, OperandInfo, Physical, Properties,
    RegisterClass,
};

/// What has to hold before the instruction can even be printed.
pub fn shape(function: &Function, instruction: &Instruction) -> Check {
    let (info, operands) = (instruction.info(), &instruction.operands);
    require(operands.len() >= info.operands().len().max(instruction.results.into()), "it has too few operands")?;
    if instruction.opcode == Opcode::INLINEASM {
        let statement = operands.last().and_then(|last| function.interface.inline_asm.get(last.immediate()? as usize));
        let counts = statement.map(|it| (it.outputs.len(), it.inputs.len() + 1));
        require(
            counts == Some((instruction.results.into(), instruction.uses().len())),
            "it does not fit its statement",
        )?;
    } else if instruction.is_call() {
        let is_pair = |operand: Option<&Operand>| matches!(operand, Some(Operand::Physical { dwords: 2, .. }));
        let returns = instruction.definitions().first()
            == Some(&Operand::Physical { first: Physical::RETURN_ADDRESS, dwords: 2 });
        require(
            function.call_site(instruction).is_some_and(|site| site.is_tail != returns),
            "it has no return address in s[30:31]",
        )?;
        require(is_pair(instruction.uses().first()), "the callee's address is not in a pair of physical registers")?;
        require(operands.iter().all(|it| it.virtual_register().is_none()), "a call takes only physical registers")?;
    } else {
        require(instruction.results == info.results, "it has the wrong number of results")?;
    }
    operands.iter().try_for_each(|&operand| match operand {
        Operand::Virtual { register, first, dwords } => {
            let class = function.registers.get(register.index()).ok_or(format!("%{} has no class", register.0))?.class;
            require(dwords > 0 && first.saturating_add(dwords) <= class.dwords, "a register has no such part")
        }
        Operand::Physical { first, dwords } => {
            require(dwords > 0 && first.index() + usize::from(dwords) <= Physical::COUNT, "a register does not exist")
        }
        Operand::Block(block) => require(block.index() < function.blocks.len(), "a block does not exist"),
        Operand::Symbol(index) => {
            require((index as usize) < function.interface.symbols.len(), "a symbol does not exist")
        }
        Operand::Immediate(_) | Operand::HighImmediate(_) => Ok(()),
    })
}

pub fn check(function: &Function, instruction: &Instruction, after: Checkpoint) -> Check {
    let (info, target) = (instruction.info(), function.target);
    if !info.exists_on(target) || info.is(Properties::LANE_MASK) {
        return Err(format!("{} does not have it", target.gpu.name));
    }
    for (place, &operand) in info.operands().iter().zip(&instruction.operands) {
        kind(function, place, operand).map_err(|problem| format!("its {:?} operand {problem}", place.field))?;
    }
    instruction.operands.iter().try_for_each(|&operand| register(function, operand, after))?;
    instruction.definitions().iter().try_for_each(|&result| whole_register(function, result))?;
    if let Some(shape) = instruction.opcode.image() {
        image(function, instruction, shape, after)?;
    }
    encoding(function, instruction)?;
    offsets(function, instruction)?;
    moves(function, instruction, after)?;
    if after == Checkpoint::Selected {
        return Ok(());
    }
    for (place, &result) in info.operands().iter().zip(instruction.definitions()) {
        let fits = function.bank_of(result).is_some_and(|bank| place.accepts.takes(bank));
        require(fits, "a result is in the wrong bank")?;
    }
    if let Some(field) = illegal_source(function, instruction) {
        return Err(format!("the hardware cannot read its {field:?} operand"));
    }
    let apart = info.tied().is_some_and(|tied| instruction.operands[tied] != instruction.dst());
    require(after < Checkpoint::Allocated || !apart, "its tied operand is not in the result's registers")
}

fn kind(function: &Function, place: &OperandInfo, operand: Operand) -> Check {
    match (place.accepts, operand) {
        (Accepts::BranchTarget, _) => require(matches!(operand, Operand::Block(_)), "is not a block"),
        (_, Operand::Block(_)) => Err("is a block".into()),
        (Accepts::ImmediateField | Accepts::LiteralField, _) => {
            require(matches!(operand, Operand::Immediate(_) | Operand::Symbol(_)), "is not a number")
        }
        _ if !operand.is_register() || place.ty == Type::VOID => Ok(()),
        _ => require(operand.dwords() == place.dwords(function.target), "has the wrong size"),
    }
}

fn register(function: &Function, operand: Operand, after: Checkpoint) -> Check {
    let (bank, number) = match operand {
        Operand::Virtual { .. } if after == Checkpoint::Allocated => return Err("a virtual register is left".into()),
        Operand::Virtual { register, first, .. } => (function.registers[register.index()].class.bank, first.into()),
        Operand::Physical { first, .. } if !first.is_special() => (first.bank(), first.number()),
        _ => return Ok(()),
    };
    let aligned = number % function.target.alignment(RegisterClass::new(bank, operand.dwords())) == 0;
    require(bank != Bank::Accumulator || function.target.addressable(bank) > 0, "the GPU has no AGPRs")?;
    require(aligned, "a tuple is not aligned")?;
    require(
        bank.is_per_lane() || number + u16::from(operand.dwords()) <= function.target.addressable(Bank::Scalar),
        "the GPU has no such SGPR",
    )
}

fn whole_register(function: &Function, result: Operand) -> Check {
    let class = result.virtual_register().map(|register| function.registers[register.index()].class);
    require(
        result.is_register() && class.is_none_or(|it| it.dwords == result.dwords()),
        "a result is not a whole register",
    )
}

fn encoding(function: &Function, instruction: &Instruction) -> Check {
    let (info, target, modifiers) = (instruction.info(), function.target, instruction.modifiers);
    let is_vcc = |operand: &Operand| matches!(operand, Operand::Physical { first: Physical::VCC, .. });
    let mut masks = info.operands().iter().zip(&instruction.operands).filter(|(place, _)| place.ty == Type::I1);
    match instruction.encoding {
        Encoding::Short => {
            require(info.has_short(target), "it has no short encoding")?;
            require(modifiers == Modifiers::default(), "the short encoding has no modifiers")?;
            require(masks.all(|(_, mask)| is_vcc(mask)), "the short encoding has its lane masks in vcc")
        }
        Encoding::Sdwa(_) => {
            require(info.has_sdwa(target), "it has no SDWA encoding")?;
            // The register allocator gives vcc to a mask that has no register yet.
            let will_be_vcc = |mask: &Operand| is_vcc(mask) || mask.virtual_register().is_some();
            require(
                masks.all(|(place, mask)| will_be_vcc(mask) || place.field == Field::Dst),
                "SDWA has its lane masks in vcc",
            )
        }
        Encoding::Long => {
            let mut needed = ModifierOperands::empty();
            needed.set(ModifierOperands::SOURCES, modifiers.negate | modifiers.absolute | modifiers.negate_high != 0);
            needed.set(ModifierOperands::CLAMP, modifiers.clamp);
            needed.set(ModifierOperands::OUTPUT, modifiers.output != 0);
            needed.set(ModifierOperands::OP_SEL, modifiers.select_high | modifiers.select_low != 0);
            require(info.mir_form(target).1.contains(needed), "it does not take these modifiers")
        }
    }
}

fn image(function: &Function, instruction: &Instruction, shape: ImageShape, after: Checkpoint) -> Check {
    let (field, target) = (|field| instruction.immediate(field), function.target);
    let has_status = field(Field::Tfe) | field(Field::Lwe) != 0;
    require(
        has_status == instruction.get(Field::Old).is_some(),
        "a status, and only that, needs values to start from",
    )?;
    let dwords = shape.claimed_dwords(field(Field::Dmask) as u8, field(Field::D16) != 0, target) + u8::from(has_status);
    let mut data = [Field::Dst, Field::Data, Field::Old].into_iter().filter_map(|field| instruction.get(field));
    require(data.all(|it| it.dwords() == dwords || !it.is_register()), "its data does not fit its fields")?;
    let is_in_vgprs = instruction.further().iter().all(|&piece| function.is_in_vgprs(piece));
    require(is_in_vgprs || after == Checkpoint::Selected, "a piece of its address is not in VGPRs")
}

fn offsets(function: &Function, instruction: &Instruction) -> Check {
    let (Some(memory), target) = (instruction.info().memory, function.target) else { return Ok(()) };
    let mut offsets =
        [Field::Offset, Field::Offset1].into_iter().filter_map(|field| instruction.get(field)?.immediate());
    let fits = |offset: i32| match memory.addressing {
        Addressing::Literal => offset >= 0,
        Addressing::Pair | Addressing::Pair64 => target.field_holds(instruction.opcode, Field::Offset, offset.into()),
        _ => target.offset_range(memory.class).contains(&offset.saturating_mul(memory.offset_unit(target))),
    };
    require(offsets.all(fits), "its offset does not fit the field")
}

/// Copies, phis and tuples.
fn moves(function: &Function, instruction: &Instruction, after: Checkpoint) -> Check {
    let (opcode, uses) = (instruction.opcode, instruction.uses());
    let (inputs, step) = match opcode {
        Opcode::COPY => (&uses[..1], 1),
        Opcode::REG_SEQUENCE => (uses, 1),
        Opcode::PHI => {
            let paired = uses.chunks(2).all(|pair| matches!(pair, [_, Operand::Block(_)]));
            require(paired, "its operands are not pairs of a value and a block")?;
            (uses, 2)
        }
        _ => return Ok(()),
    };
    require(after < Checkpoint::Allocated || opcode == Opcode::COPY, "it is left after allocation")?;
    let (result, mut filled) = (instruction.dst(), 0);
    let class = RegisterClass::new(function.bank_of(result).unwrap_or(Bank::Scalar), result.dwords());
    for &input in inputs.iter().step_by(step) {
        require(
            input.is_register() || input.constant().is_some() && after == Checkpoint::Selected,
            "an input is not a register",
        )?;
        require(
            opcode == Opcode::REG_SEQUENCE || !input.is_register() || input.dwords() == class.dwords,
            "an input has the wrong size",
        )?;
        if after > Checkpoint::Selected {
            let widens = opcode == Opcode::COPY && class.bank.is_per_lane();
            require(widens || function.bank_of(input) == Some(class.bank), "an input is in the other bank")?;
            let alignment = function.target.alignment(RegisterClass::new(class.bank, input.dwords()));
            require(opcode != Opcode::REG_SEQUENCE || filled % u32::from(alignment) == 0, "a part is not aligned")?;
        }
        filled += u32::from(input.dwords().max(1));
    }
    require(opcode != Opcode::REG_SEQUENCE || filled == u32::from(class.dwords), "its parts do not fill the result")
}

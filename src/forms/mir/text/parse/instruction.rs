//! Reads one instruction.

use super::body::Reader;
use super::cursor::Cursor;
use super::memory::memory_operand;
use super::names::{self, asm_flag};
use super::operand::{Written, WrittenValue};
use crate::diagnostic::Result;
use crate::forms::mir::text::image;
use crate::forms::mir::text::layout::{BYTE_SHIFT, FIRST_PART, Layout, Slot, set_source_modifiers};
use crate::forms::mir::{Encoding, Instruction, Operand, Sdwa, Selector};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess};
use crate::target::{
    AsmOutput, Bank, Constraint, Field, Format, Implicit, InlineAsm, Notation, Opcode, Physical, Properties, Relation,
    Target,
};

impl<'a> Reader<'a, '_> {
    pub fn instruction(&mut self, mut line: Cursor<'a>) -> Result<Instruction> {
        let location = line.location();
        let mut written = Vec::new();
        skip_flags(&mut line);
        if !line.peek().is_some_and(|next| next.is_ascii_uppercase()) {
            self.operands(&mut line, &mut written)?;
            line.expect("=")?;
            skip_flags(&mut line);
        }
        let (place, results) = (line, written.len());
        if let Some(is_tail) = line.word_as(super::call::is_tail_call) {
            return self.call(line, is_tail, &written, location);
        }
        let (opcode, encoding) = opcode(&mut line, self.function.target)?;
        let mut instruction = Instruction { encoding, ..Instruction::new(opcode, &[], location) };
        let text = if opcode == Opcode::INLINEASM { asm_text(&mut line)? } else { String::new() };
        if !line.at_end() && line.peek() != Some(':') {
            self.operands(&mut line, &mut written)?;
        }
        if opcode == Opcode::INLINEASM {
            self.inline_asm(&mut instruction, text, &written)?;
        } else {
            self.assign(&mut instruction, place, results, &written)?;
        }
        // LLVM has one name for a sparse product with its sum in either bank.
        if let Some(in_vgprs) = opcode.relative(Relation::InVgprs).filter(|_| opcode.notation() == Notation::Sparse)
            && self.function.is_in_vgprs(instruction.dst())
        {
            instruction.opcode = in_vgprs;
        }
        if line.eat("::") {
            instruction.memory = Some(memory_operand(&mut line)?);
        }
        if !line.at_end() {
            return Err(line.error("expected the end of the instruction"));
        }
        self.notes(line, &mut instruction);
        Ok(instruction)
    }

    pub fn operands(&mut self, line: &mut Cursor<'a>, written: &mut Vec<Written<'a>>) -> Result<()> {
        loop {
            written.push(self.operand(line)?);
            if !line.eat(",") {
                return Ok(());
            }
        }
    }

    /// Puts what was written into the operands of the record and the modifiers.
    fn assign(
        &mut self,
        instruction: &mut Instruction,
        place: Cursor,
        results: usize,
        written: &[Written],
    ) -> Result<()> {
        let target = self.function.target;
        let (explicit, mut implicit) = written.split_at(written.iter().take_while(|it| !it.implicit).count());
        let is_value = |it: &Written| matches!(it.value, WrittenValue::Operand(operand) if self.function.has_lanes(operand) || operand.virtual_register().is_some());
        if let Some(form) =
            instruction.opcode.relative(Relation::WithStatus).filter(|_| implicit.last().is_some_and(is_value))
        {
            instruction.opcode = form;
        }
        let (info, vcc) =
            (instruction.info(), Operand::Physical { first: Physical::VCC, dwords: target.mask_dwords() });
        instruction.operands.resize(info.operands().len(), vcc);
        let mut layout = Layout::new(instruction, target);
        if info.format == Format::Image {
            let further = explicit.len().saturating_sub(layout.slots.len()).min(16);
            instruction.operands = smallvec::smallvec![Operand::Immediate(0); info.operands().len() + further];
            layout = Layout { suffix: "".into(), ..Layout::new(instruction, target) };
        }
        if let (Some(position), [others @ .., tied]) = (layout.tied_implicit, implicit) {
            (instruction.operands[usize::from(position)], implicit) = (tied.operand(true)?, others);
        }
        if instruction.opcode.notation() == Notation::OnlyGds
            && let Some(gds) = instruction.get_mut(Field::Gds)
        {
            *gds = Operand::Immediate(1);
        }
        let count_error = |noun: &str, expected: usize, found: usize| {
            let expected = tablegen_lite::count(expected, noun);
            place.error(format!("`{}{}` has {expected}, but {found} are given", layout.name, layout.suffix))
        };
        if results != layout.results || explicit.len() < results {
            return Err(count_error("result", layout.results, results));
        }
        let wrong_count = || count_error("operand", layout.slots.len() - results, explicit.len() - results);
        let (listed, further) = explicit.split_at_checked(layout.slots.len()).ok_or_else(wrong_count)?;
        for (&slot, written) in layout.slots.iter().zip(listed) {
            fill(instruction, slot, written, target)?;
        }
        match (instruction.opcode, further) {
            (Opcode::REG_SEQUENCE, _) => parts(instruction, further)?,
            (Opcode::ATOMIC_FENCE, [ordering, scope]) => instruction.memory = Some(fence(ordering, scope)?),
            (Opcode::SI_PC_ADD_REL_OFFSET, [_]) | (_, []) => {}
            (Opcode::PHI | Opcode::SI_RETURN_TO_EPILOG, _) => {
                further.iter().try_for_each(|it| it.operand(true).map(|operand| instruction.operands.push(operand)))?;
            }
            _ => return Err(wrong_count()),
        }
        implicit.iter().try_for_each(|written| add_implicit(instruction, &layout, written))
    }

    fn inline_asm(&mut self, instruction: &mut Instruction, text: String, written: &[Written]) -> Result<()> {
        let mut statement = InlineAsm { text: text.into(), outputs: vec![], inputs: vec![], clobbers: vec![] };
        for pair in written.get(1..).unwrap_or_default().chunks_exact(2).take_while(|pair| !pair[0].implicit) {
            let (flag, operand) = (pair[0].number()?, pair[1].operand(true)?);
            let class = operand.virtual_register().map(|register| self.function.registers[register.index()].class);
            let constraint = match (operand, class) {
                _ if flag & asm_flag::TIED != 0 => Constraint::Tied((flag >> asm_flag::TIED_SHIFT) as u8),
                (Operand::Physical { first, .. }, _) => Constraint::Fixed(first),
                (_, Some(class)) => match class.bank {
                    Bank::Accumulator => Constraint::Accumulator,
                    Bank::Scalar => Constraint::Scalar,
                    Bank::Vector => Constraint::Vector,
                },
                _ => Constraint::Immediate,
            };
            match (flag & asm_flag::KIND, constraint) {
                (asm_flag::CLOBBER, Constraint::Fixed(first)) => {
                    statement.clobbers.extend((0..operand.dwords()).map(|dword| first.plus(dword.into())));
                    continue;
                }
                (asm_flag::USE | asm_flag::IMMEDIATE, _) => statement.inputs.push(constraint),
                (kind @ (asm_flag::DEFINITION | asm_flag::EARLY_DEFINITION), _)
                    if statement.inputs.is_empty() && instruction.results < u8::MAX =>
                {
                    let dwords = class.map_or(operand.dwords(), |class| class.dwords);
                    statement.outputs.push(AsmOutput {
                        constraint,
                        dwords,
                        early_clobber: kind != asm_flag::DEFINITION,
                    });
                    instruction.results += 1;
                }
                _ => return Err(pair[0].place.error("this kind of inline assembly operand is not supported")),
            }
            instruction.operands.push(operand);
        }
        instruction.operands.push(Operand::Immediate(self.function.interface.inline_asm.len() as i32));
        self.function.interface.inline_asm.push(statement);
        Ok(())
    }

    /// Reads the facts that the printer puts in a comment. Any other comment is skipped.
    fn notes(&mut self, mut line: Cursor, instruction: &mut Instruction) {
        let result = instruction.definitions().first().and_then(|result| result.virtual_register());
        while line.eat(";") || line.eat(",") {
            let register = result.map(|result| &mut self.function.registers[result.index()]);
            match (line.word(), register, &mut instruction.memory) {
                ("uniform", Some(register), _) if line.peek().is_none_or(|next| next == ',') => {
                    register.divergent = false
                }
                (word, ..) if let Some(row) = names::LANES.iter().find(|row| row.1 == word) => {
                    instruction.lanes = row.0
                }
                ("dual", ..) => instruction.joins_next = true,
                ("zeros", Some(register), _) => register.trailing_zeros = line.integer().unwrap_or(0),
                (word @ ("object" | "noalias"), _, Some(access)) => {
                    let Ok(object) = line.integer() else { return };
                    access.object = object;
                    access.flags.set(AccessFlags::NOALIAS, word == "noalias");
                }
                _ => return,
            }
        }
    }
}

fn skip_flags(line: &mut Cursor) {
    const FLAGS: [&str; 15] = [
        "nofpexcept",
        "nnan",
        "ninf",
        "nsz",
        "arcp",
        "contract",
        "afn",
        "reassoc",
        "nuw",
        "nsw",
        "exact",
        "disjoint",
        "frame-setup",
        "frame-destroy",
        "inbounds",
    ];
    while FLAGS.iter().any(|flag| line.eat_word(flag)) {}
}

fn asm_text(line: &mut Cursor) -> Result<String> {
    line.expect("&")?;
    let text = line.name()?;
    line.expect(",").map(|()| text)
}

fn opcode(line: &mut Cursor, target: Target) -> Result<(Opcode, Encoding)> {
    let (place, written) = (*line, line.word());
    if let Some(image) = image::record(written) {
        return Ok((image, Encoding::Long));
    }
    let whole = Sdwa { result: Selector::Dword, sources: [Selector::Dword; 2], signed: 0 };
    let suffixes = [
        ("_e32", Encoding::Short, Properties::SHORT),
        ("_e64", Encoding::Long, Properties::LONG),
        ("_sdwa", Encoding::Sdwa(whole), Properties::SDWA),
    ];
    let suffixed = suffixes
        .into_iter()
        .find_map(|(suffix, encoding, needs)| Some((written.strip_suffix(suffix)?, encoding, needs)));
    let (name, encoding, needs) = suffixed.unwrap_or((written, Encoding::Long, Properties::empty()));
    let plain = ["_gfx9", "_exact", "_ec"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    let is_spelled_so = |opcode: &Opcode| opcode.info().mir_form(target).0 == name;
    let is_it = |opcode: &Opcode| is_spelled_so(opcode) && opcode.info().exists_on(target);
    let renamed = || Opcode::ALL.iter().copied().find(is_it);
    let found = Opcode::from_name(plain).filter(is_it).or_else(renamed).or(Opcode::from_name(plain));
    let found = found.or_else(|| Opcode::ALL.iter().copied().find(is_spelled_so));
    match found.filter(|it| it.info().properties.contains(needs) && !it.info().is(Properties::LANE_MASK)) {
        Some(opcode) if opcode.info().is(Properties::LONG) => Ok((opcode, encoding)),
        Some(opcode) => Ok((opcode, Encoding::Long)),
        None if written.is_empty() => Err(place.error("expected an opcode")),
        None => {
            let error = place.error(format!("the opcode `{written}` is not supported"));
            Err(match tablegen_lite::closest(name, Opcode::ALL.iter().map(|opcode| opcode.name())) {
                Some(close) if close != name => error.with_help(format!("did you mean `{close}`?")),
                _ => error,
            })
        }
    }
}

fn fill(instruction: &mut Instruction, slot: Slot, written: &Written, target: Target) -> Result<()> {
    let selector = || {
        let found = usize::try_from(written.number()?).ok().and_then(|number| Selector::ALL.get(number));
        found.copied().ok_or_else(|| written.place.error("a selector is a number from 0 to 6"))
    };
    match (slot, &mut instruction.encoding) {
        (Slot::Operand(position), _) => {
            let wide =
                instruction.info().operands().get(usize::from(position)).is_some_and(|it| it.dwords(target) != 1);
            instruction.operands[usize::from(position)] = written.operand(wide)?;
        }
        (Slot::Flag(position), _) => {
            instruction.operands[usize::from(position)] = Operand::Immediate((written.number()? != 0).into());
        }
        (Slot::SourceModifiers(source), _) => set_source_modifiers(instruction, source, written.number()?),
        (Slot::FirstPart, _) if written.number()? == FIRST_PART => {}
        (Slot::FirstPart, _) => return Err(written.place.error("only 3, for `sub0`, is supported here")),
        (Slot::Control { source, bit, flag }, _) => {
            let (number, flag) = (written.number()?, i64::from(flag));
            let controls = instruction.immediate(Field::Controls) | i32::from(number & flag != 0) << bit;
            *instruction.controls_mut() = Operand::Immediate(controls);
            set_source_modifiers(instruction, source, number & !flag);
        }
        (Slot::Selection { source, result_bit }, _) => {
            let bits = (written.number()? >> BYTE_SHIFT) as i32;
            let controls = (bits & 1) << source | (bits >> 1 & 1) << result_bit;
            *instruction.controls_mut() = Operand::Immediate(instruction.immediate(Field::Controls) | controls);
        }
        (Slot::Byte(field), _) => {
            let byte = Operand::Immediate((written.number()? >> BYTE_SHIFT & 3) as i32);
            if let Some(operand) = instruction.get_mut(field) {
                *operand = byte;
            }
        }
        (Slot::Clamp, _) => instruction.modifiers.clamp = written.number()? != 0,
        (Slot::OutputModifier, _) => instruction.modifiers.output = written.number()? as u8 & 3,
        (Slot::ResultSelector, Encoding::Sdwa(sdwa)) => sdwa.result = selector()?,
        (Slot::SourceSelector(source), Encoding::Sdwa(sdwa)) => sdwa.sources[usize::from(source)] = selector()?,
        _ if written.number()? != 0 => return Err(written.place.error("only 0 is supported here")),
        _ => {}
    }
    Ok(())
}

/// The parts of a `REG_SEQUENCE`, which may be written in any order.
fn parts(instruction: &mut Instruction, written: &[Written]) -> Result<()> {
    let placed = written.chunks(2).map(|pair| match pair {
        [part, Written { value: WrittenValue::Part(first, dwords), .. }] => Ok((*first, *dwords, part)),
        _ => Err(pair[0].place.error("expected a part and its `%subreg`")),
    });
    let mut placed = placed.collect::<Result<Vec<_>>>()?;
    placed.sort_by_key(|&(first, ..)| first);
    let mut next = 0;
    for (first, dwords, part) in placed {
        if u16::from(first) != next {
            return Err(part.place.error(format!("the parts leave a gap or overlap: `sub{next}` should be next")));
        }
        instruction.operands.push(part.operand(false)?);
        next += u16::from(dwords);
    }
    Ok(())
}

fn fence(ordering: &Written, scope: &Written) -> Result<MemoryAccess> {
    let number = ordering.number()?;
    let found = names::ORDERINGS.iter().find(|entry| entry.2 == number);
    let ordering = found.ok_or_else(|| ordering.place.error("there is no such ordering"))?.0;
    let found = usize::try_from(scope.number()?).ok().and_then(|number| names::SCOPES.get(number));
    let scope = found.ok_or_else(|| scope.place.error("there is no such scope"))?.0;
    Ok(MemoryAccess { ordering, scope, ..MemoryAccess::new(AddressSpace::Flat, 1) })
}

/// Keeps an implicit read that the record does not have.
fn add_implicit(instruction: &mut Instruction, layout: &Layout, written: &Written) -> Result<()> {
    let register = match written.value {
        WrittenValue::Mode => return Ok(()),
        WrittenValue::Operand(Operand::Physical { first, .. }) => Implicit::of(first),
        _ => Implicit::empty(),
    };
    if !written.implicit {
        return Err(written.place.error("an explicit operand may not follow an implicit one"));
    }
    if written.defines && !layout.writes.intersects(register) {
        return Err(written.place.error(format!("`{}` does not write this register", layout.name)));
    }
    if !written.defines && !(layout.reads | Implicit::EXEC).intersects(register) {
        instruction.operands.push(written.operand(false)?);
    }
    Ok(())
}

//! Prints blocks and instructions.

mod calls;

use std::mem::{Discriminant, discriminant};

use super::layout::{BYTE_SHIFT, FIRST_PART, Layout, Slot, is_like_packed, source_modifiers};
use super::names::{self, push_number, push_series};

use crate::forms::mir::{Encoding, Function, Instruction, Operand};
use crate::ops::{AccessFlags, AddressSpace, MemoryAccess, Scope};
use crate::target::{
    Action, Addressing, CallSite, Field, Format, Half, Implicit, MemoryClass, MemoryInfo, Opcode, Physical, Properties,
    Relocation,
};

const NEXT_INSTRUCTION: &str = "\n    ";

const HASHES: usize = 256;

/// All that a layout depends on.
type Form = (Opcode, Discriminant<Encoding>);

pub struct Printer<'a> {
    function: &'a Function,
    pub out: &'a mut String,
    /// What goes before the next operand, in place of a comma.
    opening: Option<&'static str>,
    /// The layouts made so far, and for each hash of an opcode the latest of them.
    layouts: Vec<(Form, Layout)>,
    latest: [u16; HASHES],
    /// Nothing has set SCC yet. Only code that saves it reads it then.
    is_scc_undefined: bool,
}

/// One instruction, without indentation or a line break.
pub fn print_instruction(function: &Function, instruction: &Instruction, out: &mut String) {
    Printer::new(function, out).instruction(instruction);
}

impl<'a> Printer<'a> {
    pub fn new(function: &'a Function, out: &'a mut String) -> Self {
        Self { function, out, opening: None, layouts: Vec::new(), latest: [0; HASHES], is_scc_undefined: false }
    }

    pub fn blocks(&mut self, live_ins: &[Operand]) {
        for (index, block) in self.function.blocks.iter().enumerate() {
            self.out.push_str(if index == 0 { "  bb." } else { "\n  bb." });
            push_number(self.out, index as u32);
            self.out.push_str(":\n");
            self.list("    successors: ", block.successors.iter().map(|&successor| Operand::Block(successor)));
            if index == 0 {
                self.list("    liveins: ", live_ins.iter().copied());
            }
            self.is_scc_undefined = true;
            for (place, instruction) in block.instructions.iter().enumerate() {
                self.out.push_str("    ");
                self.instruction(instruction);
                if let Some(site) = self.function.call_site(instruction) {
                    self.left_by_call(site, &block.instructions[place..]);
                    self.call_notes(site);
                }
                self.is_scc_undefined = instruction.is_call()
                    || self.is_scc_undefined && !instruction.info().writes.contains(Implicit::SCC);
                self.out.push('\n');
            }
        }
    }

    /// LLVM takes a register that a call need not preserve for undefined. But the descriptor of the stack stays as it
    /// is, and an undefined value may be read from anywhere. `code` begins with the call.
    fn left_by_call(&mut self, site: &CallSite, code: &[Instruction]) {
        let mut defined: Vec<_> = Operand::physical_dwords(code[0].definitions()).collect();
        for instruction in &code[1..] {
            for first in Operand::physical_dwords(instruction.uses()) {
                if !first.is_special() && !site.convention.preserves(first) && !defined.contains(&first) {
                    self.operand("implicit-def ", Operand::Physical { first, dwords: 1 });
                    defined.push(first);
                }
            }
            if instruction.is_call() {
                break;
            }
            for register in Operand::physical_dwords(instruction.definitions()) {
                if !defined.contains(&register) {
                    defined.push(register);
                }
            }
        }
    }

    /// A line, unless the list is empty.
    fn list(&mut self, title: &'static str, operands: impl ExactSizeIterator<Item = Operand>) {
        if operands.len() > 0 {
            self.opening = Some(title);
            operands.for_each(|operand| self.operand("", operand));
            self.out.push('\n');
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        self.opening = Some("");
        if instruction.opcode == Opcode::INLINEASM {
            return self.placed_inline_asm(instruction);
        }
        if let Some(site) = self.function.call_site(instruction) {
            return self.call(instruction, site);
        }
        let info = instruction.info();
        // LLVM has no opcode that ends a wave within a block.
        if instruction.opcode == Opcode::SI_END_WAVE {
            return self.asm_text(info.mnemonic(self.function.target));
        }
        // Its layout depends on its operands.
        if info.format == Format::Image {
            return self.laid_out(instruction, &Layout::new(instruction, self.function.target));
        }
        let place = self.layout_of(instruction);
        let layouts = std::mem::take(&mut self.layouts);
        self.laid_out(instruction, &layouts[place].1);
        self.layouts = layouts;
    }

    /// Its place among the layouts.
    #[inline]
    fn layout_of(&mut self, instruction: &Instruction) -> usize {
        let form = (instruction.opcode, discriminant(&instruction.encoding));
        let latest = &mut self.latest[instruction.opcode as usize % HASHES];
        if self.layouts.get(usize::from(*latest)).is_none_or(|known| known.0 != form) {
            *latest = self.layouts.iter().position(|known| known.0 == form).unwrap_or_else(|| {
                self.layouts.push((form, Layout::new(instruction, self.function.target)));
                self.layouts.len() - 1
            }) as u16;
        }
        usize::from(*latest)
    }

    #[inline]
    fn laid_out(&mut self, instruction: &Instruction, layout: &Layout) {
        let info = instruction.info();
        let (results, sources) = layout.slots.split_at(layout.results);
        for &slot in results {
            if let Slot::Operand(position) = slot {
                let result = instruction.operands[usize::from(position)];
                // LLVM lets a sum of up to four dwords lie anywhere, and needs that under a tight limit.
                let is_small_sum = info.format == Format::Mfma && result.dwords() <= 4;
                match info.is(Properties::EARLY_CLOBBER) && !is_small_sum {
                    true => self.definition("early-clobber ", result),
                    false => self.definition("", result),
                }
            }
        }
        if !results.is_empty() {
            self.out.push_str(" = ");
        }
        self.out.push_str(layout.name);
        if !layout.suffix.is_empty() {
            self.out.push_str(&layout.suffix);
        }
        self.opening = Some(" ");
        sources.iter().for_each(|&slot| self.slot(instruction, slot));
        let further = if info.format == Format::Image { &[] } else { instruction.further() };
        let further = self.variable_operands(instruction, further);
        self.implicit("implicit-def $", layout.writes);
        if layout.reads == Implicit::EXEC {
            self.begin("implicit $exec");
        } else if layout.reads == Implicit::SCC && self.is_scc_undefined && instruction.opcode == Opcode::S_CSELECT_B32
        {
            self.begin("implicit undef $scc");
        } else {
            self.implicit("implicit $", layout.reads);
        }
        further.iter().for_each(|&operand| self.operand("implicit ", operand));
        if let Some(position) = layout.tied_implicit {
            self.operand("implicit ", instruction.operands[usize::from(position)]);
            self.out.push_str("(tied-def 0)");
        }
        // For LLVM a query reads no memory.
        let is_query = instruction.opcode.image().is_some_and(|shape| shape.is_query());
        if let (Some(access), Some(memory), false) = (instruction.memory, info.memory, is_query) {
            self.memory_operand(access, memory);
        }
        self.notes(instruction);
    }

    #[inline(always)]
    fn implicit(&mut self, prefix: &str, registers: Implicit) {
        if !registers.is_empty() {
            for (_, name) in names::IMPLICIT_REGISTERS.iter().filter(|entry| registers.contains(entry.0)) {
                self.begin(prefix);
                self.out.push_str(name);
            }
        }
    }

    /// The usual separators are spelled out, so that they are copied at a known length.
    #[inline(always)]
    fn begin(&mut self, prefix: &str) {
        match self.opening.take() {
            None => self.out.push_str(", "),
            Some("") => {}
            Some(" ") => self.out.push(' '),
            Some(opening) => self.out.push_str(opening),
        }
        self.out.push_str(prefix);
    }

    #[inline]
    fn number(&mut self, number: i64) {
        self.begin("");
        if number == 0 { self.out.push('0') } else { push_number(self.out, number) }
    }

    #[inline]
    fn slot(&mut self, instruction: &Instruction, slot: Slot) {
        let number = match (slot, instruction.encoding) {
            (Slot::Operand(position) | Slot::Flag(position), _) => {
                return match instruction.operands[usize::from(position)] {
                    Operand::Symbol(index) => self.symbol(instruction.opcode, index),
                    operand => self.operand("", operand),
                };
            }
            (Slot::SourceModifiers(_), _) if instruction.is_plain() && !is_like_packed(instruction.info()) => 0,
            (Slot::SourceModifiers(source), _) => source_modifiers(instruction, source),
            (Slot::FirstPart, _) => FIRST_PART,
            (Slot::Control { source, bit, flag }, _) => {
                source_modifiers(instruction, source)
                    | i64::from((instruction.immediate(Field::Controls) >> bit & 1) * i32::from(flag))
            }
            (Slot::Selection { source, result_bit }, _) => {
                let bit = |place: u8| i64::from(instruction.immediate(Field::Controls) >> place & 1);
                (bit(source) | if source == 0 { bit(result_bit) << 1 } else { 0 }) << BYTE_SHIFT
            }
            (Slot::Byte(field), _) => i64::from(instruction.immediate(field)) << BYTE_SHIFT,
            (Slot::Clamp, _) => instruction.modifiers.clamp.into(),
            (Slot::OutputModifier, _) => instruction.modifiers.output.into(),
            (Slot::ResultSelector, Encoding::Sdwa(sdwa)) => sdwa.result as i64,
            (Slot::SourceSelector(source), Encoding::Sdwa(sdwa)) => sdwa.sources[usize::from(source)] as i64,
            _ => 0,
        };
        self.number(number);
    }

    /// Prints the explicit operands that the record does not list, and gives back the implicit ones.
    fn variable_operands<'b>(&mut self, instruction: &Instruction, further: &'b [Operand]) -> &'b [Operand] {
        match (instruction.opcode, instruction.memory) {
            (Opcode::PHI | Opcode::SI_RETURN_TO_EPILOG, _) => further.iter().for_each(|&it| self.operand("", it)),
            (Opcode::REG_SEQUENCE, _) => {
                let mut first = 0;
                for &part in further {
                    let dwords = part.dwords().max(1);
                    self.operand("", part);
                    self.begin("%subreg.");
                    push_series(self.out, "sub", first, dwords);
                    first += u16::from(dwords);
                }
            }
            (Opcode::ATOMIC_FENCE, Some(access)) => {
                self.number(names::ORDERINGS.iter().find(|it| it.0 == access.ordering).map_or(0, |it| it.2));
                self.number(names::SCOPES.iter().take_while(|it| it.0 != access.scope).count() as i64);
            }
            _ => return further,
        }
        &[]
    }

    #[inline(always)]
    fn definition(&mut self, prefix: &str, operand: Operand) {
        self.operand(prefix, operand);
        if let Some(register) = operand.virtual_register().and_then(|it| self.function.registers.get(it.index())) {
            self.out.push(':');
            names::push_class(self.out, register.class, self.function.target);
        }
    }

    #[inline(always)]
    fn operand(&mut self, prefix: &str, operand: Operand) {
        self.begin(prefix);
        self.bare_operand(operand);
    }

    fn bare_operand(&mut self, operand: Operand) {
        match operand {
            Operand::Virtual { register, first, dwords } => {
                self.out.push('%');
                push_number(self.out, register.0);
                if self.function.registers.get(register.index()).is_some_and(|it| it.class.dwords != dwords) {
                    self.out.push('.');
                    push_series(self.out, "sub", first.into(), dwords);
                }
            }
            Operand::Physical { first, dwords } => {
                let first = match first.0.checked_sub(Physical::SCRATCH_DESCRIPTOR.0) {
                    Some(word @ 0..4) => names::scratch_descriptor(self.function).plus(word),
                    _ => first,
                };
                names::push_physical(self.out, first, dwords);
            }
            Operand::Immediate(value) => push_number(self.out, value),
            Operand::HighImmediate(high) => push_number(self.out, i64::from(high) << 32),
            Operand::Block(block) => {
                self.out.push_str("%bb.");
                push_number(self.out, block.0);
            }
            Operand::Symbol(index) => {
                self.out.push_str(match self.function.interface.symbols[index as usize].relocation {
                    Relocation::Low => "target-flags(amdgpu-abs32-lo) @",
                    Relocation::High => "target-flags(amdgpu-abs32-hi) @",
                    _ => "&",
                });
                self.symbol_name(index);
            }
        }
    }

    fn symbol(&mut self, opcode: Opcode, index: u32) {
        if opcode != Opcode::SI_PC_ADD_REL_OFFSET {
            return self.operand("", Operand::Symbol(index));
        }
        let through_got = self.function.interface.symbols[index as usize].relocation == Relocation::Got;
        for half in ["lo) @", "hi) @"] {
            self.begin(if through_got { "target-flags(amdgpu-gotprel32-" } else { "target-flags(amdgpu-rel32-" });
            self.out.push_str(half);
            self.symbol_name(index);
        }
    }

    fn symbol_name(&mut self, index: u32) {
        self.name(&self.function.interface.symbols[index as usize].name);
    }

    fn name(&mut self, name: &str) {
        if names::is_plain_name(name) { self.out.push_str(name) } else { names::push_quoted(self.out, name) }
    }

    fn memory_operand(&mut self, access: MemoryAccess, memory: MemoryInfo) {
        self.out.push_str(" :: (");
        for (flag, word) in names::ACCESS_FLAGS {
            if access.flags.contains(flag) {
                self.out.push_str(if flag == AccessFlags::INVARIANT { "dereferenceable " } else { "" });
                self.out.extend([word, " "]);
            }
        }
        self.out.push_str(match memory.action {
            Action::Load => "load ",
            Action::Store => "store ",
            Action::Atomic { .. } | Action::LoadIntoLds => "load store ",
        });
        if let Some((_, ordering, _)) = names::ORDERINGS.iter().find(|it| it.0 == access.ordering) {
            if let Some((_, scope)) = names::SCOPES.iter().find(|it| it.0 == access.scope && it.0 != Scope::System) {
                self.out.extend(["syncscope(\"", scope, "\") "]);
            }
            self.out.extend([ordering, " "]);
        }
        let bytes = u32::from(match (memory.addressing, memory.half) {
            _ if memory.class == MemoryClass::Image => 4,
            (Addressing::Pair | Addressing::Pair64, _) => 2 * memory.bytes,
            (_, Half::Packed | Half::Unpacked) => 2 * memory.components,
            _ => memory.bytes + 4 * memory.components,
        });
        self.out.push_str("(s");
        push_number(self.out, 8 * bytes);
        self.out.push(')');
        if access.align() != bytes {
            self.out.push_str(", align ");
            push_number(self.out, access.align());
        }
        if access.flags.contains(AccessFlags::GDS) {
            self.out.push_str(", addrspace 2");
        } else if access.space != AddressSpace::Flat {
            self.out.push_str(", addrspace ");
            push_number(self.out, access.space.number());
        }
        self.out.push(')');
    }

    /// The facts that LLVM has no syntax for.
    fn notes(&mut self, instruction: &Instruction) {
        self.opening = Some(" ; ");
        if instruction.joins_next {
            self.begin("dual");
        }
        if let Some((_, word)) = names::LANES.iter().find(|row| row.0 == instruction.lanes) {
            self.begin(word);
        }
        let result = instruction.definitions().first().and_then(|result| result.virtual_register());
        if let Some(register) = result.and_then(|result| self.function.registers.get(result.index())) {
            if register.class.bank.is_per_lane() && !register.divergent {
                self.begin("uniform");
            }
            // Only a promise about the buffer makes the alignment of an offset matter.
            if register.trailing_zeros > 0 && self.function.interface.buffer_align.is_some() {
                self.begin("zeros ");
                push_number(self.out, register.trailing_zeros);
            }
        }
        if let Some(access) = instruction.memory.filter(|access| access.object != MemoryAccess::UNKNOWN_OBJECT) {
            self.begin(if access.flags.contains(AccessFlags::NOALIAS) { "noalias " } else { "object " });
            push_number(self.out, access.object);
        }
    }
}

//! Inline assembly: reads its constraints, and passes each operand as whole dwords.

use super::values::Nodes;
use super::{Translator, refusal};
use crate::diagnostic::{Error, Result};
use crate::forms::dag::{NodeId, Shape};
use crate::forms::ir::{self, ValueId};
use crate::ops::{Op, Type};
use crate::target::{AsmOutput, Bank, Constraint, Feature, InlineAsm, Physical, RegisterClass};

const MAX_OPERAND_DWORDS: u32 = 32;
const MAX_OPERANDS: u64 = 255;

/// The first register and the dwords of `v3`, `s[4:7]`, `vcc`, `exec_lo` or `SGPR4_SGPR5`, in either case.
pub fn named_registers(name: &str) -> Option<(Physical, u16)> {
    let name = name.to_ascii_lowercase();
    let pair = |name: &str| match name {
        "vcc" => Some(Physical::VCC),
        "exec" => Some(Physical::EXEC),
        "flat_scratch" => Some(Physical::FLAT_SCRATCH),
        _ => None,
    };
    let half = |suffix, place| name.strip_suffix(suffix).and_then(pair).map(|pair| (pair.plus(place), 1));
    let special = pair(&name).map(|pair| (pair, 2)).or_else(|| half("_lo", 0)).or_else(|| half("_hi", 1));
    match name.as_str() {
        _ if special.is_some() => special,
        "m0" => Some((Physical::M0, 1)),
        "scc" => Some((Physical::SCC, 1)),
        _ => numbered_registers(&name),
    }
}

fn numbered_registers(name: &str) -> Option<(Physical, u16)> {
    let (bank, rest) = name.split_at_checked(1)?;
    let parts = rest.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Vec<u16> = parts.map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
    let (&first, &last) = numbers.first().zip(numbers.last())?;
    let is_spelled_well =
        rest.starts_with(|next: char| next.is_ascii_digit() || next == '[') || rest.starts_with("gpr");
    match bank {
        _ if first > last || !is_spelled_well => None,
        "s" if last < Physical::VCC.number() => Some((Physical::sgpr(first), last - first + 1)),
        "v" if last < 256 => Some((Physical::vgpr(first), last - first + 1)),
        "a" if last < 256 => Some((Physical::new(Bank::Accumulator, first), last - first + 1)),
        _ => None,
    }
}

#[cold]
fn unsupported(code: &str) -> Error {
    refusal(format!("the constraint `{}` of this inline assembly is not supported", code.escape_debug())).with_help(
        "the constraints are v, s, r, on CDNA a, a register in braces, the number of an output, and i, n, I, J, A, B, C",
    )
}

impl Translator<'_> {
    pub(super) fn inline_assembly(&mut self, id: ValueId, source: &ir::InlineAsm) -> Result<Nodes> {
        let mut statement = InlineAsm {
            text: source.text.as_str().into(),
            outputs: Vec::new(),
            inputs: Vec::new(),
            clobbers: Vec::new(),
        };
        let (results, arguments) = (self.leaf_types(self.body[id].ty)?, self.all_values(self.body.operands(id))?);
        let count = (results.len() + arguments.len()) as u64;
        ir::limits::check(count, MAX_OPERANDS, "the number of operands of inline assembly", self.nodes.location)?;
        let miscounted = || refusal("the constraints of this inline assembly do not match its arguments and results");
        let mut operands = Nodes::new();
        for code in source.constraints.split(',').map(str::trim).filter(|code| !code.is_empty()) {
            if let Some(clobber) = code.strip_prefix('~') {
                self.clobber(clobber, &source.text, &mut statement.clobbers)?;
            } else if let Some(output) = code.strip_prefix('=') {
                let &(ty, _) = results.get(statement.outputs.len()).ok_or_else(miscounted)?;
                let constraint = self.register_constraint(output.trim_start_matches('&'), ty)?;
                let dwords = self.operand_dwords(ty, constraint) as u8;
                // A wide sum may not overlap a part of its addend, which authors of such statements leave to luck.
                let is_wide_sum =
                    dwords > 4 && source.text.contains("mfma") && !matches!(constraint, Constraint::Fixed(_));
                statement.outputs.push(AsmOutput {
                    constraint,
                    dwords,
                    early_clobber: output.starts_with('&') || is_wide_sum,
                });
            } else {
                let argument = *arguments.get(operands.len()).ok_or_else(miscounted)?;
                let (constraint, operand) = self.assembly_input(code, argument, &statement.outputs)?;
                statement.inputs.push(constraint);
                operands.push(operand);
            }
        }
        if (statement.outputs.len(), operands.len()) != (results.len(), arguments.len()) {
            return Err(miscounted());
        }
        self.nodes.node(
            Shape::new(Op::InlineAsm, Type::VOID).with_payload(self.interface.inline_asm.len() as u64),
            &operands,
        );
        let mut nodes = Nodes::new();
        for (number, (output, &(ty, _))) in (0..).zip(statement.outputs.iter().zip(&results)) {
            let carried = if is_lane_mask(ty, output.constraint) { ty } else { Type::tuple(ty.dwords()) };
            let divergent = output.constraint.bank().is_per_lane() || carried == Type::I1;
            let node = self
                .nodes
                .node(Shape::new(Op::AsmOutput, carried).with_payload(number).with_divergence(divergent), &[]);
            nodes.push(self.low_bits(node, ty)?);
        }
        self.interface.inline_asm.push(statement);
        Ok(nodes)
    }

    fn operand_dwords(&self, ty: Type, constraint: Constraint) -> u32 {
        if is_lane_mask(ty, constraint) { self.target.mask_dwords().into() } else { ty.dwords() }
    }

    fn registers_in_braces(&self, code: &str) -> Result<(Physical, u16)> {
        let name = code.strip_prefix('{').and_then(|code| code.strip_suffix('}'));
        let (first, dwords) = name.and_then(named_registers).ok_or_else(|| unsupported(code))?;
        let is_sgpr = first.bank() == Bank::Scalar && !first.is_special();
        if !first.is_special() && first.number() + dwords > self.target.addressable(first.bank()) {
            return Err(refusal(format!("{} has no register `{}`", self.target.gpu.name, code.escape_debug())));
        }
        let holds_stack = (0..dwords).any(|dword| self.target.is_stack_register(first.plus(dword)));
        if is_sgpr && holds_stack && !self.interface.convention.is_entry() {
            let error = refusal(format!("inline assembly cannot take `{}` from the caller", code.escape_debug()));
            return Err(error.with_help("in a callable function, s[0:3] and s32 describe the stack"));
        }
        Ok((first, dwords))
    }

    /// A function knows only at its end whether it moves the stack pointer.
    pub(super) fn check_stack_registers(&self) -> Result<()> {
        let describes_stack = |register| self.interface.describes_stack(register, self.target);
        for statement in &self.interface.inline_asm {
            let outputs = statement.outputs.iter().map(|output| (output.constraint, output.dwords));
            let operands = outputs.chain(statement.inputs.iter().map(|&input| (input, 1)));
            let fixed =
                operands.filter_map(|it| if let Constraint::Fixed(first) = it.0 { Some((first, it.1)) } else { None });
            let named = fixed.flat_map(|(first, dwords)| (0..dwords.into()).map(move |dword| first.plus(dword)));
            if named.chain(statement.clobbers.iter().copied()).any(describes_stack) {
                return Err(refusal(
                    "inline assembly cannot take s32 or s33 in a function that has calls or variable allocas",
                ));
            }
        }
        let is_taken = self.interface.convention.is_entry()
            && self.interface.argument_sgprs > Physical::STACK_POINTER.number() - 1;
        if is_taken && describes_stack(Physical::STACK_POINTER) {
            return Err(refusal("a shader that has calls or variable allocas has a limit of 31 SGPR arguments")
                .with_help("s32 is the stack pointer, and the wave's offset in scratch follows the arguments"));
        }
        Ok(())
    }

    fn clobber(&self, code: &str, text: &str, clobbers: &mut Vec<Physical>) -> Result<()> {
        // Every statement is ordered with memory; the last three are x86's, which some front ends always add.
        let is_needless = matches!(code, "{memory}" | "{cc}" | "{dirflag}" | "{fpsr}" | "{flags}");
        let first = named_registers(code.trim_matches(['{', '}']))
            .filter(|it| it.1 == 1 || it.0.bank().is_per_lane())
            .map(|it| it.0);
        // Lists of all registers include those of the stack, which text that names no SGPR cannot change.
        let names_sgprs = || text.as_bytes().windows(2).any(|pair| matches!(pair, [b's' | b'S', b'0'..=b'9' | b'[']));
        let is_of_stack = |it| self.target.is_stack_register(it) || it == Physical::FRAME_POINTER;
        let is_untouched = |it| is_of_stack(it) && !names_sgprs();
        // Nothing is kept in a bank that the GPU lacks.
        if !is_needless && first.is_none_or(|it| self.target.addressable(it.bank()) > 0 && !is_untouched(it)) {
            let (first, dwords) = self.registers_in_braces(code)?;
            clobbers.extend((0..dwords).map(|place| first.plus(place)));
        }
        Ok(())
    }

    fn register_constraint(&self, code: &str, ty: Type) -> Result<Constraint> {
        ir::limits::check(
            ty.dwords().into(),
            MAX_OPERAND_DWORDS.into(),
            "the size of an operand in dwords",
            self.nodes.location,
        )?;
        if !code.starts_with('{') {
            // Of several letters any may be chosen, and a VGPR can hold every value.
            return match code {
                _ if code.contains('*') => Err(unsupported(code)),
                _ if code.contains('v') => Ok(Constraint::Vector),
                _ if code.contains('a') && self.target.has(Feature::Accumulators) => Ok(Constraint::Accumulator),
                _ if code.contains(['s', 'r']) => Ok(Constraint::Scalar),
                _ => Err(unsupported(code)),
            };
        }
        let (first, named) = self.registers_in_braces(code)?;
        let dwords = self.operand_dwords(ty, Constraint::Fixed(first));
        let is_aligned =
            first.number().is_multiple_of(self.target.alignment(RegisterClass::new(first.bank(), dwords as u8)));
        // In wave32, `vcc` stands for its low half.
        let fits =
            u32::from(named) == dwords || first == Physical::VCC && dwords == u32::from(self.target.mask_dwords());
        if !fits || !is_aligned || first == Physical::SCC {
            return Err(refusal(format!("a value of {} bits cannot be in `{}`", ty.total_bits(), code.escape_debug())));
        }
        Ok(Constraint::Fixed(first))
    }

    fn assembly_input(&mut self, code: &str, argument: NodeId, outputs: &[AsmOutput]) -> Result<(Constraint, NodeId)> {
        let ty = self.nodes.ty(argument);
        let allows_immediate = !code.starts_with('{') && code.contains(['i', 'n', 'I', 'J', 'A', 'B', 'C']);
        if allows_immediate && self.nodes.dag.constant(argument).is_some() {
            let extension = if ty.is_int() && ty != Type::I1 { Op::Sext } else { Op::Zext };
            return Ok((Constraint::Immediate, self.as_tuple(argument, extension)?));
        }
        let (constraint, place) = match code.parse::<u8>() {
            Ok(number) => {
                let fits = |output: &&AsmOutput| u32::from(output.dwords) == self.operand_dwords(ty, output.constraint);
                let output = outputs.get(usize::from(number)).filter(fits);
                let output =
                    output.ok_or_else(|| refusal(format!("there is no output {number} of this input's size")))?;
                (Constraint::Tied(number), output.constraint)
            }
            Err(_) if allows_immediate && !code.contains(['v', 's', 'r', 'a']) => {
                return Err(refusal(format!("the constraint `{}` needs a constant", code.escape_debug())));
            }
            Err(_) => self.register_constraint(code, ty).map(|constraint| (constraint, constraint))?,
        };
        if is_lane_mask(ty, place) {
            return Ok((constraint, argument));
        }
        let mut operand = self.as_tuple(argument, Op::Zext)?;
        if place.bank() == Bank::Scalar && self.nodes.dag[operand].divergent {
            let words: Nodes = self.dwords(operand, Op::Zext)?.into_iter().map(|word| self.first_lane(word)).collect();
            operand = self.nodes.tuple(&words);
        }
        Ok((constraint, operand))
    }
}

/// An `i1` in SGPRs has a bit for each lane.
fn is_lane_mask(ty: Type, constraint: Constraint) -> bool {
    ty == Type::I1 && constraint.bank() == Bank::Scalar
}

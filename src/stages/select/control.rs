//! What is emitted without a pattern: the function's entry and exit, phis, tuples and inline assembly.

use smallvec::SmallVec;

use super::emit::Emitter;
use super::operands::NodeValue;
use crate::cfg::BlockId;
use crate::diagnostic::Result;
use crate::forms::dag::NodeId;
use crate::forms::mir::shapes::{Binary, IntoOperands, Jump, ResultOnly, ScalarLoad, SymbolAddress, Unary, ValueOnly};
use crate::forms::mir::{Block, Operand, Operands};
use crate::ops::{AddressSpace, MemoryAccess, Op, Type};
use crate::target::{
    Bank, CachePolicy, Constraint, Convention, Feature, Input, Opcode, Os, Physical, Properties, Relocation,
};

/// A phi's operand, kept until the phi exists.
pub struct Incoming {
    parameter: NodeId,
    value: Operand,
    from: BlockId,
}

impl Emitter<'_> {
    /// Copies the arguments and inputs out of their registers. Gives what m0 holds for the whole function, if anything.
    pub fn prologue(&mut self) -> Option<Operand> {
        let (dag, cover) = (self.dag, self.cover);
        let (mut leaves, mut uses_lds, mut writes_m0) = (SmallVec::<[NodeId; 16]>::new(), false, false);
        for &id in dag.order().iter().filter(|&&id| cover.choices[id].needed) {
            match dag[id].op {
                Op::Argument | Op::Input => leaves.push(id),
                Op::Call
                | Op::InlineAsm
                | Op::GlobalToLds
                | Op::BufferToLds
                | Op::Sendmsg
                | Op::Sendmsghalt
                | Op::TraceData
                | Op::InterpP1
                | Op::InterpP2
                | Op::InterpP1F16
                | Op::InterpP2F16
                | Op::LoadParameter
                | Op::MachineUpdate
                | Op::InterpMov => writes_m0 = true,
                op if op.info().accesses_memory && op != Op::Fence => {
                    writes_m0 |= super::direct::is_gds(Some(dag[id].access()));
                    uses_lds |= matches!(dag[id].access().space, AddressSpace::Local | AddressSpace::Flat);
                }
                _ => {}
            }
        }
        let input = |id: NodeId| (dag[id].op == Op::Input).then(|| Input::ALL[dag[id].payload as usize]);
        self.enable_inputs(leaves.iter().filter_map(|&id| input(id)));
        for id in leaves {
            self.node = id;
            let first =
                input(id).map_or(Physical(dag[id].payload as u16), |input| self.function.interface.register_of(input));
            self.values[id] = self.copy_from(first, dag[id].ty.dwords() as u8);
        }
        self.m0_bounds_lds = uses_lds && self.target.has(Feature::LdsNeedsM0);
        if self.m0_bounds_lds {
            self.set_m0(Operand::Immediate(-1));
        }
        self.m0.filter(|_| !writes_m0)
    }

    /// An entry point has the scratch inputs until allocation shows that it needs none.
    fn enable_inputs(&mut self, used: impl Iterator<Item = Input>) {
        let interface = &mut self.function.interface;
        used.for_each(|input| interface.inputs.insert(input));
        if interface.convention.is_entry() {
            let is_kernel = interface.convention == Convention::Kernel;
            let sets_up_scratch = !self.target.has(Feature::ArchitectedScratch);
            let wanted = [
                (
                    Input::ScratchDescriptor,
                    sets_up_scratch && is_kernel && matches!(self.target.os, Os::Hsa | Os::Mesa),
                ),
                (Input::ScratchWaveOffset, sets_up_scratch),
                (Input::KernargPointer, is_kernel && !interface.kernel_arguments.explicit.is_empty()),
                (Input::WorkgroupX, is_kernel),
                (Input::WorkitemX, is_kernel),
                (Input::FlatScratchInit, sets_up_scratch && is_kernel && interface.uses_flat_scratch),
            ];
            wanted.into_iter().filter(|&(_, wanted)| wanted).for_each(|(input, _)| interface.inputs.insert(input));
        }
    }

    pub fn copy_from(&mut self, first: Physical, dwords: u8) -> NodeValue {
        self.define(Opcode::COPY, first.bank(), dwords, |dst| Unary { dst, src0: Operand::Physical { first, dwords } })
    }

    /// Emits an instruction whose result is a new register.
    pub fn define<Shape: IntoOperands>(
        &mut self,
        opcode: Opcode,
        bank: Bank,
        dwords: u8,
        operands: impl FnOnce(Operand) -> Shape,
    ) -> NodeValue {
        let result = self.new_register(bank, dwords);
        self.push(opcode, operands(result));
        NodeValue::Register(result)
    }

    /// The bank and size of the register that holds a node.
    fn home(&self, node: NodeId) -> (Bank, u8) {
        match self.dag[node].ty {
            Type::I1 => (Bank::Scalar, self.target.mask_dwords()),
            ty => (if self.cover.choices[node].vector { Bank::Vector } else { Bank::Scalar }, ty.dwords() as u8),
        }
    }

    pub fn structural(&mut self) -> Result<NodeValue> {
        let (dag, id) = (self.dag, self.node);
        let node = &dag[id];
        if node.op == Op::Constant {
            return Ok(NodeValue::Constant(node.payload, node.ty));
        }
        let (operands, (bank, dwords)) = (dag.operands_of(node), self.home(id));
        Ok(match node.op {
            Op::Argument | Op::Input => self.values[id],
            Op::Parameter => self.define(Opcode::PHI, bank, dwords, |dst| ResultOnly { dst }),
            Op::ReadRegister => self.copy_from(Physical(node.payload as u16), dwords),
            Op::Ballot | Op::SetLanes => {
                let exec = Operand::Physical { first: Physical::EXEC, dwords: self.target.mask_dwords() };
                let mask = self.operand(self.values[operands[0]], Bank::Scalar, self.target.mask_dwords());
                if node.op == Op::SetLanes {
                    self.push(Opcode::S_MOV_MASK.for_wave(self.target), Unary { dst: exec, src0: mask });
                    // What was computed from the old exec is not to be used again.
                    self.scc_writer = None;
                    return Ok(NodeValue::Undefined);
                }
                self.define(Opcode::S_AND_MASK.for_wave(self.target), Bank::Scalar, dwords, |dst| Binary {
                    dst,
                    src0: mask,
                    src1: exec,
                })
            }
            Op::MachineRead | Op::MachineEffect | Op::MachineUpdate => self.machine(operands),
            op if let Some(opcode) = super::direct::lane_pseudo(op) => self.lane_operation(opcode, operands),
            Op::LaneOfMask => {
                let mask = self.operand(self.values[operands[0]], Bank::Scalar, dwords);
                self.define(Opcode::S_MOV_MASK.for_wave(self.target), Bank::Scalar, dwords, |dst| Unary {
                    dst,
                    src0: mask,
                })
            }
            Op::Symbol => self.symbol(node.payload as u32),
            Op::StackBase => self.stack_address(self.function.interface.frame_register()),
            Op::StackTop => self.stack_address(Physical::STACK_POINTER),
            Op::SetStackTop => self.set_stack_top(operands[0]),
            Op::SharedAperture | Op::PrivateAperture => {
                let first = if node.op == Op::SharedAperture { Physical::SHARED_BASE } else { Physical::PRIVATE_BASE };
                let src0 = Operand::Physical { first, dwords: 2 };
                let whole = self.define(Opcode::S_MOV_B64, Bank::Scalar, 2, |dst| Unary { dst, src0 });
                self.dword(whole, 1)
            }
            Op::BuildVector => {
                let dwords: SmallVec<[NodeValue; 4]> = operands.iter().map(|&operand| self.values[operand]).collect();
                self.sequence(&dwords)
            }
            Op::Extract => self.dword(self.values[operands[0]], dag[operands[1]].payload as u8),
            Op::Freeze => self.values[operands[0]],
            Op::LeaveLoop if dag[operands[0]].divergent => self.values[operands[0]],
            Op::LeaveLoop => {
                let value = self.operand(self.values[operands[0]], bank, dwords);
                self.define(Opcode::COPY, bank, dwords, |dst| Unary { dst, src0: value })
            }
            Op::InlineAsm => self.inline_asm(node.payload as usize, operands)?,
            Op::AsmOutput => {
                let statement = self.code.iter().rfind(|instruction| instruction.opcode == Opcode::INLINEASM);
                statement.map_or(NodeValue::Undefined, |statement| {
                    NodeValue::Register(statement.operands[node.payload as usize])
                })
            }
            Op::Call => self.call(node.payload as usize, operands),
            Op::CallResult => self.call_results[node.payload as usize],
            Op::Ret if self.code.last().is_some_and(|last| last.opcode == Opcode::SI_TCRETURN) => NodeValue::Undefined,
            Op::Ret | Op::Unreachable => self.leave(operands),
            _ => NodeValue::Undefined,
        })
    }

    fn symbol(&mut self, symbol: u32) -> NodeValue {
        let relocation = self.function.interface.symbols[symbol as usize].relocation;
        let value = Operand::Symbol(symbol);
        if !matches!(relocation, Relocation::Relative | Relocation::Got) {
            return self.define(Opcode::S_MOV_B32, Bank::Scalar, 1, |dst| Unary { dst, src0: value });
        }
        let place = self.define(Opcode::SI_PC_ADD_REL_OFFSET, Bank::Scalar, 2, |dst| SymbolAddress { dst, value });
        if relocation == Relocation::Relative {
            return place;
        }
        let base = self.operand(place, Bank::Scalar, 2);
        let load = |dst| ScalarLoad { dst, base, offset: 0, policy: CachePolicy::empty() };
        let address = self.define(Opcode::S_LOAD_DWORDX2_IMM, Bank::Scalar, 2, load);
        let mut access = MemoryAccess::new(AddressSpace::Constant, 8);
        access.flags = crate::ops::AccessFlags::INVARIANT;
        if let Some(load) = self.code.last_mut() {
            load.memory = Some(access);
        }
        address
    }

    fn inline_asm(&mut self, index: usize, inputs: &[NodeId]) -> Result<NodeValue> {
        let statement = self.function.interface.inline_asm[index].clone();
        let mut operands = Operands::new();
        for output in &statement.outputs {
            let class = crate::target::RegisterClass::new(output.constraint.bank(), output.dwords);
            operands.push(self.function.new_register(class));
        }
        for (&input, &constraint) in inputs.iter().zip(&statement.inputs) {
            let (bank, dwords) = match constraint {
                Constraint::Tied(output) => {
                    (statement.outputs[usize::from(output)].constraint.bank(), self.home(input).1)
                }
                _ => (constraint.bank(), self.home(input).1),
            };
            let value = self.operand(self.values[input], bank, dwords);
            let is_per_lane = self.dag[input].divergent && self.dag[input].ty != Type::I1;
            operands.push(match constraint {
                Constraint::Immediate if value.is_register() => {
                    return Err(self.error("the inline assembly needs a constant"));
                }
                Constraint::Immediate => value,
                _ if !bank.is_per_lane() && is_per_lane => {
                    return Err(self.error("the inline assembly needs a per-lane value in an SGPR"));
                }
                _ if self.function.bank_of(value) == Some(bank) => value,
                _ => {
                    let copy = self.define(Opcode::COPY, bank, dwords, |dst| Unary { dst, src0: value });
                    self.operand(copy, bank, dwords)
                }
            });
        }
        operands.push(Operand::Immediate(index as i32));
        self.push(Opcode::INLINEASM, &operands).results = statement.outputs.len() as u8;
        self.m0 = None;
        Ok(NodeValue::Undefined)
    }

    fn leave(&mut self, results: &[NodeId]) -> NodeValue {
        let mut registers = Operands::new();
        for (index, &result) in results.iter().enumerate() {
            let first = self.function.interface.results[index];
            if self.values[result] != NodeValue::Undefined {
                let value = self.operand(self.values[result], first.bank(), 1);
                self.copy_to(first, value, 1);
                registers.push(Operand::Physical { first, dwords: 1 });
            }
        }
        match self.function.interface.convention {
            convention if !convention.is_entry() => self.push(Opcode::SI_RETURN, &registers),
            _ if results.is_empty() => self.push(Opcode::S_ENDPGM, ValueOnly { value: 0 }),
            _ => self.push(Opcode::SI_RETURN_TO_EPILOG, &registers),
        };
        NodeValue::Undefined
    }

    /// Makes the operands that this block gives its successors' phis, before its terminator.
    pub fn pass_arguments(&mut self, incoming: &mut Vec<Incoming>) {
        let dag = self.dag;
        for edge in &dag.blocks[self.block.index()].edges {
            for (&argument, &parameter) in edge.arguments.iter().zip(&dag.blocks[edge.target.index()].parameters) {
                if self.cover.choices[parameter].needed {
                    let (bank, dwords) = self.home(parameter);
                    let value = self.operand(self.values[argument], bank, dwords);
                    incoming.push(Incoming { parameter, value, from: self.block });
                }
            }
        }
    }

    /// A conditional branch names one edge; the other gets a branch of its own.
    pub fn end_block(&mut self) {
        let mut successors = SmallVec::<[BlockId; 2]>::new();
        self.dag.blocks[self.block.index()].edges.iter().for_each(|edge| successors.push(edge.target));
        if let Some(last) = self.code.last().filter(|last| !last.info().is(Properties::BARRIER))
            && let Some(&other) = successors.iter().find(|&&target| !last.operands.contains(&Operand::Block(target)))
        {
            self.push(Opcode::S_BRANCH, Jump { target: other });
        }
        self.function.blocks.push(Block { instructions: std::mem::take(&mut self.code), successors });
    }

    pub fn complete_phis(&mut self, incoming: Vec<Incoming>) {
        let mut position = vec![0; if incoming.is_empty() { 0 } else { self.function.registers.len() }];
        for block in &self.function.blocks {
            let phis = block.instructions.iter().take_while(|instruction| instruction.opcode == Opcode::PHI);
            for (index, register) in phis.filter_map(|phi| phi.dst().virtual_register()).enumerate() {
                position[register.index()] = index;
            }
        }
        for Incoming { parameter, value, from } in incoming {
            if let NodeValue::Register(Operand::Virtual { register, .. }) = self.values[parameter] {
                let phi = &mut self.function.blocks[self.dag[parameter].block.index()].instructions
                    [position[register.index()]];
                phi.operands.push(value);
                phi.operands.push(Operand::Block(from));
            }
        }
    }
}

//! Translates a prepared function to a DAG, one instruction at a time.
//!
//! Pointers become integers, and an aggregate becomes one node for each scalar or vector in it. The builder also
//! settles the function's [`Interface`]: where its arguments and results are, and how LDS and scratch are laid out.

mod addresses;
mod arithmetic;
mod assembly;
mod bases;
mod bfloat;
mod buffers;
mod calls;
mod clobbers;
mod control;
mod convention;
mod counters;
mod duties;
mod freeze;
mod hardware;
mod images;
mod inputs;
mod instructions;
mod into_lds;
mod intrinsics;
mod kernel;
mod lanes;
mod lds;
mod machine;
mod memory;
mod modes;
mod notes;
mod origins;
mod products;
mod reductions;
mod rounding;
mod settings;
mod stack;
mod storage;
mod values;

use hashbrown::HashMap;

use self::clobbers::Writes;
use self::origins::Origins;
pub use self::settings::{Choices, target_of};
use crate::diagnostic::{Error, Location, Remarks, Result};
use crate::forms::dag::{self, Flow, Frame, NodeId};
use crate::forms::ir::calls::CallPlan;
use crate::forms::ir::uniformity::Uniformity;
use crate::forms::ir::{self, GlobalId, SymbolId, ValueId};
use crate::matcher::{Phase, Rules};
use crate::ops::Flags;
use crate::stages::rewrite::Builder;
use crate::target::{Interface, Relocation, Target};

/// A function as `prepare` leaves it.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub module: &'a ir::Module,
    pub calls: &'a CallPlan,
    pub id: ir::FunctionId,
    pub body: &'a ir::Body,
    pub uniformity: &'a Uniformity,
}

pub fn build(source: Source, target: Target, rules: &Rules, remarks: &mut Remarks) -> Result<dag::Function> {
    translate(source, target, rules, remarks, false)
}

/// The interface of a function whose code is MIR, as far as its stub tells.
pub fn describe(stub: Source, target: Target, rules: &Rules) -> Result<Interface> {
    translate(stub, target, rules, &mut Remarks::default(), true).map(|function| function.frame.interface)
}

fn translate(
    source: Source,
    target: Target,
    rules: &Rules,
    remarks: &mut Remarks,
    is_stub: bool,
) -> Result<dag::Function> {
    let Source { module, calls, id, body, uniformity } = source;
    let function = &module[id];
    let interface = settings::interface_of(function, target).map_err(|error| error.or_at(function.symbol.location))?;
    let flow = Flow::new(crate::cfg::Graph::new(body.blocks.len(), |block| body.successors(block).iter().copied()));
    let single_lane = interface.has_one_lane();
    let expected_nodes = body.instruction_count() * 3 / 2 + 4 * function.parameters.len() + 16;
    let origins = Origins::new(module, function, body);
    let mut translator = Translator {
        nodes: Builder::new(&flow, target, single_lane, rules, Phase::Combine, expected_nodes),
        writes: interface.convention.is_entry().then(|| Writes::new(source, &origins, &flow.loops)),
        position: 0,
        float_flags: duties::check(module, calls, id, target)?,
        values: vec![NodeId::default(); body.values.len()],
        aggregates: HashMap::new(),
        lds_addresses: HashMap::new(),
        symbols: HashMap::new(),
        result_pointer: None,
        trapped_in: None,
        lane_changes: 0,
        initial_lanes_call: None,
        has_other_ids: std::cell::OnceCell::new(),
        lanes_at_saves: HashMap::new(),
        has_left: false,
        is_stub,
        may_contract: function.attributes.get(ir::CONTRACTION) != Some("off"),
        calls,
        id,
        module,
        function,
        body,
        uniformity,
        target,
        interface,
        origins,
        remarks,
    };
    translator.translate().map_err(|error| error.or_at(translator.nodes.location).or_at(function.symbol.location))?;
    let Translator { nodes, interface, .. } = translator;
    let dag = nodes.finish()?;
    Ok(dag::Function { frame: Frame { interface, target, flow }, dag })
}

struct Translator<'a> {
    module: &'a ir::Module,
    calls: &'a CallPlan,
    id: ir::FunctionId,
    function: &'a ir::Function,
    body: &'a ir::Body,
    uniformity: &'a Uniformity,
    target: Target,
    remarks: &'a mut Remarks,
    nodes: Builder<'a>,
    interface: Interface,
    origins: Origins,
    /// `None` in a callable function, whose caller may have written anything.
    writes: Option<Writes>,
    /// The place of the current instruction in layout order.
    position: u32,
    /// What the function's attributes allow of every floating-point operation.
    float_flags: Flags,
    /// The node of each scalar or vector, and the nodes of each aggregate.
    values: Vec<NodeId>,
    aggregates: HashMap<ValueId, Vec<NodeId>>,
    lds_addresses: HashMap<GlobalId, u32>,
    /// Places in [`Interface::symbols`].
    symbols: HashMap<(SymbolId, Relocation), usize>,
    /// Where a result that is too large for registers goes.
    result_pointer: Option<NodeId>,
    /// The last block that traps because it names LDS, counted from 1.
    trapped_in: Option<usize>,
    /// How often the active lanes have been set. Operations across lanes are not shared over such a change.
    lane_changes: u64,
    initial_lanes_call: Option<ValueId>,
    /// Whether the function asks for a work-item id in y or z.
    has_other_ids: std::cell::OnceCell<bool>,
    /// The lanes that were on at each `llvm.stacksave`.
    lanes_at_saves: HashMap<ValueId, NodeId>,
    /// A tail call has taken the place of the return.
    has_left: bool,
    /// The function's code is elsewhere, so its attributes tell what it uses.
    is_stub: bool,
    may_contract: bool,
}

/// An error that [`build`] puts at the instruction being translated.
#[cold]
fn refusal(message: impl Into<String>) -> Error {
    Error::new(Location::NONE, message)
}

//! What is decided for a whole module before any of its functions is compiled: which calls are inlined, which inputs a
//! callee is handed, and where the variables in LDS lie that callees share with their kernels.

mod inlining;
mod lds;
mod needs;

pub use self::inlining::Obstacle;
use self::inlining::Policy;
use self::lds::SharedLds;
pub use self::needs::{Needs, is_unknown};
use super::{Flags, FunctionId, Module, Op};
use crate::cfg::{BlockId, Graph};

/// The part of `prepare` that can be disabled. Only what has to be inlined then is.
pub const INLINE: &str = "inline";

/// Empty for a module without calls.
#[derive(Default)]
pub struct CallPlan {
    policies: Vec<Policy>,
    needs: Vec<Needs>,
    pub lds: SharedLds,
}

#[derive(Clone, Copy)]
pub struct PlanOptions {
    pub inlines: bool,
    /// A driver's linker gives the external variables in LDS their addresses.
    pub driver_places_lds: bool,
}

/// The direct calls of a module. A function is the node of its number, and each call is an edge.
struct CallGraph<'a> {
    module: &'a Module,
    graph: Graph,
    /// Functions that call each other form a group. Callees come before their callers.
    groups: Vec<Vec<FunctionId>>,
}

/// The callee and the flags of each direct call in a function.
fn calls_in(module: &Module, caller: FunctionId) -> impl Iterator<Item = (FunctionId, Flags)> + Clone {
    let values = module[caller].body.iter().flat_map(|body| &body.values);
    values.filter_map(|value| if let Op::Call(callee) = value.op { Some((callee, value.flags)) } else { None })
}

impl<'a> CallGraph<'a> {
    fn new(module: &'a Module) -> Self {
        let callees = |node: BlockId| calls_in(module, FunctionId(node.0)).map(|(callee, _)| BlockId(callee.0));
        let graph = Graph::new(module.functions.len(), callees);
        let functions = |nodes: Vec<BlockId>| nodes.into_iter().map(|node| FunctionId(node.0)).collect();
        Self { module, groups: graph.strongly_connected_components().into_iter().map(functions).collect(), graph }
    }

    fn functions(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.module.functions.len()).map(FunctionId::new)
    }

    fn callees(&self, caller: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.graph.successors(BlockId(caller.0)).iter().map(|node| FunctionId(node.0))
    }

    fn call_count(&self, callee: FunctionId) -> usize {
        self.graph.predecessors(BlockId(callee.0)).len()
    }

    fn is_recursive(&self, group: &[FunctionId]) -> bool {
        group.len() > 1 || self.callees(group[0]).any(|callee| callee == group[0])
    }

    /// These functions and all that they call, directly or not.
    fn reached_from(&self, roots: impl IntoIterator<Item = FunctionId>) -> Vec<FunctionId> {
        let mut seen = hashbrown::HashSet::new();
        let mut reached: Vec<_> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut searched = 0;
        while let Some(&caller) = reached.get(searched) {
            reached.extend(self.callees(caller).filter(|&callee| seen.insert(callee)));
            searched += 1;
        }
        reached
    }
}

impl CallPlan {
    pub fn new(module: &Module, options: PlanOptions) -> Self {
        if !module.has_calls {
            return Self::default();
        }
        let (graph, taken) = (CallGraph::new(module), module.addresses_taken());
        let needs = needs::of_all(&graph, options);
        let mut plan = Self { policies: inlining::decide(&graph, &needs, &taken, options), needs, ..Self::default() };
        plan.lds = SharedLds::new(&graph, &plan, &taken, options);
        plan
    }

    /// Why a direct call with these flags stays a call. `None` if it is inlined.
    pub fn obstacle(&self, callee: FunctionId, call: Flags) -> Option<Obstacle> {
        self.policies[callee.index()].obstacle(call)
    }

    /// What a function and its callees need. `None` in a module without calls.
    pub fn needs(&self, function: FunctionId) -> Option<Needs> {
        self.needs.get(function.index()).copied()
    }

    /// The callees whose bodies a function takes in, once for each call.
    pub fn inlined_in(&self, module: &Module, caller: FunctionId) -> impl Iterator<Item = FunctionId> {
        calls_in(module, caller).filter(|&(callee, flags)| self.obstacle(callee, flags).is_none()).map(|call| call.0)
    }

    /// The functions whose bodies a function takes in, directly or not.
    pub fn all_inlined_in(&self, module: &Module, id: FunctionId) -> impl Iterator<Item = FunctionId> + use<> {
        let (mut found, mut seen, mut searched) = (Vec::new(), hashbrown::HashSet::new(), 0);
        let mut next = module.has_calls.then_some(id);
        while let Some(caller) = next {
            found.extend(self.inlined_in(module, caller).filter(|&callee| seen.insert(callee)));
            next = found.get(searched).copied();
            searched += 1;
        }
        found.into_iter()
    }

    /// Marks, beside the functions that are marked, those that they really call or take the address of.
    pub fn mark_called(&self, module: &Module, is_compiled: &mut [bool]) {
        if !module.has_calls {
            return;
        }
        let mut is_seen = is_compiled.to_vec();
        let mut pending: Vec<_> = (0..is_seen.len()).filter(|&index| is_seen[index]).map(FunctionId::new).collect();
        while let Some(caller) = pending.pop() {
            for value in module[caller].body.iter().flat_map(|body| &body.values) {
                let (callee, is_needed) = match value.op {
                    Op::Call(callee) => (callee, self.obstacle(callee, value.flags).is_some()),
                    Op::Function(callee) => (callee, true),
                    _ => continue,
                };
                is_compiled[callee.index()] |= is_needed;
                if !std::mem::replace(&mut is_seen[callee.index()], true) {
                    pending.push(callee);
                }
            }
        }
    }
}

//! Places the variables in LDS that real callees name.
//!
//! A callee is compiled once, so such a variable has one address in all the entry points that reach it. Two variables
//! overlap only if no entry point reaches both. Each entry point puts its other variables after these.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::{CallGraph, CallPlan, PlanOptions, calls_in};
use crate::forms::ir::{AddressSpace, Align, FunctionId, GlobalId, Module, Op};

#[derive(Default)]
pub struct SharedLds {
    addresses: HashMap<GlobalId, u64>,
    entry_points: HashMap<FunctionId, Share>,
    /// Where the LDS that a launch adds begins, if a callee names it.
    dynamic: Option<u64>,
}

#[derive(Clone, Copy, Default)]
struct Share {
    /// The end of the shared variables that an entry point reaches.
    end: u64,
    has_dynamic: bool,
}

fn size_of(module: &Module, id: GlobalId) -> u64 {
    module.types.size(module[id].ty).min(u32::MAX.into())
}

/// Those that the functions name, sorted.
fn variables_of(named: &[Vec<GlobalId>], functions: &[FunctionId]) -> Vec<GlobalId> {
    let mut variables: Vec<_> = functions.iter().flat_map(|id| &named[id.index()]).copied().collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}

/// The variables that each function names itself, without those that a driver places.
fn named_variables(module: &Module, options: PlanOptions) -> Vec<Vec<GlobalId>> {
    let is_ours = |id: GlobalId| {
        module[id].space == AddressSpace::LOCAL && !(options.driver_places_lds && module[id].is_lds_symbol())
    };
    let variable = |op| if let Op::Global(id) = op { is_ours(id).then_some(id) } else { None };
    let values = module.functions.iter().map(|function| function.body.iter().flat_map(|body| &body.values));
    values.map(|values| values.filter_map(|value| variable(value.op)).collect()).collect()
}

impl SharedLds {
    pub(super) fn new(graph: &CallGraph, plan: &CallPlan, taken: &[bool], options: PlanOptions) -> Self {
        let (module, mut lds) = (graph.module, Self::default());
        if !module.globals.iter().any(|global| global.space == AddressSpace::LOCAL) {
            return lds;
        }
        let named = named_variables(module, options);
        let pointed_at = || graph.functions().filter(|id| taken[id.index()] && !module[*id].convention.is_entry());
        let calls = graph.functions().flat_map(|caller| calls_in(module, caller));
        let called = calls.filter(|&(callee, flags)| plan.obstacle(callee, flags).is_some()).map(|call| call.0);
        let shared = variables_of(&named, &graph.reached_from(called.chain(pointed_at())));
        if shared.is_empty() {
            return lds;
        }
        let mut users: HashMap<GlobalId, Vec<FunctionId>> = HashMap::new();
        let mut reaches = Vec::new();
        for entry in graph.functions().filter(|&id| module[id].convention.is_entry()) {
            let others = pointed_at().filter(|_| plan.needs[entry.index()].calls_unknown);
            let variables = variables_of(&named, &graph.reached_from(others.chain([entry])));
            let fixed_end = |&id: &GlobalId| Some(module[id].fixed_address()?.saturating_add(size_of(module, id)));
            let reserved = module[entry].attributes.number_at("amdgpu-lds-size", 0);
            let end = variables.iter().filter_map(fixed_end).chain(reserved).max().unwrap_or(0).min(u32::MAX.into());
            let mut share = Share { end, has_dynamic: false };
            for &id in variables.iter().filter(|id| shared.binary_search(id).is_ok()) {
                match (module[id].fixed_address(), size_of(module, id)) {
                    (Some(_), _) => {}
                    (None, 0) => share.has_dynamic = true,
                    (None, _) => users.entry(id).or_default().push(entry),
                }
            }
            lds.entry_points.insert(entry, share);
            reaches.push((entry, variables));
        }
        lds.place(module, users);
        lds.place_dynamic(module, &reaches);
        lds
    }

    /// The variables with the most entry points come first, which leaves the others few gaps.
    fn place(&mut self, module: &Module, users: HashMap<GlobalId, Vec<FunctionId>>) {
        let mut users: Vec<_> = users.into_iter().collect();
        users.sort_unstable_by_key(|(id, entries)| (Reverse(entries.len()), Reverse(module[*id].align), *id));
        for (id, entries) in users {
            let free = entries.iter().map(|entry| self.entry_points[entry].end).max().unwrap_or(0);
            let address = module[id].align.round_up(free);
            self.addresses.insert(id, address);
            for entry in entries {
                self.entry_points.entry(entry).or_default().end = address + size_of(module, id);
            }
        }
    }

    /// After all the variables of each entry point that shares it, whichever of them the code still names.
    fn place_dynamic(&mut self, module: &Module, reaches: &[(FunctionId, Vec<GlobalId>)]) {
        let (mut end, mut align) = (None, Align::ONE);
        for (entry, variables) in reaches.iter().filter(|(entry, _)| self.entry_points[entry].has_dynamic) {
            let most_aligned = variables.iter().map(|&id| module[id].align).max().unwrap_or(Align::ONE);
            let own = variables
                .iter()
                .filter(|&&id| !self.addresses.contains_key(&id) && module[id].fixed_address().is_none());
            let bytes: u64 = own.map(|&id| most_aligned.round_up(size_of(module, id))).sum();
            end = end.max(Some(most_aligned.round_up(self.entry_points[entry].end) + bytes));
            align = align.max(most_aligned);
        }
        self.dynamic = end.map(|end| align.round_up(end));
    }

    /// The address of a variable in a function, if it is not the function's to choose.
    pub fn address(&self, module: &Module, variable: GlobalId, function: FunctionId) -> Option<u64> {
        let shared = match size_of(module, variable) {
            0 if module[function].convention.is_entry() => self.dynamic_in(function),
            0 => self.dynamic,
            _ => self.addresses.get(&variable).copied(),
        };
        module[variable].fixed_address().or(shared)
    }

    /// How many bytes at the start of an entry point's LDS are taken.
    pub fn reserved_in(&self, entry: FunctionId) -> u64 {
        self.entry_points.get(&entry).map_or(0, |share| share.end)
    }

    /// Where an entry point's dynamic LDS begins, if its callees name that.
    pub fn dynamic_in(&self, entry: FunctionId) -> Option<u64> {
        self.dynamic.filter(|_| self.entry_points.get(&entry).is_some_and(|share| share.has_dynamic))
    }
}

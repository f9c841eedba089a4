//! Adds to the registers and the stack of each function those of its callees.
//!
//! A wave gets its registers and its scratch when it starts, so an entry point has to declare the most that any chain
//! of calls takes. Code that is not at hand is taken to use every register that its caller may.

use hashbrown::HashMap;

use crate::cfg::{BlockId, Graph};
use crate::diagnostic::{Error, Location, Result};
use crate::forms::ir::{identifier, limits};
use crate::forms::machine_code::Code;
use crate::target::{Callee, Convention, Os, PerBank, StackUse};

/// What a stack of unknown depth gets, in bytes of each lane, where the runtime cannot be told of it.
const ASSUMED_STACK_BYTES: u32 = 16 << 10;

/// What a function takes while it runs.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    registers: PerBank<u16>,
    vcc: bool,
    flat_scratch: bool,
    frame_bytes: u64,
    /// The most that lies beyond the frame at any call, as far as that is known.
    callee_bytes: u64,
    is_unbounded: bool,
    callees: Vec<Callee>,
}

impl Resources {
    /// Those of the function's own code.
    pub fn of(code: &Code) -> Self {
        let (interface, usage) = (&code.interface, &code.usage);
        let callees: Vec<_> = interface.calls.iter().map(|site| site.callee.clone()).collect();
        let calls_unknown = callees.iter().any(|callee| !matches!(callee, Callee::Defined(_)));
        let assumed = if calls_unknown { code.target.register_budget(interface) } else { PerBank::default() };
        Self {
            registers: usage.counts.max(assumed),
            vcc: usage.vcc || calls_unknown,
            flat_scratch: usage.flat_scratch,
            frame_bytes: interface.frame_bytes.into(),
            callee_bytes: interface.calls.iter().map(|site| site.stack_bytes.into()).max().unwrap_or(0),
            is_unbounded: calls_unknown || interface.stack == StackUse::Growing,
            callees,
        }
    }

    /// Whether the function cannot be printed before [`sum`] has run.
    pub fn are_open(&self) -> bool {
        !self.callees.is_empty() || self.is_unbounded
    }

    fn include(&mut self, other: &Self, bytes: u64) {
        self.registers = self.registers.max(other.registers);
        self.vcc |= other.vcc;
        self.flat_scratch |= other.flat_scratch;
        self.is_unbounded |= other.is_unbounded;
        self.callee_bytes = self.callee_bytes.max(bytes);
    }

    /// Makes the function declare them.
    pub fn declare_in(&self, code: &mut Code) -> Result<()> {
        let Code { interface, usage, target, .. } = code;
        (usage.counts, usage.vcc, usage.flat_scratch) = (self.registers, self.vcc, self.flat_scratch);
        let is_kernel = interface.convention == Convention::Kernel;
        let can_tell = is_kernel && target.os == Os::Hsa && !interface.kernel_arguments.has_old_layout;
        let usual = if can_tell { 0 } else { ASSUMED_STACK_BYTES };
        let assumed = interface.assumed_stack_bytes.unwrap_or(usual);
        let beyond =
            self.callee_bytes + if self.is_unbounded && interface.convention.is_entry() { assumed.into() } else { 0 };
        let capacity = target.scratch().most_wave_bytes() / u64::from(target.wave_size());
        limits::check(
            self.frame_bytes + beyond,
            capacity,
            "the stack size with the callees' in bytes",
            Location::NONE,
        )?;
        interface.callee_stack_bytes = beyond.next_multiple_of(4) as u32;
        interface.has_dynamic_stack = self.is_unbounded && can_tell;
        let room = target.budget_for_waves(interface, target.waves_for_workgroup(interface));
        let (used, room) = (target.lane_registers(self.registers), target.lane_registers(room));
        if interface.convention.is_entry() && used > room && !interface.calls.is_empty() {
            let message =
                format!("with its callees the function has {used} VGPRs, past its workgroup's limit of {room}");
            return Err(
                Error::new(Location::NONE, message).with_help("give the callees its \"amdgpu-flat-work-group-size\"")
            );
        }
        Ok(())
    }
}

pub struct Member<'a> {
    pub name: &'a str,
    /// `None` if the function was refused.
    pub own: Option<&'a Resources>,
    pub is_pointed_at: bool,
}

/// The resources of each function with those of its callees. A function fails with any that it is known to call.
pub fn sum(functions: &[Member]) -> Vec<Result<Resources>> {
    let places: HashMap<&str, usize> = functions.iter().enumerate().map(|(place, it)| (it.name, place)).collect();
    // One more node stands for unknown code, which may call whatever a pointer leads to.
    let unknown = functions.len();
    let successors = |node: BlockId| {
        let nodes: Vec<usize> = match functions.get(node.index()) {
            Some(function) => {
                let nodes_of = |callee: &Callee| {
                    let named = callee.name().and_then(|name| places.get(name).copied());
                    named.into_iter().chain((!matches!(callee, Callee::Defined(_))).then_some(unknown))
                };
                function.own.iter().flat_map(|own| &own.callees).flat_map(nodes_of).collect()
            }
            None => (0..unknown).filter(|&place| functions[place].is_pointed_at).collect(),
        };
        nodes.into_iter().map(BlockId::new)
    };
    let graph = Graph::new(unknown + 1, successors);
    let own = functions.iter().map(|function| function.own.cloned().unwrap_or_default());
    let mut sums: Vec<Resources> = own.chain([Resources::default()]).collect();
    for group in graph.strongly_connected_components() {
        let is_recursive = group.len() > 1 || graph.successors(group[0]).contains(&group[0]);
        let mut all = Resources { is_unbounded: is_recursive, ..Resources::default() };
        for &member in &group {
            all.include(&sums[member.index()], sums[member.index()].callee_bytes);
            for callee in graph.successors(member).iter().map(|callee| &sums[callee.index()]) {
                all.include(callee, callee.frame_bytes.next_multiple_of(4) + callee.callee_bytes);
            }
        }
        group.iter().for_each(|member| sums[member.index()].include(&all, all.callee_bytes));
    }
    sums.into_iter()
        .zip(refused_callees(functions, &graph))
        .map(|(sum, refused)| match refused {
            Some(name) => Err(Error::new(Location::NONE, format!("the callee `@{}` is refused", identifier(name)))),
            None => Ok(sum),
        })
        .collect()
}

/// For each function, a callee of it that has no code.
fn refused_callees<'a>(functions: &[Member<'a>], graph: &Graph) -> Vec<Option<&'a str>> {
    let mut refused = vec![None; functions.len()];
    let mut pending: Vec<usize> = (0..functions.len()).filter(|&place| functions[place].own.is_none()).collect();
    while let Some(callee) = pending.pop() {
        for caller in graph.predecessors(BlockId::new(callee)).iter().map(|caller| caller.index()) {
            if let Some(cause @ None) = refused.get_mut(caller) {
                *cause = Some(functions[callee].name);
                pending.push(caller);
            }
        }
    }
    refused
}

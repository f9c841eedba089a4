//! The text of a DAG: `dag @name`, then a node a line, as in `t7: i32,ch = load t0, t5`.

use std::fmt::{self, Write};

use super::{Dag, Function, Node, NodeId};
use crate::ops::{AccessFlags, MemoryAccess, Op, Type};
use crate::target::{Input, Physical};

/// Prints the nodes for which `is_live` holds.
pub fn print(function: &Function, is_live: impl Fn(NodeId) -> bool, out: &mut String) -> fmt::Result {
    let dag = &function.dag;
    writeln!(out, "dag @{}", function.frame.interface.name.escape_debug())?;
    for block in dag.block_ids() {
        writeln!(out, "{block}:")?;
        for &id in dag.nodes_of(block).iter().filter(|&&id| is_live(id)) {
            out.push_str("  ");
            print_node(function, id, |_| false, out)?;
            out.push('\n');
        }
        for edge in &dag.blocks[block.index()].edges {
            let parameters = &dag.blocks[edge.target.index()].parameters;
            let passed = edge.arguments.iter().zip(parameters).filter(|&(_, &parameter)| is_live(parameter));
            let arguments: Vec<_> = passed.map(|(argument, _)| argument.to_string()).collect();
            writeln!(out, "    -> {}({})", edge.target, arguments.join(", "))?;
        }
    }
    writeln!(out)
}

/// The constants for which `in_place` holds are written as their values, not by name.
pub fn print_node(function: &Function, id: NodeId, in_place: impl Fn(NodeId) -> bool, out: &mut String) -> fmt::Result {
    let dag: &Dag = &function.dag;
    let node = &dag[id];
    match (node.ty, node.chain.is_some()) {
        (Type::VOID, _) => write!(out, "{id}: ch")?,
        (ty, true) => write!(out, "{id}: {ty},ch")?,
        (ty, false) => write!(out, "{id}: {ty}")?,
    }
    write!(out, " = {}", node.op.name())?;
    for (name, _) in node.flags.iter_names() {
        write!(out, " {}", name.to_lowercase())?;
    }
    let chain = node.chain.is_some().then_some(&node.chain);
    for (position, operand) in chain.into_iter().chain(dag.operands(id)).enumerate() {
        out.push_str(if position == 0 { "" } else { "," });
        if in_place(*operand) { print_constant(&dag[*operand], out) } else { write!(out, " {operand}") }?;
    }
    match node.op {
        Op::Constant => print_constant(node, out)?,
        Op::Parameter | Op::AsmOutput | Op::InlineAsm | Op::Call | Op::CallResult => write!(out, " #{}", node.payload)?,
        Op::Input => write!(out, " {:?}", Input::ALL[node.payload as usize])?,
        Op::Symbol => write!(out, " @{}", function.frame.interface.symbols[node.payload as usize].name.escape_debug())?,
        Op::Argument | Op::ReadRegister => {
            let register = Physical(node.payload as u16);
            write!(out, " {}{}", register.bank().letter(), register.number())?;
        }
        op if op.info().accesses_memory => print_access(node.access(), out)?,
        _ => {}
    }
    if node.divergent {
        out.push_str(" ; divergent");
    }
    Ok(())
}

fn print_constant(node: &Node, out: &mut String) -> fmt::Result {
    let bits = node.payload;
    if node.ty.is_int() && bits < 1 << 16 { write!(out, " {bits}") } else { write!(out, " {bits:#x}") }
}

fn print_access(access: MemoryAccess, out: &mut String) -> fmt::Result {
    let mut text = format!("{:?}, align {}", access.space, access.align());
    for (name, _) in access.flags.difference(AccessFlags::NOALIAS).iter_names() {
        write!(text, ", {name}")?;
    }
    if access.is_atomic() {
        write!(text, ", {:?} in {:?}", access.ordering, access.scope)?;
    }
    write!(out, " ({})", text.to_lowercase())
}

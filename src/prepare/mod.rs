//! Brings a function into the shape that the DAG builder translates one to one.
//!
//! # What is left
//!
//! No `Call`, `IndirectCall`, `Switch`, `MemCopy`, `MemSet` or `Lifetime`; no division or remainder of more than 64
//! bits; no `AtomicRmw` or `CmpXchg` that the GPU lacks, below 32 bits, or on private memory. An `Alloca` that remains
//! needs scratch; those of constant size are in the entry block. Each value is known to be uniform or divergent. The
//! descriptor and scalar offset of a buffer access are uniform, apart from the offset of `s.buffer.load`.
//!
//! Blocks are in layout order: every block is reachable, every edge but a loop's back edge leads forward, and loops and
//! divergent regions are contiguous. There is one `Return` or `Unreachable`, and it ends the last block. A loop has one
//! preheader. A block's two successors differ, and a phi names each predecessor once. No edge leads from a block with
//! two successors to a block with phis, apart from the skip edge of an `If` or `Else` and the back edge of a `Loop`.
//!
//! # Divergent control flow
//!
//! The condition of a `Branch` is uniform. One whose condition is `true` is the way out of an endless loop. The rest
//! is explicit, and a mask is a uniform integer of the wave's size:
//!
//! ```text
//! head:  %saved = if %c, then, flow            before: jump header
//! then:  ...; jump flow                        header: %left = phi [0, before], [%gone, latch]
//! flow:  phis                                          ...
//!        %again = else %saved, other, join     latch:  %gone = if_break %done, %left
//! other: ...; jump join                                %last = leave_loop %x
//! join:  phis                                          loop %gone, header, exit
//!        end_cf %again                         exit:   end_cf %gone
//! ```
//!
//! - A region's first block follows its `If` or `Else` and has no other predecessor. Its last block ends in a `Jump`
//!   and is followed by the join, whose only other predecessor is the branching block: the skip edge. Without an else
//!   part, the join of the `If` has the `EndCf`.
//! - An `Else` is alone in its block, apart from phis. An `EndCf` is first after the phis; a block has at most one.
//! - A `Loop` ends the only latch of its loop, and is the only way out. The exit follows it and has no phis.
//! - A value that is used after a divergent loop passes through a `LeaveLoop` in the latch. The mask and `i1` values
//!   do not.
//! - An `i1` is held as a lane mask whose inactive lanes are unspecified, and its phis copy the whole mask. Where
//!   lanes must keep their bits, at a join and on leaving a loop, a `MergeLanes` says so. Its `old` operand must be
//!   computed where it is defined, not again under the narrower mask. Vectors and aggregates cross such places with
//!   their `i1` parts taken out.
//! - A phi at a join may be uniform if its value on the skip edge is undefined. A phi whose other operands are
//!   undefined is not the same as its one operand, which need not dominate it.

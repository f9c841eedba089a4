//! Replaces what the DAG builder does not translate by what it does.

pub mod atomics;
pub mod descriptors;
pub mod division;
pub mod fat_pointers;
pub mod inline;
pub mod inlined_size;
pub mod kills;
pub mod masked;
pub mod memory;
pub mod printf;
pub mod remainder;
pub mod switches;
pub mod wave_atomics;

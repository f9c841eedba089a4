//! The forms that a function takes on its way, each with its printer, its verifier and its analyses.

pub mod dag;
pub mod ir;
pub mod machine_code;
pub mod mir;

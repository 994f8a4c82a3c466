//! The parts of the package, and the OOXML that `getOoxml` gives and `insertOoxml` takes.

pub mod flat_opc;
pub mod import;
pub mod parts;
pub mod paste;
pub mod source;

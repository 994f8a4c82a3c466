//! Formulas: their text and references, defined names, and calculation by IronCalc.

pub mod calculation;
pub mod formulas;
pub mod names;
pub mod precedents;
pub mod structured;
pub mod syntax;

//! The rules that apply to ranges of a sheet: conditional formats and data validation.

pub mod conditional;
pub mod regions;
pub mod validation;

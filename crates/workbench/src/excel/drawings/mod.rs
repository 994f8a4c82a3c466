//! What floats over a sheet's cells: charts, pictures and other shapes.

pub mod chart_xml;
pub mod charts;
pub mod shapes;

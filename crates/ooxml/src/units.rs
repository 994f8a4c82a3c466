//! The units in which OOXML stores lengths, angles and shares. Office.js uses points and degrees.

/// DrawingML measures in English Metric Units.
pub const EMU_PER_POINT: f64 = 12_700.0;
/// WordprocessingML measures in twentieths of a point.
pub const TWIPS_PER_POINT: f64 = 20.0;
/// DrawingML's font sizes and spacing are in hundredths of a point.
pub const CENTIPOINTS_PER_POINT: f64 = 100.0;
/// DrawingML's angles are in 60,000ths of a degree.
pub const ANGLE_UNITS_PER_DEGREE: f64 = 60_000.0;
/// DrawingML's percentages are in thousandths of a percent, so this value is 100%.
pub const HUNDRED_PERCENT: f64 = 100_000.0;

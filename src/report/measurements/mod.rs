//! What the commands that use `measure/` print.

pub mod bisection;
pub mod calibration;
pub mod detection;
pub mod quirks;
pub mod score;
pub mod speed;

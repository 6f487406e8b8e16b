//! Questions about a bridge or about bridgefuzz itself, answered by running cases. None of them makes findings.

pub mod bisection;
pub mod calibration;
mod cpu;
pub mod detection;
pub mod fixes;
pub mod quirks;
pub mod score;
pub mod speed;
pub mod witness_check;

//! Questions about a bridge or about bridgefuzz itself, answered by running cases. None of them makes findings.

pub mod bisection;
pub mod calibration;
pub mod detection;
pub mod quirks;
pub mod speed;
pub mod witness_check;

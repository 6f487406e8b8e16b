//! What the fuzz targets and benchmarks call. It is not part of the stable interface.

pub mod bench;
pub mod fuzz;

use std::process::ExitCode;

// The models spend much of their time on small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    bridgefuzz::main()
}

//! The models' stages on each shape and size, and a campaign's generated cases.
//!
//! Names are `STAGE/SHAPE-SDK/SIZE`, and `cargo bench -- REGEX` chooses among them. If `BRIDGEFUZZ_BRIDGE` names a real
//! bridge, each is followed by `STAGE/SHAPE-SDK-real/SIZE`.

use std::time::Duration;

use bridgefuzz::harness::bench::{self, RealBridge, Stage, Workload};
use criterion::{BatchSize, BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

/// As in the command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Throughput is in fields, levels or elements, so that it stays level where cost is linear.
fn stages(criterion: &mut Criterion) {
    let workloads: Vec<_> = Workload::all().collect();
    let real =
        std::env::var("BRIDGEFUZZ_BRIDGE").ok().map(|bridge| RealBridge::start(&bridge).expect("BRIDGEFUZZ_BRIDGE"));
    for &stage in Stage::all() {
        let mut group = criterion.benchmark_group(stage.to_string());
        group.sampling_mode(SamplingMode::Flat);
        for workload in &workloads {
            group.throughput(Throughput::Elements(workload.size as u64));
            group.bench_function(BenchmarkId::new(&workload.name, workload.size), |bencher| {
                bencher.iter_batched(|| workload.prepare(stage), |run| run(), BatchSize::PerIteration)
            });
            if let Some(real) = &real {
                group.bench_function(BenchmarkId::new(format!("{}-real", workload.name), workload.size), |bencher| {
                    bencher.iter_batched(|| real.prepare(workload, stage), |run| run(), BatchSize::PerIteration)
                });
            }
        }
        group.finish();
    }
}

/// Throughput is in cases.
fn generated(criterion: &mut Criterion) {
    const CASES: u64 = 200;
    let mut group = criterion.benchmark_group("generated");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(CASES));
    group.bench_function("generation", |bencher| bencher.iter(|| bench::generate(CASES)));
    group.bench_function("search", |bencher| bencher.iter(|| bench::search(CASES)));
    group.finish();
}

criterion_group! {
    name = benches;
    // There are over two hundred, so each gets less time than criterion would give it.
    config = Criterion::default()
        .sample_size(10)
        .nresamples(10_000)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = stages, generated
}
criterion_main!(benches);

//! The library as another crate sees it.

mod guest;
mod ledgers;
mod reader;
mod surface;
mod sweeps;

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

//! The library as another crate sees it.

mod basics;
mod batch;
mod campaign;
mod confirmation;
mod guest;
mod ledgers;
mod listing;
mod notations;
mod puzzles;
mod reader;
mod sample_fairness;
mod sampling;
mod sweeps;
mod text;

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(8);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

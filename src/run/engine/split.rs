//! Counts blocks with the joins of the colour split.

use std::{ops::Range, sync::Arc};

use super::{Begun, Counter, Demand, Engine};
use crate::{
    base::{Cancel, Stopped},
    plan::task::{Band, Blocks},
    run::{Needs, topology::cache_for_a_worker},
    simd::Isa,
    split::{Context, Shared, Tuning, independent},
};

#[derive(Clone, Copy)]
pub struct SplitEngine<'a> {
    pub blocks: &'a dyn Blocks,
    pub isa: Isa,
    pub tuning: Tuning,
    /// Whether it takes the second way through a task, to check the first.
    pub is_independent: bool,
}

impl SplitEngine<'_> {
    fn suited_to(&self, demand: Demand, band: &Band<'_>) -> Self {
        let served = demand.tasks.min(band.tasks.len()) as f64 / band.tasks.len() as f64;
        let tuning = Tuning { served, ..self.tuning };
        let cache = cache_for_a_worker(demand.threads);
        SplitEngine { tuning: cache.map_or(tuning, |(bytes, second)| tuning.within_cache(bytes, second)), ..*self }
    }

    fn context<'a>(&self, band: &'a Band<'a>, cancel: &'a Cancel) -> Context<'a> {
        Context { band, isa: self.isa, tuning: self.tuning, cancel }
    }
}

impl Engine for SplitEngine<'_> {
    fn siblings(&self, task: usize) -> Range<usize> {
        self.blocks.band(task).tasks
    }

    fn needs(&self, task: usize) -> Needs {
        let bytes_of = if self.is_independent { independent::Shared::bytes } else { Shared::bytes };
        let bytes = bytes_of(self.context(&self.blocks.band(task), &Cancel::new()));
        Needs { largest_bundle: bytes.shared, ..Needs::per_thread(bytes.per_thread) }
    }

    fn begin(&self, task: usize, demand: Demand, cancel: &Cancel) -> Result<Begun<'_>, Stopped> {
        let band = self.blocks.band(task);
        let engine = self.suited_to(demand, &band);
        if self.is_independent {
            let shared = independent::Shared::build(engine.context(&band, cancel))?;
            return Ok(Begun::whole(move |task, worker, _| {
                shared.count(engine.context(&band, worker.cancel), &engine.blocks.block(task), worker.scratch())
            }));
        }
        let shared = Shared::begin(engine.context(&band, cancel))?;
        let portions = shared.portions();
        let for_tasks = Arc::new((band, shared));
        let for_portions = Arc::clone(&for_tasks);
        let build = move |portion, cancel: &Cancel| {
            let (band, shared) = &*for_portions;
            shared.build_portion(engine.context(band, cancel), portion)
        };
        let counter: Counter<'_> = Box::new(move |task, worker, coverage| {
            let (band, shared) = &*for_tasks;
            assert!(band.tasks.contains(&task), "task {task} is of another band");
            shared.count(engine.context(band, worker.cancel), &engine.blocks.block(task), worker.scratch(), coverage)
        });
        Ok(Begun { counter, portions, build: Box::new(build) })
    }

    fn bytes_to_share(&self, task: usize, needs: Needs) -> u64 {
        if self.is_independent { 0 } else { Shared::bytes_to_share(&self.blocks.band(task), needs.largest_bundle) }
    }
}

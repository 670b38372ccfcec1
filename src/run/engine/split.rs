//! Counts blocks with the joins of the colour split.

use std::ops::Range;

use super::{Counter, Engine};
use crate::{
    base::{Cancel, Stopped},
    plan::task::{Band, Blocks},
    run::Needs,
    simd::Isa,
    split::{Context, Shared, Tuning},
};

pub struct SplitEngine<'a> {
    pub blocks: &'a dyn Blocks,
    pub isa: Isa,
    pub tuning: Tuning,
}

impl SplitEngine<'_> {
    fn context<'a>(&self, band: &'a Band<'a>, cancel: &'a Cancel) -> Context<'a> {
        Context { band, isa: self.isa, tuning: self.tuning, cancel }
    }
}

impl Engine for SplitEngine<'_> {
    fn siblings(&self, task: usize) -> Range<usize> {
        self.blocks.band(task).tasks
    }

    fn needs(&self, task: usize) -> Needs {
        let bytes = Shared::bytes(self.context(&self.blocks.band(task), &Cancel::new()));
        Needs { largest_bundle: bytes.shared, ..Needs::per_thread(bytes.per_thread) }
    }

    fn prepare(&self, task: usize, cancel: &Cancel) -> Result<Counter<'_>, Stopped> {
        let band = self.blocks.band(task);
        let shared = Shared::build(self.context(&band, cancel))?;
        Ok(Box::new(move |task, worker, coverage| {
            assert!(band.tasks.contains(&task), "task {task} is of another band");
            shared.count(self.context(&band, worker.cancel), &self.blocks.block(task), worker.scratch(), coverage)
        }))
    }
}

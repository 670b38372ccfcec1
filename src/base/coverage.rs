//! Lets an estimate time the very code that counts: it runs one random part of each loop, and reckons the others.

use crate::base::Stopped;

/// The seconds that this thread has worked, from any start.
pub(crate) type Clock = fn() -> f64;

pub(crate) fn thread_seconds() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}

pub(crate) enum Coverage {
    Whole,
    /// The counts that come of this mean nothing.
    Sample {
        rng: fastrand::Rng,
        clock: Clock,
        skipped_seconds: f64,
    },
}

impl Coverage {
    /// An unbiased estimate of the seconds that `work` would take in whole.
    pub fn sample_seconds(
        rng: fastrand::Rng,
        clock: Clock,
        work: impl FnOnce(&mut Coverage) -> Result<u128, Stopped>,
    ) -> Result<f64, Stopped> {
        let mut sample = Coverage::Sample { rng, clock, skipped_seconds: 0.0 };
        let start = sample.seconds();
        std::hint::black_box(work(&mut sample)?);
        Ok(sample.seconds() - start)
    }

    fn seconds(&self) -> f64 {
        match self {
            Coverage::Whole => 0.0,
            Coverage::Sample { clock, skipped_seconds, .. } => clock() + skipped_seconds,
        }
    }

    /// The sum of the counts of `parts`. They are parts of one count, which is below 32! < 2^118.
    pub fn sum<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        count: impl FnMut(T, &mut Coverage) -> Result<u128, Stopped>,
    ) -> Result<u128, Stopped> {
        self.sum_unequal(parts, |_| 1, count)
    }

    /// Like [`sum_unequal`](Coverage::sum_unequal), for work that gives no count.
    pub fn each_unequal<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        size: impl Fn(&T) -> usize,
        mut work: impl FnMut(T, &mut Coverage) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        self.sum_unequal(parts, size, |part, coverage| work(part, coverage).map(|()| 0)).map(drop)
    }

    /// Like [`sum`](Coverage::sum). A sample is steadier when it draws a part in proportion to its `size`,
    /// a guess at its time above 0.
    pub fn sum_unequal<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        size: impl Fn(&T) -> usize,
        mut count: impl FnMut(T, &mut Coverage) -> Result<u128, Stopped>,
    ) -> Result<u128, Stopped> {
        let Coverage::Sample { rng, .. } = self else { return parts.map(|part| count(part, self)).sum() };
        let mut all = 0;
        let mut drawn = None;
        for part in parts {
            let size = size(&part);
            all += size;
            if rng.usize(..all) < size {
                drawn = Some((part, size));
            }
        }
        let Some((part, size)) = drawn else { return Ok(0) };
        let start = self.seconds();
        let counted = count(part, self)?;
        let seconds = self.seconds() - start;
        if let Coverage::Sample { skipped_seconds, .. } = self {
            *skipped_seconds += seconds * (all - size) as f64 / size as f64;
        }
        Ok(counted)
    }
}

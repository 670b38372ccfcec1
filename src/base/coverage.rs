//! Lets an estimate time the very code that counts: it runs one random part of each loop, and reckons the others.

use crate::base::Stopped;

/// The seconds that this thread has worked, from any start.
pub(crate) type Clock = fn() -> f64;

pub(crate) fn thread_seconds() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64()
}

/// How much of each loop is run.
pub(crate) enum LoopCoverage {
    Whole,
    /// The counts that come of this mean nothing.
    Sample(Reckoning),
}

pub(crate) struct Reckoning {
    rng: fastrand::Rng,
    clock: Clock,
    /// For each axis, a position from 0 to 1 that picks a side: see [`LoopCoverage::sum_on_a_side`].
    sides: [f64; 2],
    /// What the skipped parts would have taken, less what was done aside.
    reckoned_seconds: f64,
    set_up: SetUp,
}

/// Shared data that a sample has built.
#[derive(Clone, Copy, Default)]
pub(crate) struct SetUp {
    pub seconds: f64,
    pub size: f64,
}

impl LoopCoverage {
    /// Its estimates are unbiased if `sides` are uniformly random.
    pub fn sample(rng: fastrand::Rng, clock: Clock, sides: [f64; 2]) -> LoopCoverage {
        LoopCoverage::Sample(Reckoning { rng, clock, sides, reckoned_seconds: 0.0, set_up: SetUp::default() })
    }

    /// A clock that runs as it would if nothing were skipped.
    pub fn seconds(&self) -> f64 {
        match self {
            LoopCoverage::Whole => 0.0,
            LoopCoverage::Sample(sample) => (sample.clock)() + sample.reckoned_seconds,
        }
    }

    pub fn set_up_so_far(&self) -> SetUp {
        match self {
            LoopCoverage::Whole => SetUp::default(),
            LoopCoverage::Sample(sample) => sample.set_up,
        }
    }

    /// Builds shared data of some `size`, which is timed apart.
    pub fn set_up<T>(&mut self, size: f64, build: impl FnOnce() -> T) -> T {
        let start = self.seconds();
        let built = build();
        let seconds = self.seconds() - start;
        if let LoopCoverage::Sample(sample) = self {
            sample.reckoned_seconds -= seconds;
            sample.set_up = SetUp { seconds: sample.set_up.seconds + seconds, size: sample.set_up.size + size };
        }
        built
    }

    /// In a sample only, and untimed, makes up the results of skipped parts. Later steps would be too quick on zeros.
    pub fn make_up(&mut self, work: impl FnOnce()) {
        if let LoopCoverage::Sample(sample) = self {
            let start = (sample.clock)();
            work();
            sample.reckoned_seconds -= (sample.clock)() - start;
        }
    }

    /// The sum of the counts of `parts`. They are parts of one count, which is below 32! < 2^118.
    pub fn sum<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        count: impl FnMut(T, &mut LoopCoverage) -> Result<u128, Stopped>,
    ) -> Result<u128, Stopped> {
        self.sum_unequal(parts, |_| 1, count)
    }

    /// Like [`sum`](LoopCoverage::sum). A sample is steadier when it draws a part in proportion to its `size`,
    /// a guess at its time above 0.
    pub fn sum_unequal<T>(
        &mut self,
        parts: impl Iterator<Item = T>,
        size: impl Fn(&T) -> usize,
        count: impl FnMut(T, &mut LoopCoverage) -> Result<u128, Stopped>,
    ) -> Result<u128, Stopped> {
        self.sum_on_a_side(0, parts, |_| 0, size, count)
    }

    /// Like [`sum_unequal`](LoopCoverage::sum_unequal), where each part lies on `side` 0 or 1 of an `axis`, and each side
    /// has its own set-up. A sample then keeps to one side, as far as it can without a bias.
    pub fn sum_on_a_side<T>(
        &mut self,
        axis: usize,
        parts: impl Iterator<Item = T>,
        side: impl Fn(&T) -> usize,
        size: impl Fn(&T) -> usize,
        mut count: impl FnMut(T, &mut LoopCoverage) -> Result<u128, Stopped>,
    ) -> Result<u128, Stopped> {
        let LoopCoverage::Sample(sample) = self else { return parts.map(|part| count(part, self)).sum() };
        let (mut sizes, mut drawn) = ([0, 0], [None, None]);
        for part in parts {
            let (side, size) = (side(&part), size(&part));
            sizes[side] += size;
            if sample.rng.usize(..sizes[side]) < size {
                drawn[side] = Some((part, size));
            }
        }
        let all = (sizes[0] + sizes[1]) as f64;
        let side = usize::from(sample.sides[axis] * all >= sizes[0] as f64);
        let Some((part, size)) = drawn[side].take() else { return Ok(0) };
        let start = self.seconds();
        let counted = count(part, self)?;
        let seconds = self.seconds() - start;
        if let LoopCoverage::Sample(sample) = self {
            sample.reckoned_seconds += seconds * (all / size as f64 - 1.0);
        }
        Ok(counted)
    }
}

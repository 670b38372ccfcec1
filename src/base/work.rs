//! Counts the steps that the kernels take. Unlike a time, that is the same on every machine and in every run, so it
//! tells a change of speed from noise: see `scripts/work`. Only a test build counts; in any other, this is no code.

#[derive(Clone, Copy, Debug)]
#[cfg_attr(test, derive(strum::EnumCount))]
pub(crate) enum Step {
    /// A placement of a quarter was built.
    Placement,
    /// A placement was tested against a leaf.
    LeafTest,
    /// A placement was held against a pattern, on its way down a tree.
    Filtered,
    /// The sparse join found a pair.
    Survivor,
    /// Backtracking put a queen down.
    Queen,
}

/// `steps` is called only where they are counted.
#[inline(always)]
pub(crate) fn add(step: Step, steps: impl FnOnce() -> usize) {
    #[cfg(test)]
    STEPS.with_borrow_mut(|counts| counts[step as usize] += steps() as u128);
    #[cfg(not(test))]
    let _ = (step, steps);
}

#[cfg(test)]
thread_local! {
    static STEPS: std::cell::RefCell<[u128; <Step as strum::EnumCount>::COUNT]> = Default::default();
}

/// What this thread has done so far, in the order of [`Step`].
#[cfg(test)]
pub(crate) fn so_far() -> [u128; <Step as strum::EnumCount>::COUNT] {
    STEPS.with_borrow(|counts| *counts)
}

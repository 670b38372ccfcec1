//! Recomputing the records of ledgers, by other code than counted them.

use std::collections::HashMap;

use super::merge::Ledgers;
use crate::{
    base::Error,
    plan::task::Tasks,
    run::{
        Finished, Meter, Options, Schedule,
        engine::{self, Engine, SplitEngine},
    },
    simd::Kernel,
    split::{Pick, Tuning},
};

/// Which records of some [`Ledgers`] to recompute, and how.
///
/// ```
/// use nqueens::{Audit, Board, Count, Ledgers, Options};
///
/// let folder = tempfile::tempdir()?;
/// let options = Options::new();
/// Count::new(Board::new(15)?).ledger(folder.path().join("15.ledger")).run(&options)?;
/// let audited = Audit::sample(5, 0).fast(true).run(&Ledgers::read([folder.path()], &options)?, &options)?;
/// assert!(audited.checked == 5 && audited.faults.is_empty());
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Audit {
    draw: Draw,
    fast: bool,
}

#[derive(Clone, Debug)]
enum Draw {
    Sample { size: usize, seed: u64 },
    Tasks(Vec<usize>),
}

/// What an [`Audit`] found. One that checked no record has shown nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audited {
    /// The tasks that the ledgers hold.
    pub records: usize,
    /// How many of them were drawn.
    pub sampled: usize,
    /// How many of those were recomputed. It is fewer only if the audit was cancelled.
    pub checked: usize,
    /// The share of the whole count's work that was recomputed, from 0 to 1.
    pub share: f64,
    /// Each record that differs, and each damaged line whose work has not been redone, with its file and line.
    pub faults: Vec<String>,
    /// The kernel of a fast audit, or `None` for the plain search.
    pub kernel: Option<Kernel>,
    /// Whether a fast audit gave the split other joins than a count takes.
    pub swapped_joins: bool,
}

impl Ledgers {
    /// Short for running [`Audit::sample`].
    pub fn audit(&self, sample: usize, seed: u64, options: &Options) -> Result<Audited, Error> {
        Audit::sample(sample, seed).run(self, options)
    }
}

impl Audit {
    /// Draws `size` random records, or all if there are fewer.
    pub fn sample(size: usize, seed: u64) -> Audit {
        Audit { draw: Draw::Sample { size, seed }, fast: false }
    }

    /// Takes the records of these task numbers. One that no ledger has is an error.
    pub fn tasks(tasks: impl IntoIterator<Item = usize>) -> Audit {
        Audit { draw: Draw::Tasks(tasks.into_iter().collect()), fast: false }
    }

    /// The default is a plain scalar search that shares no kernel code with the count. A fast audit uses the vector
    /// kernels: of an instruction set that no recorded run used, if there is one, and else with the joins swapped.
    pub fn fast(self, fast: bool) -> Audit {
        Audit { fast, ..self }
    }

    /// When it is cancelled, it reports on the records that it finished.
    pub fn run(&self, ledgers: &Ledgers, options: &Options) -> Result<Audited, Error> {
        let Ledgers { plan, records, files, .. } = ledgers;
        let checker = if self.fast { Checker::fast(ledgers, options)? } else { Checker::plain(plan.tasks()) };
        let tasks = with_siblings_together(self.draw.tasks(ledgers)?, &*checker.engine);
        let mut faults: Vec<String> = Vec::new();
        for file in files {
            faults.extend(file.damage.iter().filter(|damage| !damage.redone).map(|damage| damage.describe(&file.path)));
        }
        let mut checked = Vec::new();
        let mut meter = Meter::new(plan.costs(), &[], &tasks);
        let outcome = Schedule::new(&*checker.engine, &tasks, options)?.run(options, |counts| {
            for &Finished { task, count } in counts {
                if let Some(recorded) = records.count(task).filter(|&recorded| recorded != count) {
                    let places = records.places(task);
                    faults.push(format!("{places}: task {task} is recorded as {recorded}, but counts {count}"));
                }
                checked.push(task);
            }
            options.report(&meter.advance(counts));
            Ok(())
        });
        match outcome {
            Ok(_) | Err(Error::Cancelled) => Ok(Audited {
                records: ledgers.present().count(),
                sampled: tasks.len(),
                checked: checked.len(),
                share: plan.costs().share(checked.into_iter()),
                faults,
                kernel: checker.kernel,
                swapped_joins: checker.swapped_joins,
            }),
            Err(error) => Err(error),
        }
    }
}

impl Draw {
    fn tasks(&self, ledgers: &Ledgers) -> Result<Vec<usize>, Error> {
        match self {
            &Draw::Sample { size, seed } => {
                let mut tasks: Vec<usize> = ledgers.present().collect();
                fastrand::Rng::with_seed(seed).shuffle(&mut tasks);
                tasks.truncate(size);
                Ok(tasks)
            }
            Draw::Tasks(tasks) => match tasks.iter().find(|&&task| !ledgers.records.has(task)) {
                Some(task) => Err(Error::Invalid(format!(
                    "no ledger has a record of task {task}; the plan has {} tasks, numbered from 0",
                    ledgers.plan.len()
                ))),
                None => Ok(tasks.clone()),
            },
        }
    }
}

/// So that tasks share their set-up. The bands stay in the order drawn, so an audit that is cut short is still spread.
fn with_siblings_together(mut tasks: Vec<usize>, engine: &dyn Engine) -> Vec<usize> {
    let mut ranks: HashMap<usize, usize> = HashMap::new();
    tasks.sort_by_cached_key(|&task| {
        let next = ranks.len();
        (*ranks.entry(engine.siblings(task).start).or_insert(next), task)
    });
    tasks.dedup();
    tasks
}

/// The code that recomputes.
struct Checker<'a> {
    engine: Box<dyn Engine + 'a>,
    kernel: Option<Kernel>,
    swapped_joins: bool,
}

impl<'a> Checker<'a> {
    fn plain(tasks: &'a Tasks) -> Checker<'a> {
        Checker { engine: engine::plain(tasks), kernel: None, swapped_joins: false }
    }

    /// It changes the instruction set or the join but not both, since each change costs time.
    fn fast(ledgers: &'a Ledgers, options: &Options) -> Result<Checker<'a>, Error> {
        let available = Kernel::available();
        let mut used: Vec<Kernel> = ledgers.cpu_times().iter().filter_map(|runs| runs.kernel.parse().ok()).collect();
        if used.is_empty() || ledgers.files.iter().any(|file| file.has_format_1) {
            used.push(available[0]);
        }
        let isa = choose_kernel(options.kernel, &available, &used).isa()?;
        let kernel = Some(isa.kernel());
        let is_used = used.contains(&isa.kernel());
        if let (Tasks::Blocks(blocks), true) = (ledgers.plan.tasks(), is_used) {
            let engine = SplitEngine { blocks: &**blocks, isa, tuning: Tuning { pick: Pick::Swapped, ..Tuning::BEST } };
            return Ok(Checker { engine: Box::new(engine), kernel, swapped_joins: true });
        }
        // Before Ice Lake, both kernels backtrack by the same code.
        let is_alike = |kernel: &Kernel| kernel.isa().is_ok_and(|other| other.backtracks_as() == isa.backtracks_as());
        if matches!(ledgers.plan.tasks(), Tasks::Subtrees(_)) && used.iter().any(is_alike) {
            options
                .note("the same code that counted is auditing, so only faulty hardware and altered records can show");
        }
        Ok(Checker { engine: engine::fast(ledgers.plan.tasks(), isa), kernel, swapped_joins: false })
    }
}

/// The scalar kernel is many times slower, so it is taken only when it is asked for or there is no other.
fn choose_kernel(asked: Kernel, available: &[Kernel], used: &[Kernel]) -> Kernel {
    let unused = available.iter().copied().find(|kernel| *kernel != Kernel::Scalar && !used.contains(kernel));
    if asked == Kernel::Auto { unused.unwrap_or(asked) } else { asked }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{board::Grid, plan::Plan};

    #[test]
    fn a_vector_kernel_that_did_not_count_is_preferred() {
        use Kernel::{Auto, Avx2, Avx512, Scalar};
        assert_eq!(choose_kernel(Auto, &[Avx512, Avx2, Scalar], &[Avx512]), Avx2);
        assert_eq!(choose_kernel(Auto, &[Avx512, Avx2, Scalar], &[Avx2, Scalar]), Avx512);
        assert_eq!(choose_kernel(Auto, &[Avx2, Scalar], &[Avx2]), Auto);
        assert_eq!(choose_kernel(Scalar, &[Avx2, Scalar], &[Scalar]), Scalar);
    }

    #[test]
    fn each_band_is_set_up_once() {
        let plan = Plan::in_small_bands(&Grid::empty(14).rows, 4, 8);
        let engine = &*engine::fast(plan.tasks(), Kernel::Auto.isa().unwrap());
        let bands = |tasks: &[usize]| engine::bundles(engine, tasks).0.len();
        let ascending: Vec<usize> = plan.tasks_of(None).collect();
        let mut drawn = ascending.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut drawn);
        assert!(bands(&drawn) > bands(&ascending));
        assert_eq!(bands(&with_siblings_together(drawn, engine)), bands(&ascending));
    }
}

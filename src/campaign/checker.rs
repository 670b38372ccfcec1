//! The code that an audit recomputes with.

use super::ledgers::Ledgers;
use crate::{
    base::Error,
    plan::task::Tasks,
    run::{
        Options,
        engine::{self, Engine, SplitEngine},
    },
    simd::{Isa, Kernel},
    split::Tuning,
};

const SAME_CODE: &str = "the same code that counted is auditing, so only faulty hardware and altered records can show";

pub struct Checker<'a> {
    pub engine: Box<dyn Engine + 'a>,
    pub kernel: Option<Kernel>,
    pub swapped_joins: bool,
    /// Whether an independent count runs this very code.
    pub counts_independently: bool,
}

impl<'a> Checker<'a> {
    pub fn plain(tasks: &'a Tasks) -> Checker<'a> {
        let counts_independently = matches!(tasks, Tasks::Subtrees(_));
        Checker { engine: engine::plain(tasks), kernel: None, swapped_joins: false, counts_independently }
    }

    pub fn ordinary(tasks: &'a Tasks, isa: Isa) -> Checker<'a> {
        let kernel = Some(isa.kernel());
        Checker { engine: engine::fast(tasks, isa), kernel, swapped_joins: false, counts_independently: false }
    }

    pub fn independent(tasks: &'a Tasks, isa: Isa) -> Checker<'a> {
        let swapped_joins = matches!(tasks, Tasks::Blocks(_));
        let kernel = swapped_joins.then(|| isa.kernel());
        Checker { engine: engine::independent(tasks, isa), kernel, swapped_joins, counts_independently: true }
    }

    /// It changes the instruction set or the join but not both, since each change costs time.
    pub fn fast(ledgers: &'a Ledgers, options: &Options) -> Result<Checker<'a>, Error> {
        let available = Kernel::available();
        let mut used: Vec<Kernel> = ledgers.cpu_times().iter().filter_map(|runs| runs.kernel.parse().ok()).collect();
        if used.is_empty() || ledgers.files.iter().any(|file| file.has_format_1) {
            used.push(available[0]);
        }
        let isa = choose_kernel(options.kernel, &available, &used).isa()?;
        let ordinary = Checker::ordinary(ledgers.plan.tasks(), isa);
        if let (Tasks::Blocks(blocks), true) = (ledgers.plan.tasks(), used.contains(&isa.kernel())) {
            let engine = SplitEngine { blocks: &**blocks, isa, tuning: Tuning::SWAPPED, is_independent: false };
            return Ok(Checker { engine: Box::new(engine), swapped_joins: true, ..ordinary });
        }
        // Before Ice Lake, both kernels backtrack by the same code.
        let is_alike = |kernel: &Kernel| kernel.isa().is_ok_and(|other| other.backtracks_as() == isa.backtracks_as());
        if matches!(ledgers.plan.tasks(), Tasks::Subtrees(_)) && used.iter().any(is_alike) {
            options.note(SAME_CODE);
        }
        Ok(ordinary)
    }
}

/// The scalar kernel is many times slower, so it is taken only when it is asked for or there is no other.
fn choose_kernel(asked: Kernel, available: &[Kernel], used: &[Kernel]) -> Kernel {
    let unused = available.iter().copied().find(|kernel| *kernel != Kernel::Scalar && !used.contains(kernel));
    if asked == Kernel::Auto { unused.unwrap_or(asked) } else { asked }
}

#[cfg(test)]
#[test]
fn a_vector_kernel_that_did_not_count_is_preferred() {
    use Kernel::{Auto, Avx2, Avx512, Scalar};
    assert_eq!(choose_kernel(Auto, &[Avx512, Avx2, Scalar], &[Avx512]), Avx2);
    assert_eq!(choose_kernel(Auto, &[Avx512, Avx2, Scalar], &[Avx2, Scalar]), Avx512);
    assert_eq!(choose_kernel(Auto, &[Avx2, Scalar], &[Avx2]), Auto);
    assert_eq!(choose_kernel(Scalar, &[Avx2, Scalar], &[Scalar]), Scalar);
}

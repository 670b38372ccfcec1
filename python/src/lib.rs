//! The compiled half of the Python package. The Python half checks the arguments, waits for the work, and documents it.
//!
//! Nothing here calls back into Python, so a worker never needs the GIL.

mod board;
mod errors;
mod job;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::Board,
        job::Job,
        work::{Listing, available_memory, check, count, count_up_to, find, puzzles, rank, sample},
    };
}

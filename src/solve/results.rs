//! The iterator that every stream of the library returns.

use std::fmt;

use crate::base::Error;

/// Results in their order. It may be dropped at any time, which stops the workers. After a cancellation it yields
/// [`Error::Cancelled`] and ends, so a part is never taken for the whole.
pub struct Results<T>(Option<Box<dyn Iterator<Item = Result<T, Error>> + Send + Sync>>);

impl<T> Results<T> {
    /// The first error ends it.
    pub(super) fn new(results: impl Iterator<Item = Result<T, Error>> + Send + Sync + 'static) -> Results<T> {
        Results(Some(Box::new(results)))
    }
}

impl<T> Iterator for Results<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Result<T, Error>> {
        let result = self.0.as_mut()?.next();
        if !matches!(result, Some(Ok(_))) {
            self.0 = None;
        }
        result
    }
}

impl<T> fmt::Debug for Results<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").finish_non_exhaustive()
    }
}

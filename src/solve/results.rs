//! The iterator that every stream of the library returns.

use crate::base::Error;

/// Results in their order. It may be dropped at any time, which stops the workers. After a cancellation it yields
/// [`Error::Cancelled`] and ends, so a part is never taken for the whole.
#[derive(derive_more::Debug)]
pub struct Results<T>(#[debug(skip)] Option<Box<dyn Iterator<Item = Result<T, Error>> + Send + Sync>>);

impl<T> Results<T> {
    /// The first error ends it.
    pub(super) fn new(results: impl Iterator<Item = Result<T, Error>> + Send + Sync + 'static) -> Results<T> {
        Results(Some(Box::new(results)))
    }

    pub(super) fn from_fn(mut next: impl FnMut() -> Result<Option<T>, Error> + Send + Sync + 'static) -> Results<T> {
        Results::new(std::iter::from_fn(move || next().transpose()))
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

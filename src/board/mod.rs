mod grid; pub(crate) use grid::{Grid, MAX_SIZE};

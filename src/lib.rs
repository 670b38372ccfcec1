mod backtrack; mod bits; mod board; mod cancel; mod error; mod kernel; mod published; mod split;
#[cfg(test)] mod reference;
pub use cancel::Cancel;

//! Where input comes from and results go. A file named `-` is standard input or output.

mod delivery;
mod extension;
mod guard;
mod partial;
mod record;
mod sink;
mod system;

pub use delivery::Delivery;
pub use extension::{check_extension, choose_format, format_name};
pub use guard::{input_name, is_standard, open_input};
pub use record::Request;
pub use sink::{Output, print};
pub use system::{Pipe, is_output_closed};

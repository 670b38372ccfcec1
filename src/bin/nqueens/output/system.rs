//! What writing many boards asks of the operating system.

use std::{fs::File, io};

/// A pipe of the usual 64 KiB would have the writer and the reader wake each other all the time.
const WORKING_PIPE: usize = 256 << 10;
/// The most that Linux allows by default. The difference holds what the library writes at once, and the closing.
const STOPPING_PIPE: usize = 1 << 20;

/// A second handle on an output that may be a pipe.
pub struct Pipe(File);

impl Pipe {
    pub(super) fn widen(output: &File) -> Option<Pipe> {
        let pipe = Pipe(output.try_clone().ok()?);
        pipe.resize(WORKING_PIPE);
        Some(pipe)
    }

    /// Lets a write that waits for a slow reader come to its end, so that a stop leaves no half of a board.
    pub fn make_room(&self) {
        self.resize(STOPPING_PIPE);
    }

    /// Where it fails, as on what is no pipe, only the benefit is lost.
    #[cfg(target_os = "linux")]
    fn resize(&self, bytes: usize) {
        let _ = rustix::pipe::fcntl_setpipe_size(&self.0, bytes);
    }

    #[cfg(not(target_os = "linux"))]
    fn resize(&self, _: usize) {
        let _ = &self.0;
    }
}

/// Standard output without its buffer, which would search all boards for line ends.
pub fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

/// Whether what is written after a seek is sure to land there. In append mode it does not.
#[cfg(unix)]
pub fn can_write_over(file: &File) -> bool {
    use rustix::fs::{OFlags, fcntl_getfl};
    fcntl_getfl(file).is_ok_and(|flags| !flags.contains(OFlags::APPEND))
}

#[cfg(not(unix))]
pub fn can_write_over(_: &File) -> bool {
    false
}

//! What writing many boards asks of the operating system.

use std::{fs::File, io};

pub use platform::{can_write_over, is_output_closed};

/// A pipe of the usual 64 KiB would have the writer and the reader wake each other all the time.
const WORKING_PIPE: usize = 256 << 10;
/// The most that Linux allows by default. The difference holds what the library writes at once, and the closing.
const STOPPING_PIPE: usize = 1 << 20;

/// A second handle on an output that may be a pipe or a socket. A stop must not find a write to it half done.
pub struct Pipe {
    file: File,
    is_socket: bool,
}

impl Pipe {
    pub fn widen(output: &File) -> Option<Pipe> {
        let pipe = Pipe { file: output.try_clone().ok()?, is_socket: platform::widen_socket(output, STOPPING_PIPE) };
        pipe.resize(WORKING_PIPE);
        Some(pipe)
    }

    /// Lets a write that waits for a slow reader of a pipe come to its end.
    pub fn make_room(&self) {
        self.resize(STOPPING_PIPE);
    }

    /// Nothing wakes a write that waits on a socket, so none must begin until this is false. Linux then has a third of
    /// the socket's buffer free, which holds what the library writes at once. It waits a moment before it says yes.
    pub fn is_full_socket(&self) -> bool {
        self.is_socket && !platform::becomes_writable(&self.file)
    }

    /// Where it fails, as on what is no pipe, only the benefit is lost.
    #[cfg(target_os = "linux")]
    fn resize(&self, bytes: usize) {
        let _ = rustix::pipe::fcntl_setpipe_size(&self.file, bytes);
    }

    #[cfg(not(target_os = "linux"))]
    fn resize(&self, _: usize) {}
}

/// Standard output without its buffer, which would search all boards for line ends.
pub fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}

#[cfg(unix)]
mod platform {
    use std::{fs::File, io};

    use rustix::{
        event::{PollFd, PollFlags, Timespec, poll},
        fs::{OFlags, fcntl_getfl},
    };

    /// Says whether it is one. By default Linux grants 416 KiB.
    pub fn widen_socket(file: &File, bytes: usize) -> bool {
        rustix::net::sockopt::set_socket_send_buffer_size(file, bytes).is_ok()
    }

    pub fn becomes_writable(file: &File) -> bool {
        poll(&mut [PollFd::new(file, PollFlags::OUT)], Some(&Timespec { tv_sec: 0, tv_nsec: 20_000_000 })) == Ok(1)
    }

    pub fn is_output_closed() -> bool {
        let stdout = io::stdout();
        let mut polled = [PollFd::new(&stdout, PollFlags::empty())];
        let closed = PollFlags::ERR | PollFlags::HUP;
        poll(&mut polled, Some(&Timespec::default())).is_ok() && polled[0].revents().intersects(closed)
    }

    /// Whether what is written after a seek is sure to land there. In append mode it does not.
    pub fn can_write_over(file: &File) -> bool {
        fcntl_getfl(file).is_ok_and(|flags| !flags.contains(OFlags::APPEND))
    }
}

#[cfg(not(unix))]
mod platform {
    use std::fs::File;

    pub fn widen_socket(_: &File, _: usize) -> bool {
        false
    }

    pub fn becomes_writable(_: &File) -> bool {
        true
    }

    pub fn is_output_closed() -> bool {
        false
    }

    pub fn can_write_over(_: &File) -> bool {
        false
    }
}

//! Catches the signals that would end the program, and tells Ctrl-C from a `kill`.

pub use system::{catch, caught, die_if_interrupted_at_terminal};

#[cfg(unix)]
mod system {
    use std::{
        ffi::c_int,
        sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool},
    };

    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, TERM_SIGNALS},
        iterator::{SignalsInfo, exfiltrator::WithOrigin},
        low_level::{emulate_default_handler, siginfo::Cause},
    };

    static CATCHER: Mutex<Catcher> = Mutex::new(Catcher { signals: None, first: None, is_ctrl_c: false });

    struct Catcher {
        signals: Option<SignalsInfo<WithOrigin>>,
        first: Option<u8>,
        is_ctrl_c: bool,
    }

    /// With the signals that have come since the last call.
    fn catcher() -> MutexGuard<'static, Catcher> {
        let mut catcher = CATCHER.lock().unwrap_or_else(PoisonError::into_inner);
        for origin in catcher.signals.as_mut().map(SignalsInfo::pending).into_iter().flatten() {
            catcher.first = catcher.first.or(origin.signal.try_into().ok());
            // The kernel sends what is typed at a terminal.
            catcher.is_ctrl_c |= origin.signal == SIGINT && origin.cause == Cause::Kernel;
        }
        catcher
    }

    pub fn catch() {
        // The others are for a lost terminal, and the warnings of batch systems.
        let signals = TERM_SIGNALS.iter().copied().chain([SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2]);
        // What the parent ignores stays ignored: a hangup under `nohup`, or Ctrl-C in a script's background job.
        catcher().signals = SignalsInfo::new(signals.filter(|&signal| !is_ignored(signal))).ok();
        // A file that outgrows its limit should be an error, not a silent death.
        let _ = signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)));
    }

    #[allow(unsafe_code)]
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`. Given no new action, the call only writes the present one into ours.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    pub fn caught() -> Option<u8> {
        catcher().first
    }

    /// A shell takes an exit, of any status, to mean that Ctrl-C was meant for the program alone, and carries on with
    /// its loop. It stops only if the program dies by the signal.
    pub fn die_if_interrupted_at_terminal() {
        if catcher().is_ctrl_c {
            let _ = emulate_default_handler(SIGINT);
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering},
    };

    static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

    pub fn catch() {
        for &signal in signal_hook::consts::TERM_SIGNALS {
            let _ = signal_hook::flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize);
        }
    }

    pub fn caught() -> Option<u8> {
        CAUGHT.load(Ordering::Relaxed).try_into().ok().filter(|&signal| signal != 0)
    }

    pub fn die_if_interrupted_at_terminal() {}
}

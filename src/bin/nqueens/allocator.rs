//! mimalloc, with running out of memory an error like any other rather than an abort.
//!
//! Runs are fitted into memory beforehand, but a tight `ulimit -v` can strike sooner, even while they are planned.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout},
    io::{Write, stderr},
};

use mimalloc::MiMalloc;

use crate::status::Status;

pub struct Allocator;

#[inline]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { exit_out_of_memory() } else { memory }
}

/// Nothing here allocates. To a ledger this end is no worse than a kill.
#[cold]
fn exit_out_of_memory() -> ! {
    // The lock is kept, so that other threads do not say it again.
    let mut stderr = stderr().lock();
    let _ = stderr.write_all(b"error: out of memory\nraise the limit (ulimit -v, ulimit -d), or use fewer threads\n");
    signal_hook::low_level::exit(Status::Error.code().into())
}

// SAFETY: each call goes to mimalloc unchanged, and returns its result or never returns. Nothing unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the same contract.
        or_exit(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: our caller keeps the same contract.
        or_exit(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: our caller keeps the same contract, and all our memory is mimalloc's.
        or_exit(unsafe { MiMalloc.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: our caller keeps the same contract, and all our memory is mimalloc's.
        unsafe { MiMalloc.dealloc(memory, layout) }
    }
}

//! Fits a run into the memory of the machine, its container and its resource limits.

use std::{fs, path::Path};

use super::Options;
use crate::base::Error;

/// What the shared data of all bundles in use may take, unless a single bundle needs more.
const MOST_SHARED: u64 = 1792 << 20;
/// Each thread adds this much, since more threads must have more bundles in hand.
const SHARED_FOR_A_THREAD: u64 = 32 << 20;
/// With the huge pages that the allocator has begun to fill.
const PROGRAM: u64 = 24 << 20;
/// The allocator returns a bundle's memory to the system only after a delay, in which the next is begun.
const MOST_FREED: u64 = 64 << 20;

/// A thread that gets no task touches only the top of its stack.
const IDLE_THREAD: u64 = 64 << 10;
/// An unoptimised build of the kernels has very large frames.
pub const STACK: u64 = if cfg!(debug_assertions) { 16 << 20 } else { 2 << 20 };
/// The address space that glibc's allocator reserves for a new thread (`HEAP_MAX_SIZE`), whichever allocator is ours.
const ARENA: u64 = 64 << 20;

/// Upper estimates, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub largest_bundle: u64,
    pub all_bundles: u64,
    pub per_thread: u64,
    /// No more threads than this can have work.
    pub tasks: usize,
}

impl Needs {
    pub const SMALL: Needs = Needs::per_thread(1 << 20);

    /// For work that shares nothing, and has enough for any number of threads.
    pub const fn per_thread(bytes: u64) -> Needs {
        Needs { largest_bundle: 0, all_bundles: u64::MAX, per_thread: bytes, tasks: usize::MAX }
    }

    /// The budget for shared data. Each thread may be in a bundle of its own, while the next is built.
    pub fn shared(self, threads: usize) -> u64 {
        let bundles = if threads == 1 { 1 } else { threads as u64 + 1 };
        let most = self.all_bundles.min(MOST_SHARED + SHARED_FOR_A_THREAD * threads as u64);
        (self.largest_bundle * bundles).min(most).max(self.largest_bundle)
    }

    pub fn total(self, threads: usize) -> u64 {
        let freed = (self.largest_bundle / 2).min(MOST_FREED);
        let working = threads.min(self.tasks) as u64;
        PROGRAM + freed + self.shared(threads) + self.per_thread * working + IDLE_THREAD * (threads as u64 - working)
    }
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes.div_ceil(1 << 20))
}

/// The threads to use. A number that the caller chose is kept or refused; the default shrinks to fit.
pub fn fit_threads(options: &Options, needs: Needs) -> Result<usize, Error> {
    fit_into(&rooms(), options, needs)
}

/// Memory that is left, and what bounds it.
#[derive(Clone, Copy)]
struct Room {
    bytes: u64,
    within: &'static str,
    /// What a thread takes of this room without filling it.
    reserved: u64,
}

impl Room {
    /// The most threads that fit, up to `wanted`, if each after the first also takes `extra`.
    fn threads(self, wanted: usize, needs: Needs, extra: u64) -> usize {
        (1..=wanted)
            .rev()
            .find(|&threads| needs.total(threads) + extra * (threads as u64 - 1) <= self.bytes)
            .unwrap_or(0)
    }
}

fn fit_into(rooms: &[Room], options: &Options, needs: Needs) -> Result<usize, Error> {
    let wanted = options.wanted_threads()?;
    let is_chosen = options.threads.is_some();
    // Threads often get by with less than they would reserve, so that is no ground to refuse a chosen number.
    let fitting = |room: &Room| room.threads(wanted, needs, if is_chosen { 0 } else { room.reserved });
    let Some(room) = rooms.iter().min_by_key(|room| (fitting(room), room.bytes)) else { return Ok(wanted) };
    let available = format!("{} is available {}", mebibytes(room.bytes), room.within);
    match fitting(room) {
        threads if threads == wanted => Ok(threads),
        threads if threads > 0 && !is_chosen => {
            options.note(&format!("using {threads} of {wanted} threads, to fit in memory: {available}"));
            Ok(threads)
        }
        threads => {
            let fewest = if is_chosen { wanted } else { 1 };
            let advice = if threads == 0 { String::new() } else { format!("; use fewer threads, at most {threads}") };
            let needed = mebibytes(needs.total(fewest));
            Err(Error::OutOfMemory(format!(
                "this needs {needed} of memory on {fewest} thread(s), and only {available}{advice}"
            )))
        }
    }
}

/// The tightest limit that Linux reports. Other systems report none.
pub fn available_memory() -> Option<u64> {
    rooms().iter().map(|room| room.bytes).min()
}

fn rooms() -> Vec<Room> {
    let free = number_in("/proc/meminfo", "MemAvailable:").map(|kibibytes| kibibytes << 10);
    // These count address space, of which the allocators reserve much more than they fill.
    let usable = |limit: u64| limit.saturating_sub(192 << 20).max(limit / 4);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let rooms = [
        (free, "on this machine", 0),
        (room_in_groups(Path::new("/sys/fs/cgroup"), &groups), "in the control group", 0),
        (number_in("/proc/self/limits", "Max address space").map(usable), "under ulimit -v", STACK + ARENA),
        (number_in("/proc/self/limits", "Max data size").map(usable), "under ulimit -d", STACK),
    ];
    rooms.into_iter().filter_map(|(bytes, within, reserved)| Some(Room { bytes: bytes?, within, reserved })).collect()
}

/// The number after `label`, at the start of a line.
fn number_in(file: impl AsRef<Path>, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The files of one version of the control groups' memory controller.
struct Controller {
    folder: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The lines of `memory.stat` for caches, which count as usage but give way to us.
    caches: &'static [&'static str],
}

const VERSION_1: Controller = Controller {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    caches: &["total_active_file ", "total_inactive_file "],
};

/// Above `memory.high` nothing is killed, but all is throttled to a crawl.
const VERSION_2: Controller = Controller {
    folder: "",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    caches: &["active_file ", "inactive_file ", "slab_reclaimable "],
};

impl Controller {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let limit = self.limits.iter().filter_map(|name| number_in(group.join(name), "")).min()?;
        let usage = number_in(group.join(self.usage), "").unwrap_or(0);
        let caches = self.caches.iter().filter_map(|label| number_in(group.join("memory.stat"), label));
        Some(limit.saturating_sub(caches.fold(usage, u64::saturating_sub)))
    }
}

/// The least room in this process's control groups and their ancestors.
fn room_in_groups(root: &Path, groups: &str) -> Option<u64> {
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let controller = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let ancestors = Path::new(group).ancestors();
        ancestors.filter_map(|group| controller.room_in(&root.join(controller.folder).join(group))).min()
    });
    rooms.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_shrinks_and_a_chosen_number_is_refused() {
        let needs = Needs { largest_bundle: 100 << 20, ..Needs::per_thread(50 << 20) };
        let fit = |mebibytes: u64, options| {
            fit_into(&[Room { bytes: mebibytes << 20, within: "here", reserved: 0 }], &options, needs)
        };
        assert_eq!(fit(228, Options::new()).unwrap(), 1);
        let refusal = fit(228, Options::new().threads(2)).unwrap_err().to_string();
        assert!(
            refusal.contains("needs 474 MiB") && refusal.contains("here; use fewer threads, at most 1"),
            "{refusal}"
        );
        assert!(fit(223, Options::new()).unwrap_err().to_string().contains("needs 224 MiB"));
    }

    #[test]
    fn a_group_has_room_for_its_least_limit_less_what_it_cannot_give_back() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("job/memory.max", "500\n"),
            ("job/step/memory.max", "max\n"),
            ("busy/memory.max", "900\n"),
            ("busy/memory.high", "800\n"),
            ("busy/memory.current", "700\n"),
            ("busy/memory.stat", "anon 400\nfile 300\nshmem 50\ninactive_file 200\nactive_file 50\n"),
            ("memory/memory.limit_in_bytes", "70"),
            ("memory/memory.usage_in_bytes", "30"),
            ("memory/memory.stat", "inactive_file 1\ntotal_inactive_file 10\n"),
        ] {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        assert_eq!(room_in_groups(root.path(), "0::/job/step\n"), Some(500));
        assert_eq!(room_in_groups(root.path(), "0::/busy\n"), Some(350));
        assert_eq!(room_in_groups(root.path(), "5:cpu:/job\n4:memory:/docker/a\n"), Some(50));
        assert_eq!(room_in_groups(root.path(), "0::/\n"), None);
    }
}

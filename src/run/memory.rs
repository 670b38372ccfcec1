//! Fits a run into the memory of the machine, its container and its resource limits.

use std::{fs, path::Path};

use crate::{error::Error, options::Options};

/// What the shared data of all bundles in use may take, unless a single bundle needs more.
const MOST_SHARED: u64 = 1792 << 20;
const PROGRAM: u64 = 16 << 20;

/// Upper estimates, in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub largest_bundle: u64,
    pub per_thread: u64,
}

impl Needs {
    pub const SMALL: Needs = Needs { largest_bundle: 0, per_thread: 1 << 20 };

    /// The budget for shared data. Each thread may be in a bundle of its own, while the next is built.
    pub fn shared(self, threads: usize) -> u64 {
        let bundles = if threads == 1 { 1 } else { threads as u64 + 1 };
        (self.largest_bundle * bundles).min(MOST_SHARED).max(self.largest_bundle)
    }

    pub fn total(self, threads: usize) -> u64 {
        PROGRAM + self.shared(threads) + self.per_thread * threads as u64
    }
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{} MiB", bytes.div_ceil(1 << 20))
}

/// The threads to use. A number that the caller chose is kept or refused; the default shrinks to fit.
pub fn fit_threads(options: &Options, needs: Needs) -> Result<usize, Error> {
    fit_into(available_memory().unwrap_or(u64::MAX), options, needs)
}

fn fit_into(available: u64, options: &Options, needs: Needs) -> Result<usize, Error> {
    let wanted = options.wanted_threads()?;
    let fewest = if options.threads.is_some() { wanted } else { 1 };
    let Some(threads) = (fewest..=wanted).rev().find(|&threads| needs.total(threads) <= available) else {
        let advice = if needs.total(1) <= available { "; use fewer threads" } else { "" };
        let (needed, available) = (mebibytes(needs.total(fewest)), mebibytes(available));
        return Err(Error::Unsupported(format!(
            "this needs {needed} of memory on {fewest} thread(s), and only {available} is available{advice}"
        )));
    };
    if threads < wanted {
        options.note(&format!("using {threads} of {wanted} threads, to fit in {} of memory", mebibytes(available)));
    }
    Ok(threads)
}

/// The tightest limit that Linux reports. Other systems report none.
pub fn available_memory() -> Option<u64> {
    let number_after = |file: &str, label: &str| -> Option<u64> {
        let text = fs::read_to_string(file).ok()?;
        text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
    };
    let free = number_after("/proc/meminfo", "MemAvailable:").map(|kibibytes| kibibytes << 10);
    // These count address space, of which the allocators reserve much more than they fill.
    let usable = |limit: u64| limit.saturating_sub(192 << 20).max(limit / 4);
    let limits =
        ["Max address space", "Max data size"].map(|label| number_after("/proc/self/limits", label).map(usable));
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    limits.into_iter().chain([free, container_limit(Path::new("/sys/fs/cgroup"), &groups)]).flatten().min()
}

/// The least limit of this process's control groups and their ancestors, of version 1 or 2.
fn container_limit(root: &Path, groups: &str) -> Option<u64> {
    let files = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, name) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        Some(Path::new(group).ancestors().map(move |group| root.join(group).join(name)))
    });
    files.flatten().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_shrinks_and_a_chosen_number_is_refused() {
        let needs = Needs { largest_bundle: 100 << 20, per_thread: 50 << 20 };
        assert_eq!(fit_into(170 << 20, &Options::new(), needs).unwrap(), 1);
        let refusal = fit_into(170 << 20, &Options::new().threads(2), needs).unwrap_err().to_string();
        assert!(refusal.contains("needs 416 MiB") && refusal.contains("fewer threads"), "{refusal}");
        assert!(fit_into(160 << 20, &Options::new(), needs).unwrap_err().to_string().contains("needs 166 MiB"));
    }

    #[test]
    fn a_limit_on_an_ancestor_group_holds() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in
            [("job/memory.max", "500\n"), ("job/step/memory.max", "max\n"), ("memory/memory.limit_in_bytes", "7")]
        {
            let file = root.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, limit).unwrap();
        }
        assert_eq!(container_limit(root.path(), "0::/job/step\n"), Some(500));
        assert_eq!(container_limit(root.path(), "5:cpu:/job\n4:memory:/docker/a\n"), Some(7));
        assert_eq!(container_limit(root.path(), "0::/\n"), None);
    }
}

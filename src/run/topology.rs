//! Which processors share a physical core, and a cache.

use std::{collections::HashSet, fs, path::Path, sync::OnceLock};

use core_affinity::CoreId;

use crate::{base::Error, run::processors};

/// The processors allowed: one of every physical core first, and then their siblings.
pub fn cores_before_siblings() -> Result<Vec<CoreId>, Error> {
    let allowed = allowed().ok_or_else(|| Error::Unsupported("this system cannot pin threads to processors".into()))?;
    Ok(by_core(allowed, core_of))
}

/// The physical cores that affinity and container quota allow. Only Linux tells.
pub fn physical_cores() -> Option<usize> {
    let cores: HashSet<String> = allowed()?.into_iter().map(core_of).collect::<Option<_>>()?;
    Some(cores.len().min(processors()))
}

/// The bytes of the last level of cache that one of so many workers can count on. Only Linux tells.
///
/// Other work may have the other cores, so a worker gets no more than a core's share.
pub fn cache_for_a_worker(threads: usize) -> Option<usize> {
    static FOUND: OnceLock<Option<(Cache, usize)>> = OnceLock::new();
    let find = || {
        let processor = format!("/sys/devices/system/cpu/cpu{}", allowed()?[0].id);
        Cache::of(Path::new(&processor)).zip(physical_cores())
    };
    FOUND.get_or_init(find).map(|(cache, cores)| if threads > cores { cache.for_a_processor } else { cache.for_a_core })
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cache {
    for_a_processor: usize,
    for_a_core: usize,
}

impl Cache {
    /// From a processor's folder in sysfs. It has a folder for each cache, and the last level comes last.
    fn of(processor: &Path) -> Option<Cache> {
        let read = |file: &Path| fs::read_to_string(file).ok();
        let members = |file: &Path| -> Option<usize> {
            Some(read(file)?.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum::<u32>() as usize)
        };
        let folders = (0..).map(|index| processor.join(format!("cache/index{index}")));
        let last = folders.take_while(|folder| folder.exists()).last()?;
        let kibibytes: usize = read(&last.join("size"))?.trim().strip_suffix('K')?.parse().ok()?;
        let for_a_processor = (kibibytes << 10).checked_div(members(&last.join("shared_cpu_map"))?)?;
        let siblings = members(&processor.join("topology/thread_siblings"))?;
        Some(Cache { for_a_processor, for_a_core: for_a_processor * siblings })
    }
}

fn allowed() -> Option<Vec<CoreId>> {
    core_affinity::get_core_ids().filter(|allowed| !allowed.is_empty())
}

/// The same text for all processors of a core.
fn core_of(processor: CoreId) -> Option<String> {
    fs::read_to_string(format!("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", processor.id)).ok()
}

fn by_core(mut processors: Vec<CoreId>, core_of: impl Fn(CoreId) -> Option<String>) -> Vec<CoreId> {
    let cores: Vec<(CoreId, Option<String>)> =
        processors.iter().map(|&processor| (processor, core_of(processor))).collect();
    processors.sort_by_cached_key(|&processor| {
        let core = core_of(processor);
        cores.iter().filter(|(other, its_core)| other.id < processor.id && core.is_some() && *its_core == core).count()
    });
    processors
}

#[cfg(test)]
#[test]
fn siblings_come_last() {
    let order = by_core((0..6).map(|id| CoreId { id }).collect(), |processor| Some((processor.id / 2).to_string()));
    assert_eq!(order.iter().map(|processor| processor.id).collect::<Vec<_>>(), [0, 2, 4, 1, 3, 5]);
}

#[cfg(test)]
#[test]
fn a_cache_is_shared_out_among_its_processors() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Cache::of(folder.path()), None);
    for (file, text) in [
        ("cache/index0/size", "32K\n"),
        ("cache/index1/size", "24576K\n"),
        ("cache/index1/shared_cpu_map", "000000ff,00000000,000000ff\n"),
        ("topology/thread_siblings", "00000001,00000000,00000001\n"),
    ] {
        let file = folder.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    assert_eq!(Cache::of(folder.path()), Some(Cache { for_a_processor: 1536 << 10, for_a_core: 3 << 20 }));
}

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

/// The bytes of cache that one of so many workers can count on, and those of its core's second level. Only Linux tells.
///
/// Other work may have the other cores, so a worker gets no more than a core's share.
pub fn cache_for_a_worker(threads: usize) -> Option<(usize, usize)> {
    static FOUND: OnceLock<Option<(Cache, usize)>> = OnceLock::new();
    let find = || {
        let processor = format!("/sys/devices/system/cpu/cpu{}", allowed()?[0].id);
        Cache::of(Path::new(&processor)).zip(physical_cores())
    };
    let (Cache { second, third, processors }, cores) = (*FOUND.get_or_init(find))?;
    Some(((second + third) / if threads > cores { processors } else { 1 }, second))
}

/// A virtual machine reports the third level of the whole socket as its own. Hardly any real core has more than this.
const MOST_THIRD_LEVEL: usize = 4 << 20;

/// A core's bytes of the caches past the first level. What one of those holds, the next seldom holds too.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Cache {
    second: usize,
    third: usize,
    /// Of the core.
    processors: usize,
}

impl Cache {
    /// From a processor's folder in sysfs, which has a folder for each cache.
    fn of(processor: &Path) -> Option<Cache> {
        let read = |file: &Path| fs::read_to_string(file).ok();
        let number = |file: &Path| read(file)?.trim_end_matches(['K', '\n']).parse::<usize>().ok();
        let members = |file: &Path| -> Option<usize> {
            Some(read(file)?.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum::<u32>() as usize)
        };
        let processors = members(&processor.join("topology/thread_siblings"))?.max(1);
        let (mut second, mut third) = (0, 0);
        let folders = (0..).map(|index| processor.join(format!("cache/index{index}")));
        for folder in folders.take_while(|folder| folder.exists()) {
            let share = (number(&folder.join("size"))? << 10).checked_div(members(&folder.join("shared_cpu_map"))?)?;
            match number(&folder.join("level"))? {
                1 => {}
                2 => second += share * processors,
                _ => third += MOST_THIRD_LEVEL.min(share * processors),
            }
        }
        (second + third > 0).then_some(Cache { second, third, processors })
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
fn a_core_has_its_second_level_and_a_share_of_the_third() {
    for (machine, siblings, second, (third, sharers), kibibytes, processors) in [
        ("EPYC", "00000001,00000001", "512K", ("32768K", "000000ff,000000ff"), [512, 4096], 2),
        ("Graviton", "00000000,00000001", "1024K", ("32768K", "ffffffff,ffffffff"), [1024, 512], 1),
        ("virtual", "3", "2048K", ("107520K", "f"), [2048, 4096], 2),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
            fs::write(folder.path().join(file), format!("{text}\n")).unwrap();
        };
        write("topology/thread_siblings", siblings);
        assert_eq!(Cache::of(folder.path()), None);
        for (index, cache) in
            [["1", "32K", siblings], ["2", second, siblings], ["3", third, sharers]].iter().enumerate()
        {
            for (file, text) in ["level", "size", "shared_cpu_map"].iter().zip(cache) {
                write(&format!("cache/index{index}/{file}"), text);
            }
        }
        let [second, third] = kibibytes.map(|kibibytes| kibibytes << 10);
        assert_eq!(Cache::of(folder.path()), Some(Cache { second, third, processors }), "{machine}");
    }
}

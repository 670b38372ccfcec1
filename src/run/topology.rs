//! Which processors share a physical core.

use std::{collections::HashSet, fs};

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

//! What this program knows of itself and of the machine that it runs on. Each text is one word of a ledger.

use std::{fs, io::ErrorKind, path::Path};

/// Longer words are cut, so that a run's line stays short enough to be read.
const LONGEST_WORD: usize = 100;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// `build.rs` finds it, where it can.
pub fn commit() -> Option<String> {
    Some(word(env!("NQUEENS_COMMIT"))).filter(|commit| !commit.is_empty())
}

pub fn host() -> String {
    word(&gethostname::gethostname().to_string_lossy())
}

/// Only Linux tells. ARM processors have numbers for their maker and design, and mostly no name.
pub fn processor() -> Option<String> {
    let text = fs::read_to_string("/proc/cpuinfo").ok()?;
    let field = |name: &str| {
        let mut fields = text.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let numbers = || Some(format!("ARM {} {}", field("CPU implementer")?, field("CPU part")?));
    let name = field("model name").map(String::from).or_else(numbers)?;
    Some(word(&name.replace("(R)", "").replace("(TM)", "").split_whitespace().collect::<Vec<&str>>().join(" ")))
}

/// Names the processes that `/proc` shows here: those of one boot of one machine, in one PID namespace. A host's name
/// does not, since a container may share it.
pub fn process_table() -> Option<String> {
    // A namespace that has not mounted its own `/proc` sees that of its parent.
    if fs::read_link("/proc/self").ok()? != Path::new(&std::process::id().to_string()) {
        return None;
    }
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let namespace = fs::read_link("/proc/self/ns/pid").ok()?;
    let number: String = namespace.to_str()?.chars().filter(char::is_ascii_digit).collect();
    Some(word(&format!("{}.{number}", boot.trim())))
}

/// Whether a process of this [`process_table`] is known to be dead or stopped.
pub fn is_halted(process: u32) -> bool {
    match fs::read_to_string(format!("/proc/{process}/stat")) {
        // The state follows the program's name, which is in brackets and may hold any.
        Ok(stat) => stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with(['Z', 'X', 'T'])),
        // Where `hidepid` hides the processes of other users, it hides the first one too.
        Err(error) => error.kind() == ErrorKind::NotFound && Path::new("/proc/1/stat").exists(),
    }
}

fn word(text: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() || ".-".contains(letter) { letter } else { '_' };
    text.chars().map(plain).take(LONGEST_WORD).collect()
}

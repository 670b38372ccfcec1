//! Runs command lines in a scratch folder, with the program on the path.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    time::Duration,
};

pub struct Shell(tempfile::TempDir);

pub struct Ran {
    line: String,
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Shell {
        Shell(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn spawn(&self, line: &str) -> Child {
        let folder = Path::new(env!("CARGO_BIN_EXE_nqueens")).parent().unwrap();
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", line]).current_dir(self.0.path()).env_remove("RAYON_NUM_THREADS");
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::new(line, self.spawn(line).wait_with_output().unwrap())
    }

    /// Starts the program, waits until it is `ready`, and signals it.
    pub fn signal(&self, arguments: &str, signal: &str, ready: impl Fn() -> bool) -> Ran {
        // The tests may themselves run under nohup, and an ignored signal is inherited.
        let mut child = self.spawn(&format!("exec env --default-signal nqueens {arguments}"));
        while !ready() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.run(&format!("kill -{signal} {}", child.id()));
        Ran::new(arguments, child.wait_with_output().unwrap())
    }
}

pub fn run(line: &str) -> Ran {
    Shell::new().run(line)
}

impl Ran {
    fn new(line: &str, output: Output) -> Ran {
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { line: line.into(), status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, status, "{}\n{}", self.line, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, expected: &str) -> Ran {
        assert_eq!((self.status, self.out.as_str()), (0, expected), "{}\n{}", self.line, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Ran {
        assert!(self.err.contains(part), "{}: no {part:?} in {:?}", self.line, self.err);
        self
    }

    /// With nothing on standard output.
    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) -> Ran {
        assert_eq!(self.out, "", "{}", self.line);
        self.exits(status).says(cause)
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

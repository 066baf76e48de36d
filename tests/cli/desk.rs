//! An empty folder in which to run the command.

use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;

pub const SPARRER: &str = env!("CARGO_BIN_EXE_sparrer");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Flags that make a search take a moment.
pub const SMALL: &str = "--set search.population=40 --set search.generations=4 --set sheep.count=10 --set validation.starts=6 --set test.starts=8";

/// A folder, and the program that runs in it.
pub struct Desk(tempfile::TempDir, PathBuf);

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap(), SPARRER.into())
    }

    pub fn of_example(name: &str) -> Desk {
        let program = PathBuf::from(SPARRER)
            .with_file_name("examples")
            .join(name)
            .with_extension(std::env::consts::EXE_EXTENSION);
        assert!(
            program.exists(),
            "a whole `cargo test` builds it; before a part, run `cargo build --examples`"
        );
        Desk(tempfile::tempdir().unwrap(), program)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Each file's name and content.
    pub fn snapshot(&self, folder: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        let files = entries.flat_map(|entry| {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_file() {
                return vec![(name, std::fs::read(entry.path()).unwrap())];
            }
            self.snapshot(&format!("{folder}/{name}"))
                .into_iter()
                .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes))
                .collect()
        });
        files.collect()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.1);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn ok(&self, line: &str) -> Value {
        json_of(self.command(line), 0)
    }

    /// The first error of a command that must fail.
    pub fn error(&self, line: &str) -> Value {
        json_of(self.command(line), 1)["errors"][0].clone()
    }
}

pub fn json_of(mut command: Command, code: i32) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    let json: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&json["format"], &json["ok"]), (&1.into(), &(code == 0).into()));
    json
}

#[track_caller]
pub fn assert_says(error: &Value, words: &str) {
    assert!(format!("{} {}", error["message"], error["help"]).contains(words), "no {words:?} in {error}");
}

pub fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|value| value.as_f64().unwrap()).collect()
}

/// All of a result's warnings, a line each.
pub fn warnings(result: &Value) -> String {
    result["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| format!("{}\n", warning.as_str().unwrap()))
        .collect()
}

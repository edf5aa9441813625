//! The command, as its users run it.

mod check;
mod chinese;
mod completions;
mod errors;
mod escaping;
mod folds;
mod lab;
mod methods;
mod models;
mod outputs;
mod released;
mod report;
mod seeds;
mod shapes;
mod stopping;
mod sweep;
mod train;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// An empty folder to run the command in.
struct Desk(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(self, name: &str, content: &str) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rosenblatt"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.env_remove("LANGUAGE").env("LC_ALL", "C").stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    /// The output of a command that reaches an answer.
    fn text(&self, words: &str) -> String {
        let ran = self.run(words);
        assert!(ran.status < 2, "{words}: {}", ran.err);
        ran.out
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --format json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, words: &str, parts: &[&str]) {
        let ran = self.run(words);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{words}");
        assert_has(&ran.err, parts);
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(
            text.contains(part),
            "no {part:?} in:\n{}",
            text.chars().take(3000).collect::<String>()
        );
    }
}

/// Three clusters in the plane, ten rows each, sorted by class.
fn clusters() -> String {
    let row = |at: usize| {
        let (name, x, y) = [("ant", 0, 0), ("bee", 10, 0), ("cow", 0, 10)][at / 10];
        format!("{},{},{name}\n", x + at * 7 % 3, y + at * 3 % 4)
    };
    format!("length,width,animal\n{}", (0..30).map(row).collect::<String>())
}

//! A scratch folder to run `gk` in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const GK: &str = env!("CARGO_BIN_EXE_gk");

pub const FILL: &str = "\
// run: out=zeros:4 value=7
#[group_size(4)]
kernel fill(out: &mut [u32], value: u32) {
    out[global_id.x] = value + local_id.x;
}
";

/// A path from the root of the project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The name and text of each file with this extension in one of the project's folders, in order.
pub fn project_files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let paths = fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let read =
        |path: PathBuf| (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read_to_string(path).unwrap());
    let mut files: Vec<_> = paths.filter(|path| path.extension() == Some(extension.as_ref())).map(read).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Output {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// Holds `fill.gk`.
    pub fn new() -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        sandbox.write("fill.gk", FILL);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Spaces separate the arguments.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, program: &str, arguments: &str) -> Output {
        self.command(program, arguments).output().unwrap().into()
    }

    pub fn gk(&self, arguments: &str) -> Output {
        self.run(GK, arguments)
    }

    pub fn gk_with_input(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(GK, arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Output { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Output {
    /// Expects success with nothing on standard error, and gives standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert!(self.status == Some(0) && self.stderr.is_empty(), "{:?}\n{}", self.status, self.stderr);
        self.stdout
    }

    /// Expects that status, and that text somewhere on standard error.
    #[track_caller]
    pub fn ends(self, status: i32, message: &str) -> Self {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{:?}\n{:.2000}",
            self.status,
            self.stderr
        );
        self
    }
}

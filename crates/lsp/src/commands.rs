//! The commands of the code lenses. Each takes a document's URI and a kernel's name, and gives text to show.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use gen_lsp_types::{ExecuteCommandParams, Uri};
use lsp_server::ErrorCode;
use serde_json::{Value, from_value, json};

use crate::requests::{Failure, Snapshot};

pub const RUN: &str = "gk.run";
pub const SHOW_ASSEMBLY: &str = "gk.showAssembly";

pub fn execute(snapshot: Snapshot, params: Value) -> Result<Value, Failure> {
    let ExecuteCommandParams { command, arguments, .. } = from_value(params)?;
    let (_, kernel): (Uri, String) = from_value(json!(arguments))?;
    Ok(json!(match command.as_str() {
        RUN => run(snapshot, &kernel).map_err(|error| format!("cannot start `gk run`: {error}"))?,
        SHOW_ASSEMBLY => snapshot.analysis().assembly(&kernel)?,
        _ => return Err(Failure(ErrorCode::InvalidParams, format!("unknown command `{command}`"))),
    }))
}

/// Runs the text as the editor has it. A process of its own keeps a kernel's memory out of the server's.
fn run(snapshot: Snapshot, kernel: &str) -> io::Result<String> {
    let (text, target) = (snapshot.analysis().text().to_owned(), snapshot.options.target);
    let mut command = Command::new(&*snapshot.gk);
    command.args(["run", "-", &format!("--kernel={kernel}"), "--target", target.name()]);
    command.args(["--wave", &target.wave_size().to_string()]);
    if let Some(folder) = folder(&snapshot.document.uri) {
        command.current_dir(folder);
    }
    drop(snapshot);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // If it stops reading, its output says why.
    _ = child.stdin.take().map(|mut input| input.write_all(text.as_bytes()));
    let output = child.wait_with_output()?;
    Ok(String::from_utf8_lossy_owned([output.stderr, output.stdout].concat()))
}

/// Where the files of a `// run:` line are looked for.
fn folder(uri: &Uri) -> Option<PathBuf> {
    let path = uri.0.strip_prefix(if cfg!(windows) { "file:///" } else { "file://" })?;
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    Path::new(&*path).parent().filter(|folder| folder.is_dir()).map(Path::to_owned)
}

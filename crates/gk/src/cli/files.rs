//! Reading inputs and writing outputs. A path of `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::error::{Error, Result};

/// The most that is read from one source, IR or code object file.
const MAX_FILE_BYTES: u64 = 64 << 20;

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// What messages call an input.
pub fn display_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_FILE_BYTES)
}

pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let (input, length): (Box<dyn Read>, u64) = if is_standard_stream(path) {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(path)?;
            let length = file.metadata()?.len();
            (Box::new(file), length)
        };
        let mut bytes = Vec::new();
        if length <= limit {
            bytes.reserve_exact(length as usize);
            input.take(limit + 1).read_to_end(&mut bytes)?;
        }
        if length.max(bytes.len() as u64) > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
        }
        Ok(bytes)
    };
    read().map_err(|cause| Error::io("read", display_name(path), cause))
}

/// Drops a byte order mark.
pub fn decode(path: &Path, mut bytes: Vec<u8>) -> Result<String> {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    decode_exactly(path, bytes)
}

pub fn decode_exactly(path: &Path, bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Error::Input(format!("`{}` is not UTF-8 text (see line {line}); save it as UTF-8", display_name(path)))
    })
}

/// Writes to standard output.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush());
    written.map_err(|cause| Error::io("write", "<stdout>", cause))
}

/// Whether a file could be made again if the machine lost power while replacing it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contents {
    Irreplaceable,
    Compiled,
}

/// A regular file is replaced only once its successor is whole, so that a failure leaves it as it was. Links and devices
/// are written through.
pub fn write(path: &Path, bytes: &[u8], contents: Contents) -> Result<()> {
    if is_standard_stream(path) {
        return print(bytes);
    }
    let write = || match path.symlink_metadata() {
        Ok(old) if old.is_file() && !old.permissions().readonly() => {
            let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
            new.write_all(bytes)?;
            new.as_file().set_permissions(old.permissions())?;
            if contents == Contents::Compiled {
                // Renaming over a file makes ext4 write the new one out at once, which takes longer than compiling a kernel.
                fs::remove_file(path)?;
            }
            new.persist(path).map(drop).map_err(io::Error::from)
        }
        _ => fs::write(path, bytes),
    };
    write().map_err(|cause| Error::io("write", path.display(), cause))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path.display(), cause))
}

/// Fails if writing one of the outputs would destroy one of the inputs.
pub fn refuse_to_overwrite<'a>(inputs: &[PathBuf], outputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    let identify = |path: &Path| (!is_standard_stream(path) && path.is_file()).then(|| path.canonicalize().ok())?;
    let inputs = std::cell::LazyCell::new(|| inputs.iter().filter_map(|path| identify(path)).collect::<Vec<_>>());
    match outputs.into_iter().find(|output| identify(output).is_some_and(|output| inputs.contains(&output))) {
        Some(output) => Err(Error::Usage(format!("`{}` is an input, so it cannot be an output", output.display()))),
        None => Ok(()),
    }
}

//! Matches `NAME=VALUE` words to a kernel's parameters.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use gk_launch::Argument;
use gk_ssa::Scalar;

use super::array::{self, Array};
use super::{npy, number};
use crate::cli::error::{Error, Result};
use crate::cli::files;
use crate::program::unknown_name;

/// One `NAME=VALUE`.
#[derive(Clone, Debug)]
pub struct Given {
    name: String,
    value: String,
    /// For a word of a `// run:` line, the source's folder, where its files are looked for.
    pub folder: Option<PathBuf>,
}

impl FromStr for Given {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let (name, value) = word.split_once('=').ok_or("write NAME=VALUE, such as `n=100` or `out=zeros:100`")?;
        Ok(Given { name: name.to_owned(), value: value.to_owned(), folder: None })
    }
}

impl Given {
    /// The `.npy` file that the value names, if it names one.
    pub fn file(&self) -> Option<PathBuf> {
        let path = Path::new(&self.value);
        files::has_extension(path, "npy").then(|| self.folder.as_deref().unwrap_or(Path::new("")).join(path))
    }

    fn error(&self, cause: &str) -> Error {
        match self.folder {
            Some(_) => Error::Input(format!("in `{}=` of the `// run:` line: {cause}", self.name)),
            None => Error::Usage(format!("in `{}=`: {cause}", self.name)),
        }
    }
}

/// What a kernel takes at one position.
pub struct Slot<'a> {
    /// Empty if the parameter has none.
    pub name: &'a str,
    pub kind: SlotKind,
}

#[derive(Clone, Copy)]
pub enum SlotKind {
    Number(Scalar),
    Buffer {
        element: Scalar,
        mutable: bool,
    },
    /// Of another compiler's kernel, which tells only how many bytes it has.
    UntypedNumber(u32),
    UntypedBuffer,
}

/// A buffer that the run may change.
pub struct Output {
    /// The name that it was given by.
    pub name: String,
    position: usize,
    element: Scalar,
    shape: Vec<u64>,
}

impl Output {
    pub fn take(&self, arguments: &mut [Argument]) -> Array {
        let Argument::Buffer(bytes) = &mut arguments[self.position] else { unreachable!("an output is a buffer") };
        Array { element: self.element, shape: self.shape.clone(), bytes: std::mem::take(bytes) }
    }
}

/// Gives one word for each slot. A default counts only where nothing else is given.
pub fn choose<'g>(slots: &[Slot<'_>], given: &'g [Given], defaults: &'g [Given]) -> Result<Vec<&'g Given>> {
    let (given, defaults) = (arrange(slots, given)?, arrange(slots, defaults)?);
    let chosen: Vec<_> = given.into_iter().zip(defaults).map(|(given, default)| given.or(default)).collect();
    let missing = slots.iter().enumerate().filter(|&(position, _)| chosen[position].is_none());
    let examples: Vec<_> =
        missing.map(|(position, slot)| format!("{}={}", slot.label(position), slot.example())).collect();
    if examples.is_empty() {
        return Ok(chosen.into_iter().flatten().collect());
    }
    Err(Error::Usage(format!("the kernel needs more arguments, such as `{}`", examples.join(" "))))
}

fn arrange<'g>(slots: &[Slot<'_>], words: &'g [Given]) -> Result<Vec<Option<&'g Given>>> {
    let mut arranged = vec![None; slots.len()];
    for word in words {
        let by_name = slots.iter().position(|slot| !slot.name.is_empty() && slot.name == word.name);
        let Some(position) = by_name.or(word.name.parse().ok().filter(|&position| position < slots.len())) else {
            let labels: Vec<_> = slots.iter().enumerate().map(|(position, slot)| slot.label(position)).collect();
            return Err(word.error(&unknown_name("parameter", &word.name, labels.iter().map(String::as_str))));
        };
        if arranged[position].replace(word).is_some() {
            return Err(word.error("this parameter is given twice"));
        }
    }
    Ok(arranged)
}

/// Makes the arguments from what [`choose`] chose.
pub fn load(slots: &[Slot<'_>], words: &[&Given]) -> Result<(Vec<Argument>, Vec<Output>)> {
    let (mut arguments, mut outputs) = (Vec::new(), Vec::new());
    for (position, (slot, word)) in slots.iter().zip(words).enumerate() {
        let (array, is_output) = match slot.kind {
            SlotKind::Number(scalar) => {
                arguments.push(load_number(word, Some(scalar), scalar.size())?);
                continue;
            }
            SlotKind::UntypedNumber(size) => {
                arguments.push(load_number(word, None, size)?);
                continue;
            }
            SlotKind::Buffer { element, mutable } => (load_array(word, Some(element), position)?, mutable),
            SlotKind::UntypedBuffer => (load_array(word, None, position)?, true),
        };
        if is_output {
            outputs.push(Output { name: word.name.clone(), position, element: array.element, shape: array.shape });
        }
        arguments.push(Argument::Buffer(array.bytes));
    }
    Ok((arguments, outputs))
}

fn load_number(word: &Given, scalar: Option<Scalar>, size: u32) -> Result<Argument> {
    if word.file().is_some() {
        let array = load_array(word, scalar, 0)?;
        let only =
            array.elements().next().filter(|_| array.bytes.len() == size as usize && array.element.size() == size);
        return only
            .map(Argument::Scalar)
            .ok_or_else(|| word.error(&format!("the parameter is one number of {size} bytes")));
    }
    if word.value.contains([',', ':']) {
        return Err(word.error("the parameter is one number, not a buffer"));
    }
    let scalar = scalar.or_else(|| guess_type(&word.value, size));
    let scalar =
        scalar.ok_or_else(|| word.error(&format!("no number of this kind has the parameter's {size} bytes")))?;
    number::parse(scalar, &word.value).map(Argument::Scalar).map_err(|cause| word.error(&cause))
}

/// What is not written as an integer is a float.
fn guess_type(text: &str, size: u32) -> Option<Scalar> {
    let candidates: &[Scalar] = match number::parse_integer(&text.replace('_', "")) {
        Some(..0) => &[Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64],
        Some(_) => &[Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64],
        None => &[Scalar::Bool, Scalar::F16, Scalar::F32, Scalar::F64],
    };
    candidates.iter().copied().find(|scalar| scalar.size() == size)
}

fn load_array(word: &Given, element: Option<Scalar>, position: usize) -> Result<Array> {
    let Some(path) = word.file() else {
        let element = element.ok_or_else(|| word.error("a code object names no types, so give a `.npy` file"))?;
        return Array::parse(element, &word.value, position as u64).map_err(|cause| word.error(&cause));
    };
    let refuse = |cause| Error::Input(format!("cannot use `{}` for `{}`: {cause}", path.display(), word.name));
    let array = npy::decode(files::read_at_most(&path, array::MAX_BYTES)?).map_err(refuse)?;
    match element.filter(|&element| element != array.element) {
        Some(element) => {
            let (found, wanted) = (npy::dtype_name(array.element), npy::dtype_name(element));
            Err(refuse(format!("its dtype is {found}, but `{element}` needs {wanted}; use `.astype(\"{wanted}\")`")))
        }
        None => Ok(array),
    }
}

impl Slot<'_> {
    fn label(&self, position: usize) -> String {
        if matches!(self.name, "" | "_") { position.to_string() } else { self.name.to_owned() }
    }

    fn example(&self) -> &'static str {
        match self.kind {
            SlotKind::Number(_) | SlotKind::UntypedNumber(_) => "1",
            SlotKind::Buffer { mutable: true, .. } => "zeros:256",
            SlotKind::Buffer { mutable: false, .. } => "iota:256",
            SlotKind::UntypedBuffer => "FILE.npy",
        }
    }
}

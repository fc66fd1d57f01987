//! Reads a code object from gk or another compiler.

use std::collections::BTreeMap;
use std::fmt;

use gk_isa::{Target, TargetError};
use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian, elf};

use crate::descriptor::{Raw, fields};
use crate::metadata::{KernelEntry, Metadata, NOTE_NAME, NOTE_TYPE};
use crate::write::OS_ABI;
use crate::{CodeObject, Kernel, LoadedKernel, Segment};

/// Of the image in memory, and of all kernels' code together.
const MAX_BYTES: u64 = 256 << 20;
const MAX_ARGUMENT_BYTES: u32 = 1 << 20;
/// Those of code object versions 4 to 6.
const ABI_VERSIONS: [u8; 3] = [2, 3, 4];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// Says what the file is instead.
    NotCodeObject(&'static str),
    Target(TargetError),
    Damaged(String),
    Unsupported(String),
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoadError::NotCodeObject(what) => write!(f, "not an AMD HSA code object: {what}"),
            LoadError::Target(error) => write!(f, "the code object cannot be run: {error}"),
            LoadError::Damaged(why) => write!(f, "the code object is damaged: {why}"),
            LoadError::Unsupported(what) => write!(f, "the code object has {what}, which gk does not support"),
        }
    }
}

impl std::error::Error for LoadError {}

impl From<object::Error> for LoadError {
    fn from(error: object::Error) -> Self {
        LoadError::Damaged(error.to_string())
    }
}

type Header = elf::FileHeader64<LittleEndian>;

pub fn load(bytes: &[u8]) -> Result<CodeObject, LoadError> {
    let header = header(bytes)?;
    let sections = header.sections(LittleEndian, bytes)?;
    if sections.iter().any(|section| section.sh_type(LittleEndian) == elf::SHT_RELA) {
        return Err(LoadError::Unsupported("relocations".to_owned()));
    }
    let table = sections.symbols(LittleEndian, bytes, elf::SHT_DYNSYM)?;
    let mut image =
        Image { segments: segments(header, bytes)?, descriptors: BTreeMap::new(), code_sizes: BTreeMap::new() };
    for symbol in table.iter() {
        if symbol.st_type() == elf::STT_FUNC {
            image.code_sizes.insert(symbol.st_value(LittleEndian), symbol.st_size(LittleEndian));
        } else {
            image.descriptors.insert(table.symbol_name(LittleEndian, symbol)?, symbol.st_value(LittleEndian));
        }
    }
    let mut budget = MAX_BYTES;
    let mut kernels = Vec::new();
    for entry in metadata(header, bytes)?.kernels {
        let loaded = image.kernel(header.e_flags(LittleEndian).0, &entry)?;
        spend(&mut budget, 4 * loaded.kernel.code.len() as u64)?;
        kernels.push(loaded);
    }
    Ok(CodeObject { kernels, segments: image.segments })
}

fn header(bytes: &[u8]) -> Result<&Header, LoadError> {
    let refuse = |what| Err(LoadError::NotCodeObject(what));
    if bytes.starts_with(b"__CLANG_OFFLOAD_BUNDLE__") {
        return refuse("it is an offload bundle; compile with `--no-gpu-bundle-output`");
    }
    let Some(header) = Header::parse(bytes).ok().filter(|header| header.endian().is_ok()) else {
        return refuse("it does not start with a 64-bit little-endian ELF header");
    };
    if header.e_machine(LittleEndian) != elf::EM_AMDGPU || header.e_ident().os_abi != OS_ABI {
        return refuse("it is an ELF file for another machine or runtime");
    }
    if header.e_type(LittleEndian) != elf::ET_DYN {
        return refuse("it has not been linked; try `ld.lld -shared`");
    }
    match header.e_ident().abi_version {
        version if ABI_VERSIONS.contains(&version) => Ok(header),
        version => Err(LoadError::Unsupported(format!("version {}", u32::from(version) + 2))),
    }
}

fn spend(budget: &mut u64, bytes: u64) -> Result<(), LoadError> {
    let too_large = || LoadError::Unsupported(format!("more than {} MiB of code or data", MAX_BYTES >> 20));
    *budget = budget.checked_sub(bytes).ok_or_else(too_large)?;
    Ok(())
}

fn segments(header: &Header, bytes: &[u8]) -> Result<Vec<Segment>, LoadError> {
    let mut budget = MAX_BYTES;
    let mut segments = Vec::new();
    for segment in header.program_headers(LittleEndian, bytes)? {
        if segment.p_type(LittleEndian) == elf::PT_LOAD {
            let (address, size) = (segment.p_vaddr(LittleEndian), segment.p_memsz(LittleEndian));
            spend(&mut budget, size)?;
            let data =
                segment.data(LittleEndian, bytes).ok().filter(|data| data.len() as u64 <= size && address < MAX_BYTES);
            let mut bytes = data.ok_or_else(|| LoadError::Damaged("a segment is out of bounds".to_owned()))?.to_vec();
            bytes.resize(size as usize, 0);
            segments.push(Segment { address, bytes });
        }
    }
    Ok(segments)
}

fn metadata<'a>(header: &Header, bytes: &'a [u8]) -> Result<Metadata<'a>, LoadError> {
    for segment in header.program_headers(LittleEndian, bytes)? {
        let Some(mut notes) = segment.notes(LittleEndian, bytes)? else { continue };
        while let Some(note) = notes.next()? {
            if note.name() == NOTE_NAME && note.n_type(LittleEndian).0 == NOTE_TYPE {
                let mut reader = rmp_serde::Deserializer::from_read_ref(note.desc());
                reader.set_max_depth(16);
                let metadata = serde::Deserialize::deserialize(&mut reader);
                return metadata.map_err(|error| LoadError::Damaged(format!("its metadata cannot be read: {error}")));
            }
        }
    }
    Err(LoadError::Damaged("it has no metadata note".to_owned()))
}

struct Image<'a> {
    segments: Vec<Segment>,
    descriptors: BTreeMap<&'a [u8], u64>,
    /// By address.
    code_sizes: BTreeMap<u64, u64>,
}

impl Image<'_> {
    fn words(&self, address: u64, size: u64) -> Option<Vec<u32>> {
        let bytes = self.segments.iter().find_map(|segment| {
            segment
                .bytes
                .get(usize::try_from(address.checked_sub(segment.address)?).ok()?..)?
                .get(..size.try_into().ok()?)
        })?;
        Some(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }

    fn kernel(&self, elf_flags: u32, entry: &KernelEntry<'_>) -> Result<LoadedKernel, LoadError> {
        let damaged = |what: &str| LoadError::Damaged(format!("kernel `{}` has {what}", entry.name));
        let at = *self.descriptors.get(entry.symbol.as_bytes()).ok_or_else(|| damaged("no descriptor"))?;
        let words = self.words(at, Raw::BYTES as u64).and_then(|words| words.try_into().ok());
        let raw = Raw(words.ok_or_else(|| damaged("a descriptor outside the file"))?);
        let unsupported = [
            (fields::DYNAMIC_STACK, "a dynamic stack"),
            (fields::PRELOADED_ARGUMENTS, "preloaded arguments"),
            (fields::GROUP_INFO, "a register of group information"),
            (fields::ROUNDING, "a directed rounding mode"),
        ];
        if let Some((_, what)) = unsupported.into_iter().find(|&(field, _)| raw.is_set(field)) {
            return Err(LoadError::Unsupported(format!("{what} in kernel `{}`", entry.name)));
        }
        let lanes = if raw.is_set(fields::WAVE32) { 32 } else { 64 };
        let target = Target::from_elf_flags(elf_flags, Some(lanes)).map_err(LoadError::Target)?;
        let descriptor = raw.descriptor(target);
        if descriptor.shared_bytes > Target::SHARED_BYTES || descriptor.scratch_bytes > target.scratch_bytes() {
            return Err(damaged("more shared or scratch memory than its target"));
        }
        if descriptor.inputs.last_thread_axis > 2 {
            return Err(damaged("more than three thread ids"));
        }
        let address = at.wrapping_add(raw.code_offset());
        let code = self.code_sizes.get(&address).and_then(|&size| self.words(address, size));
        let arguments = entry.arguments();
        let fits = |offset: u32, size| offset.checked_add(size).is_some_and(|end| end <= arguments.size);
        if arguments.size > MAX_ARGUMENT_BYTES || !arguments.list.iter().all(|it| fits(it.offset, it.size)) {
            return Err(damaged("arguments that do not fit their segment"));
        }
        let kernel = Kernel {
            name: entry.name.to_owned(),
            code: code.filter(|code| !code.is_empty()).ok_or_else(|| damaged("no code where its descriptor points"))?,
            table_words: 0,
            descriptor,
            arguments,
            group_size: entry.group_size,
            max_group_threads: entry.max_group_threads,
            vgprs: entry.vgprs,
            sgprs: entry.sgprs,
        };
        Ok(LoadedKernel { target, address, kernel })
    }
}

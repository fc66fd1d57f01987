//! Lays out the ELF shared object that a runtime loads.

use gk_isa::{Opcode, Target};
use object::write::elf::{Encoder, FileHeader, FileHeaderLayout, ProgramHeader, SectionHeader, Sym};
use object::{LittleEndian, elf};

use crate::Kernel;
use crate::descriptor::Raw;
use crate::metadata::{DESCRIPTOR_SUFFIX, Metadata, NOTE_NAME, NOTE_TYPE};

pub(crate) const OS_ABI: elf::OsAbi = elf::OsAbi(64);
/// Stands for code object version 5.
const ABI_VERSION: u8 = 3;
pub(crate) const CODE_ALIGNMENT: usize = 256;
const PAGE: u64 = 0x1000;
const SEGMENTS: u32 = 6;

/// Indices in the section table.
const DYNSYM: u32 = 2;
const DYNSTR: u32 = 4;
const RODATA: u32 = 5;
const TEXT: u32 = 6;
const STRTAB: u32 = 9;
const SECTION_NAMES: [&str; 10] =
    [".note", ".dynsym", ".hash", ".dynstr", ".rodata", ".text", ".dynamic", ".symtab", ".strtab", ".shstrtab"];

/// What follows the last kernel, so that prefetching instructions stays inside the code.
pub(crate) struct Padding {
    pub word: u32,
    pub alignment: usize,
    pub bytes: usize,
}

pub(crate) fn end_padding(target: Target) -> Option<Padding> {
    let line = if target.major() >= 11 { 128 } else { 64 };
    let (opcode, lines) = match target.has(Opcode::SCodeEnd) {
        true => (Opcode::SCodeEnd, 3),
        false if target.has_unified_vgprs() => (Opcode::SNop, 16),
        false => return None,
    };
    Some(Padding { word: gk_isa::encode_immediate(target, opcode, 0), alignment: line, bytes: lines * line })
}

/// A code object that holds the kernels, whose names must differ.
pub fn write(target: Target, kernels: &[&Kernel]) -> Vec<u8> {
    let encoder = Encoder::new(LittleEndian, true, elf::EM_AMDGPU);
    let headers_size = (encoder.file_header_size() + u64::from(SEGMENTS) * encoder.program_header_size()) as usize;
    let code_size: usize = kernels.iter().map(|kernel| 4 * kernel.code.len()).sum();
    let mut file =
        File { encoder, bytes: Vec::with_capacity(4096 + code_size + 1024 * kernels.len()), sections: Vec::new() };
    file.bytes.resize(headers_size, 0);

    let names = SymbolNames::new(kernels);
    let note = file.note(target, kernels);
    let symbols_size = (1 + names.offsets.len()) * encoder.sym_size() as usize;
    let dynsym = file.section(encoder.dynsym_section_header(DYNSTR, 1), 0, |bytes| reserve(bytes, symbols_size));
    let hash = file.section(encoder.hash_section_header(DYNSYM), 0, |bytes| names.hash_table(encoder, bytes));
    let dynstr = file.section(encoder.dynstr_section_header(), 0, |bytes| bytes.extend(&names.strings));
    let descriptors = program_bits(elf::SHF_ALLOC, Raw::BYTES);
    let rodata = file.section(descriptors, 0, |bytes| reserve(bytes, Raw::BYTES * kernels.len()));
    let (text, code_addresses) = file.text(target, kernels);
    let dynamic = file.section(encoder.dynamic_section_header(DYNSTR), 2 * PAGE, |bytes| {
        let entries = [
            (elf::DT_SYMTAB, dynsym.sh_addr),
            (elf::DT_SYMENT, encoder.sym_size()),
            (elf::DT_STRTAB, dynstr.sh_addr),
            (elf::DT_STRSZ, dynstr.sh_size),
            (elf::DT_HASH, hash.sh_addr),
            (elf::DT_NULL, 0),
        ];
        for (tag, value) in entries {
            encoder.dynamic(bytes, tag, value).expect("any value fits a 64-bit file");
        }
    });

    let mut symbols = Vec::with_capacity(symbols_size);
    encoder.null_symbol(&mut symbols);
    for (index, (kernel, code_address)) in kernels.iter().zip(code_addresses).enumerate() {
        let address = rodata.sh_addr + (index * Raw::BYTES) as u64;
        let raw = Raw::new(target, kernel, code_address - address);
        file.overwrite(address, raw.0.map(u32::to_le_bytes).as_flattened());
        let [code_name, descriptor_name] = [0, 1].map(|at| names.offsets[2 * index + at]);
        encoder.symbol(&mut symbols, &symbol(code_name, elf::STT_FUNC, TEXT, code_address, 4 * kernel.code.len()));
        encoder.symbol(&mut symbols, &symbol(descriptor_name, elf::STT_OBJECT, RODATA, address, Raw::BYTES));
    }
    file.overwrite(dynsym.sh_offset, &symbols);
    // Some versions of the runtime read only the static symbols.
    file.section(encoder.symtab_section_header(STRTAB, 1), 0, |bytes| bytes.extend(&symbols));
    file.section(encoder.strtab_section_header(), 0, |bytes| bytes.extend(&names.strings));

    let span = |start: u64, end: u64| SectionHeader { sh_offset: start, sh_addr: start, sh_size: end - start, ..note };
    let segments: [_; SEGMENTS as usize] = [
        segment(elf::PT_PHDR, elf::PF_R, &span(encoder.file_header_size(), headers_size as u64), 8),
        segment(elf::PT_LOAD, elf::PF_R, &span(0, rodata.sh_offset + rodata.sh_size), PAGE),
        segment(elf::PT_LOAD, elf::PF_R | elf::PF_X, &text, PAGE),
        segment(elf::PT_LOAD, elf::PF_R | elf::PF_W, &dynamic, PAGE),
        segment(elf::PT_DYNAMIC, elf::PF_R | elf::PF_W, &dynamic, 8),
        segment(elf::PT_NOTE, elf::PF_R, &note, 4),
    ];
    file.finish(target, &segments)
}

struct File {
    encoder: Encoder<LittleEndian>,
    bytes: Vec<u8>,
    sections: Vec<SectionHeader>,
}

impl File {
    /// Appends the next of [`SECTION_NAMES`]. In memory it lies `shift` past its offset, so that no two segments share
    /// a page.
    fn section(&mut self, mut header: SectionHeader, shift: u64, fill: impl FnOnce(&mut Vec<u8>)) -> SectionHeader {
        align(&mut self.bytes, header.sh_addralign as usize, 0);
        header.sh_name = SECTION_NAMES[..self.sections.len()].iter().fold(1, |at, name| at + name.len() as u32 + 1);
        header.sh_offset = self.bytes.len() as u64;
        if header.sh_flags.contains(elf::SHF_ALLOC) {
            header.sh_addr = header.sh_offset + shift;
        }
        fill(&mut self.bytes);
        header.sh_size = self.bytes.len() as u64 - header.sh_offset;
        self.sections.push(header.clone());
        header
    }

    fn overwrite(&mut self, offset: u64, bytes: &[u8]) {
        self.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn note(&mut self, target: Target, kernels: &[&Kernel]) -> SectionHeader {
        let header = SectionHeader { sh_type: elf::SHT_NOTE, ..program_bits(elf::SHF_ALLOC, 4) };
        self.section(header, 0, |bytes| {
            let size_at = bytes.len() + 4;
            push_words(bytes, &[NOTE_NAME.len() as u32 + 1, 0, NOTE_TYPE]);
            bytes.extend(NOTE_NAME);
            bytes.push(0);
            align(bytes, 4, 0);
            let start = bytes.len();
            rmp_serde::encode::write_named(bytes, &Metadata::new(target, kernels)).expect("a vector takes any write");
            let size = (bytes.len() - start) as u32;
            bytes[size_at..][..4].copy_from_slice(&size.to_le_bytes());
            align(bytes, 4, 0);
        })
    }

    /// Also gives each kernel's address.
    fn text(&mut self, target: Target, kernels: &[&Kernel]) -> (SectionHeader, Vec<u64>) {
        let mut addresses = Vec::with_capacity(kernels.len());
        let nop = gk_isa::encode_immediate(target, Opcode::SNop, 0);
        let header = self.section(program_bits(elf::SHF_ALLOC | elf::SHF_EXECINSTR, CODE_ALIGNMENT), PAGE, |bytes| {
            for kernel in kernels {
                align(bytes, CODE_ALIGNMENT, nop);
                addresses.push(bytes.len() as u64 + PAGE);
                push_words(bytes, &kernel.code);
            }
            if let Some(padding) = end_padding(target) {
                align(bytes, padding.alignment, padding.word);
                push_words(bytes, &vec![padding.word; padding.bytes / 4]);
            }
        });
        (header, addresses)
    }

    fn finish(mut self, target: Target, segments: &[ProgramHeader]) -> Vec<u8> {
        let encoder = self.encoder;
        self.section(encoder.strtab_section_header(), 0, |bytes| {
            bytes.extend(format!("\0{}\0", SECTION_NAMES.join("\0")).bytes());
        });
        align(&mut self.bytes, 8, 0);
        let layout = FileHeaderLayout {
            e_phoff: encoder.file_header_size(),
            segment_num: SEGMENTS,
            e_shoff: self.bytes.len() as u64,
            section_num: self.sections.len() as u32 + 1,
            shstrtab_index: self.sections.len() as u32,
        };
        encoder.null_section_header(&mut self.bytes, &layout);
        for section in &self.sections {
            encoder.section_header(&mut self.bytes, section);
        }
        let header = FileHeader {
            os_abi: OS_ABI,
            abi_version: ABI_VERSION,
            e_type: elf::ET_DYN,
            e_machine: elf::EM_AMDGPU,
            e_entry: 0,
            e_flags: elf::FileFlags(target.elf_flags()),
        };
        let mut headers = Vec::new();
        encoder.file_header(&mut headers, &header, &layout).expect("the tables are small");
        for segment in segments {
            encoder.program_header(&mut headers, segment);
        }
        self.overwrite(0, &headers);
        self.bytes
    }
}

/// Two names for each kernel: its code's, then its descriptor's.
struct SymbolNames {
    strings: Vec<u8>,
    offsets: Vec<u32>,
    hashes: Vec<u32>,
}

impl SymbolNames {
    fn new(kernels: &[&Kernel]) -> Self {
        let mut names = SymbolNames { strings: vec![0], offsets: Vec::new(), hashes: Vec::new() };
        for kernel in kernels {
            for suffix in ["", DESCRIPTOR_SUFFIX] {
                let start = names.strings.len();
                names.strings.extend(kernel.name.as_bytes());
                names.strings.extend(suffix.as_bytes());
                names.offsets.push(start as u32);
                names.hashes.push(elf::hash(&names.strings[start..]));
                names.strings.push(0);
            }
        }
        names
    }

    fn hash_table(&self, encoder: Encoder<LittleEndian>, bytes: &mut Vec<u8>) {
        let count = self.hashes.len() as u32 + 1;
        encoder.hash_table(bytes, count, count, |symbol| Some(self.hashes[symbol.checked_sub(1)? as usize]));
    }
}

fn program_bits(flags: elf::SectionFlags, alignment: usize) -> SectionHeader {
    SectionHeader { sh_type: elf::SHT_PROGBITS, sh_flags: flags, sh_addralign: alignment as u64, ..Default::default() }
}

fn segment(kind: elf::ProgramType, flags: elf::ProgramFlags, span: &SectionHeader, alignment: u64) -> ProgramHeader {
    ProgramHeader {
        p_type: kind,
        p_flags: flags,
        p_offset: span.sh_offset,
        p_vaddr: span.sh_addr,
        p_paddr: span.sh_addr,
        p_filesz: span.sh_size,
        p_memsz: span.sh_size,
        p_align: alignment,
    }
}

fn symbol(name: u32, kind: elf::SymbolType, section: u32, address: u64, size: usize) -> Sym {
    Sym {
        section: Some(section),
        st_name: name,
        st_info: elf::SymbolInfo::new(elf::STB_GLOBAL, kind),
        st_other: elf::STV_PROTECTED.into(),
        st_shndx: elf::SHN_UNDEF,
        st_value: address,
        st_size: size as u64,
    }
}

fn reserve(bytes: &mut Vec<u8>, size: usize) {
    bytes.resize(bytes.len() + size, 0);
}

fn push_words(bytes: &mut Vec<u8>, words: &[u32]) {
    bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

/// Pads with zeros up to a whole word, and from there with `filler`.
fn align(bytes: &mut Vec<u8>, alignment: usize, filler: u32) {
    let start = bytes.len().next_multiple_of(alignment.min(4));
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
    bytes[start..].as_chunks_mut().0.fill(filler.to_le_bytes());
}

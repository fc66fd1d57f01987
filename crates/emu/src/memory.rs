//! The address space. Each memory has a region of its own, far from the others.

use gk_codeobject::Segment;
use gk_launch::Argument;

use crate::fault::FaultKind;

/// A region has room for any 32-bit index of any element, on both sides of its buffer.
const REGION_BITS: u32 = 37;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Shared,
    Private,
    Image,
    Arguments,
    Packet,
    /// By its position among the launch's arguments.
    Buffer(usize),
}

impl Region {
    const FIXED: [Region; 5] = [Region::Shared, Region::Private, Region::Image, Region::Arguments, Region::Packet];

    /// A multiple of 4 GiB, where all but buffers start.
    #[inline]
    pub(crate) const fn middle(self) -> u64 {
        let index = match self {
            Region::Shared => 0,
            Region::Private => 1,
            Region::Image => 2,
            Region::Arguments => 3,
            Region::Packet => 4,
            Region::Buffer(position) => Region::FIXED.len() + position,
        };
        (2 * index as u64 + 3) << (REGION_BITS - 1)
    }

    #[inline]
    pub(crate) fn of(address: u64) -> Option<Region> {
        let index = ((address >> REGION_BITS) as usize).checked_sub(1)?;
        Some(index.checked_sub(Region::FIXED.len()).map_or_else(|| Region::FIXED[index], Region::Buffer))
    }
}

/// A buffer straddles a multiple of 4 GiB, so that code which drops a carry fails. It is aligned as runtimes align it.
#[inline]
pub(crate) fn buffer_address(position: usize, len: usize) -> u64 {
    Region::Buffer(position).middle() - (len as u64 / 2).next_multiple_of(256)
}

/// Shared or private memory, which starts out undefined.
pub(crate) struct LocalMemory {
    bytes: Vec<u8>,
    defined_bits: Vec<u8>,
}

impl LocalMemory {
    pub(crate) fn new(len: usize) -> Self {
        LocalMemory { bytes: vec![0; len], defined_bits: vec![0; len] }
    }
}

/// What all groups share.
pub(crate) struct GlobalMemory<'a> {
    pub(crate) buffers: &'a mut [Argument],
    /// For each of them. Empty if it has none.
    pub(crate) names: Vec<&'a str>,
    pub(crate) segments: &'a [Segment],
    pub(crate) arguments: Vec<u8>,
    pub(crate) packet: Vec<u8>,
}

/// The bytes that one access reaches.
pub(crate) enum Place<'m> {
    Constant(&'m [u8]),
    Buffer(&'m mut [u8]),
    Local { bytes: &'m mut [u8], defined_bits: &'m mut [u8] },
}

/// Up to four words, and their undefined bits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Data {
    pub(crate) bits: u128,
    pub(crate) undefined: u128,
}

impl Place<'_> {
    #[inline(always)]
    pub(crate) fn read(&self) -> Data {
        match self {
            Place::Constant(bytes) => Data { bits: read(bytes), undefined: 0 },
            Place::Buffer(bytes) => Data { bits: read(bytes), undefined: 0 },
            Place::Local { bytes, defined_bits } => {
                Data { bits: read(bytes), undefined: read(defined_bits) ^ all_bits(bytes.len()) }
            }
        }
    }
}

/// Every bit of 1 to 16 bytes.
#[inline]
pub(crate) fn all_bits(bytes: usize) -> u128 {
    u128::MAX >> (128 - 8 * bytes)
}

#[inline(always)]
fn read(bytes: &[u8]) -> u128 {
    match bytes.try_into() {
        Ok(word) => u32::from_le_bytes(word).into(),
        Err(_) => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    }
}

#[inline(always)]
pub(crate) fn write(bytes: &mut [u8], bits: u128) {
    match <&mut [u8; 4]>::try_from(&mut *bytes) {
        Ok(word) => *word = (bits as u32).to_le_bytes(),
        Err(_) => bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]),
    }
}

/// All that a wave can address.
pub(crate) struct Memory<'m, 'a> {
    pub(crate) global: &'m mut GlobalMemory<'a>,
    pub(crate) shared: &'m mut LocalMemory,
    /// Each lane's part follows the last's.
    pub(crate) private: &'m mut LocalMemory,
    pub(crate) private_bytes: usize,
}

impl Memory<'_, '_> {
    #[inline(always)]
    pub(crate) fn place(&mut self, address: u64, size: usize, lane: usize) -> Option<Place<'_>> {
        let region = Region::of(address)?;
        let (base, len) = self.extent(region, address)?;
        let start = address.wrapping_sub(base) as usize;
        let range = start..start.checked_add(size).filter(|&end| end <= len)?;
        fn local(memory: &mut LocalMemory, range: std::ops::Range<usize>) -> Place<'_> {
            Place::Local { bytes: &mut memory.bytes[range.clone()], defined_bits: &mut memory.defined_bits[range] }
        }
        Some(match region {
            Region::Buffer(position) => match &mut self.global.buffers[position] {
                Argument::Buffer(bytes) => Place::Buffer(&mut bytes[range]),
                Argument::Scalar(_) => return None,
            },
            Region::Shared => local(self.shared, range),
            Region::Private => local(self.private, range.start + lane * len..range.end + lane * len),
            Region::Image => Place::Constant(&self.segment(address)?.bytes[range]),
            Region::Arguments => Place::Constant(&self.global.arguments[range]),
            Region::Packet => Place::Constant(&self.global.packet[range]),
        })
    }

    /// The first address and the length of the memory that `address` is meant for.
    #[inline(always)]
    fn extent(&self, region: Region, address: u64) -> Option<(u64, usize)> {
        let len = match region {
            Region::Buffer(position) => {
                let len = self.global.buffers.get(position)?.bytes().len();
                return Some((buffer_address(position, len), len));
            }
            Region::Image => return self.segment(address).map(|it| (region.middle() + it.address, it.bytes.len())),
            Region::Shared => self.shared.bytes.len(),
            Region::Private => self.private_bytes,
            Region::Arguments => self.global.arguments.len(),
            Region::Packet => self.global.packet.len(),
        };
        Some((region.middle(), len))
    }

    fn segment(&self, address: u64) -> Option<&Segment> {
        let address = address.checked_sub(Region::Image.middle())?;
        self.global.segments.iter().filter(|segment| segment.address <= address).max_by_key(|segment| segment.address)
    }

    /// Why an access found no place, or one that it could not write.
    #[cold]
    pub(crate) fn refusal(&mut self, address: u64, size: usize) -> FaultKind {
        let Some((region, (base, len))) = Region::of(address).and_then(|it| Some((it, self.extent(it, address)?)))
        else {
            return FaultKind::WildAddress { address };
        };
        let memory = match region {
            Region::Shared => "shared memory".to_owned(),
            Region::Private => "private memory".to_owned(),
            Region::Image => "the code object".to_owned(),
            Region::Arguments => "the argument segment".to_owned(),
            Region::Packet => "the dispatch packet".to_owned(),
            Region::Buffer(position) => match self.global.names[position] {
                "" => format!("argument {position}"),
                name => format!("`{name}`"),
            },
        };
        if self.place(address, size, 0).is_some() {
            return FaultKind::ReadOnly { memory };
        }
        FaultKind::OutOfBounds { memory, start: address.wrapping_sub(base) as i64, size: size as u32, len: len as u64 }
    }
}

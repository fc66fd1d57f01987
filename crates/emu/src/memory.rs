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
    pub(crate) bytes: Vec<u8>,
    pub(crate) defined_bits: Vec<u8>,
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

/// One memory, as a wave sees it.
pub(crate) struct View<'m> {
    /// Its first address.
    pub(crate) base: u64,
    pub(crate) len: usize,
    /// How far each lane's bytes lie from the last's. Zero, but for private memory.
    pub(crate) stride: usize,
    pub(crate) contents: Contents<'m>,
}

pub(crate) enum Contents<'m> {
    Constant(&'m [u8]),
    Buffer(&'m mut [u8]),
    Local(&'m mut LocalMemory),
}

impl Contents<'_> {
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        match self {
            Contents::Constant(bytes) => bytes,
            Contents::Buffer(bytes) => bytes,
            Contents::Local(memory) => &memory.bytes,
        }
    }
}

/// One to four bytes.
#[inline(always)]
pub(crate) fn read(bytes: &[u8], start: usize, size: usize) -> u32 {
    match bytes[start..][..size] {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        [byte] => byte.into(),
        ref bytes => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte)),
    }
}

#[inline(always)]
pub(crate) fn write(bytes: &mut [u8], start: usize, size: usize, bits: u32) {
    match &mut bytes[start..][..size] {
        word @ [_, _, _, _] => word.copy_from_slice(&bits.to_le_bytes()),
        bytes => bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(to, from)| *to = from),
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
    /// The memory that `address` is meant for, though it may lie outside.
    #[inline]
    pub(crate) fn view(&mut self, address: u64) -> Option<View<'_>> {
        let region = Region::of(address)?;
        let (base, contents) = match region {
            Region::Buffer(position) => match self.global.buffers.get_mut(position)? {
                Argument::Buffer(bytes) => (buffer_address(position, bytes.len()), Contents::Buffer(bytes)),
                Argument::Scalar(_) => return None,
            },
            Region::Private => {
                let (len, contents) = (self.private_bytes, Contents::Local(self.private));
                return Some(View { base: region.middle(), len, stride: len, contents });
            }
            Region::Image => {
                let offset = address.checked_sub(region.middle())?;
                let segment =
                    self.global.segments.iter().filter(|it| it.address <= offset).max_by_key(|it| it.address)?;
                (region.middle() + segment.address, Contents::Constant(&segment.bytes))
            }
            Region::Shared => (region.middle(), Contents::Local(self.shared)),
            Region::Arguments => (region.middle(), Contents::Constant(&self.global.arguments)),
            Region::Packet => (region.middle(), Contents::Constant(&self.global.packet)),
        };
        Some(View { base, len: contents.bytes().len(), stride: 0, contents })
    }

    /// Why an access has no bytes to reach, or none that it may write.
    #[cold]
    pub(crate) fn refusal(&mut self, address: u64, size: usize) -> FaultKind {
        let Some((region, View { base, len, .. })) = Region::of(address).zip(self.view(address)) else {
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
        match address.wrapping_sub(base) as i64 {
            start if start >= 0 && start as usize + size <= len => FaultKind::ReadOnly { memory },
            start => FaultKind::OutOfBounds { memory, start, size: size as u32, len: len as u64 },
        }
    }
}

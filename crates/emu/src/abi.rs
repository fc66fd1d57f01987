//! What the runtime and the hardware set up before a wave starts.

use gk_codeobject::{ArgumentKind, LoadedKernel, Segment};
use gk_isa::{Reg, Target};
use gk_launch::{Argument, coordinates, first_lanes};

use crate::memory::{GlobalMemory, Region, buffer_address};
use crate::registers::{FIRST_VGPR, Registers};

/// Where the dispatch's scratch memory would start, and a wave's part within it. Adding them carries.
const SCRATCH_BASE: u64 = 0x7000_ffff_0000;
const SCRATCH_WAVE_OFFSET: u64 = 0x3_0000;
pub(crate) const WAVE_SCRATCH: u64 = SCRATCH_BASE + SCRATCH_WAVE_OFFSET;

/// The bits of a buffer resource that interleave the lanes' words: in its first 64, and in its last 32.
pub(crate) const SWIZZLE_ENABLE: u64 = 1 << 63;
pub(crate) const ADD_THREAD_ID: u64 = 1 << 23;

/// The most that the runtimes pass, with the hidden arguments.
const ARGUMENT_BYTES: u32 = 1 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Dispatch<'a> {
    pub(crate) loaded: &'a LoadedKernel,
    pub(crate) groups: [u32; 3],
    pub(crate) group_size: [u32; 3],
}

impl<'a> Dispatch<'a> {
    pub(crate) fn threads(&self) -> u32 {
        self.group_size.iter().fold(1, |product, &side| product.saturating_mul(side))
    }

    pub(crate) fn vgprs(&self) -> u32 {
        self.loaded.kernel.descriptor.vgpr_limit.clamp(3, Target::VGPRS)
    }

    /// For each thread.
    pub(crate) fn private_bytes(&self) -> usize {
        let descriptor = &self.loaded.kernel.descriptor;
        if descriptor.inputs.scratch { (descriptor.scratch_bytes as usize).next_multiple_of(4) } else { 0 }
    }

    fn parameters(&self) -> impl Iterator<Item = &'a gk_codeobject::Argument> {
        self.loaded.kernel.arguments.list.iter().filter(|argument| !argument.kind.is_hidden())
    }

    /// Refuses what a runtime would.
    pub(crate) fn check(&self, arguments: &[Argument]) -> Result<(), String> {
        let LoadedKernel { target, kernel, .. } = self.loaded;
        let (name, shape, threads) = (&kernel.name, self.group_size, self.threads());
        if let Some(required) = kernel.group_size.filter(|&required| required != shape) {
            return Err(format!("`{name}` needs groups of the shape {required:?}, not {shape:?}"));
        }
        if threads == 0 || self.groups.iter().zip(shape).any(|(count, side)| count.checked_mul(side).is_none()) {
            return Err("a grid has from 1 thread a group to fewer than 2^32 threads on each axis".to_owned());
        }
        for (what, needed, limit) in [
            ("threads in a group", threads, kernel.max_group_threads.min(1024)),
            ("bytes of shared memory", kernel.descriptor.shared_bytes, Target::SHARED_BYTES),
            ("bytes of private memory", kernel.descriptor.scratch_bytes, target.scratch_bytes()),
            ("bytes of arguments", kernel.arguments.size, ARGUMENT_BYTES),
            ("VGPRs in groups of this size", self.vgprs(), target.vgprs_for_group(threads.min(1024))),
        ] {
            if needed > limit {
                return Err(format!("`{name}` can have at most {limit} {what}, not {needed}"));
            }
        }
        if kernel.arguments.list.iter().any(|it| it.offset.saturating_add(it.size) > kernel.arguments.size) {
            return Err(format!("an argument of `{name}` lies outside its argument segment"));
        }
        if self.parameters().count() != arguments.len() {
            return Err(format!("`{name}` takes {} arguments, but got {}", self.parameters().count(), arguments.len()));
        }
        for (position, (parameter, argument)) in self.parameters().zip(arguments).enumerate() {
            let wanted = match (parameter.kind, argument) {
                _ if parameter.size > 8 => "a structure, which cannot be passed",
                (ArgumentKind::Value, Argument::Buffer(_)) => "a number",
                (ArgumentKind::Buffer { .. }, Argument::Scalar(_)) => "a buffer",
                _ => continue,
            };
            return Err(format!("argument {position} of `{name}` is {wanted}"));
        }
        Ok(())
    }

    pub(crate) fn memory(&self, segments: &'a [Segment], buffers: &'a mut [Argument]) -> GlobalMemory<'a> {
        let layout = &self.loaded.kernel.arguments;
        // The segment is aligned to 16 bytes, and compilers widen their loads up to that.
        let mut arguments = vec![0; layout.size.next_multiple_of(16) as usize];
        let mut given = buffers.iter().enumerate().map(|(position, argument)| match argument {
            Argument::Scalar(bits) => *bits,
            Argument::Buffer(bytes) => buffer_address(position, bytes.len()),
        });
        for argument in &layout.list {
            let bits = match argument.kind {
                ArgumentKind::Buffer { .. } | ArgumentKind::Value => given.next().unwrap_or(0),
                ArgumentKind::GroupCount(axis) => self.groups[usize::from(axis)].into(),
                ArgumentKind::GroupSize(axis) => self.group_size[usize::from(axis)].into(),
                ArgumentKind::GridAxes => self.axes().into(),
                ArgumentKind::SharedBase => Region::Shared.middle() >> 32,
                ArgumentKind::PrivateBase => Region::Private.middle() >> 32,
                ArgumentKind::OtherHidden => continue,
            };
            let bytes = &mut arguments[argument.offset as usize..][..argument.size as usize];
            bytes.iter_mut().zip(u64::to_le_bytes(bits)).for_each(|(to, from)| *to = from);
        }
        let names = self.parameters().map(|parameter| parameter.name.as_str()).collect();
        GlobalMemory { buffers, names, segments, arguments, packet: self.packet() }
    }

    fn grid_size(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.groups[axis] * self.group_size[axis])
    }

    fn axes(&self) -> u16 {
        self.grid_size().iter().rposition(|&threads| threads > 1).unwrap_or(0) as u16 + 1
    }

    /// HSA's kernel dispatch packet.
    fn packet(&self) -> Vec<u8> {
        const KERNEL_DISPATCH: u16 = 2;
        let descriptor = &self.loaded.kernel.descriptor;
        let ([width, height, depth], [x, y, z]) = (self.group_size.map(|side| side as u16), self.grid_size());
        let shorts = [KERNEL_DISPATCH, self.axes(), width, height, depth, 0].into_iter().flat_map(u16::to_le_bytes);
        let words = [x, y, z, descriptor.scratch_bytes, descriptor.shared_bytes].into_iter().flat_map(u32::to_le_bytes);
        shorts
            .chain(words)
            .chain([0, Region::Arguments.middle(), 0, 0].into_iter().flat_map(u64::to_le_bytes))
            .collect()
    }

    /// The registers of the wave that starts with the group's thread `first_thread`.
    pub(crate) fn registers(&self, group: [u32; 3], first_thread: u32) -> Box<Registers> {
        let (target, descriptor) = (self.loaded.target, &self.loaded.kernel.descriptor);
        let (entry, inputs) = (descriptor.entry(target), descriptor.inputs);
        let mut registers = Box::new(Registers::new(target, self.vgprs()));
        let lanes = target.lanes().min(self.threads() - first_thread);
        let [x, y, z] = group.map(u64::from);
        let (y, z) = match target.has_architected_group_ids() {
            true if inputs.group_ids[2] => (z << 16 | y & 0xffff, z << 16 | y & 0xffff),
            _ => (y, z),
        };
        let private_bytes = self.private_bytes() as u64;
        for (reg, bits) in [
            (Some(Reg::EXEC), first_lanes(lanes)),
            (entry.scratch_resource.map(|resource| resource.part(0, 2)), SWIZZLE_ENABLE | SCRATCH_BASE),
            (entry.scratch_resource.map(|resource| resource.part(2, 2)), ADD_THREAD_ID << 32 | u64::from(u32::MAX)),
            (entry.dispatch_pointer, Region::Packet.middle()),
            (entry.argument_pointer, Region::Arguments.middle()),
            (entry.dispatch_id, 0),
            (entry.flat_scratch_init, if target.major() < 9 { private_bytes << 32 } else { SCRATCH_BASE }),
            (entry.scratch_size, private_bytes),
            (entry.group_ids[0], x),
            (entry.group_ids[1], y),
            (entry.group_ids[2], z),
            (entry.scratch_wave_offset, SCRATCH_WAVE_OFFSET),
            (target.has_architected_scratch().then_some(Reg::FLAT_SCRATCH), WAVE_SCRATCH),
        ] {
            reg.into_iter().for_each(|reg| registers.set_scalar(reg, bits));
        }
        for lane in 0..lanes {
            let id = coordinates((first_thread + lane).into(), self.group_size);
            for (axis, &coordinate) in id.iter().enumerate().take(usize::from(inputs.last_thread_axis) + 1) {
                let (index, shift) = if target.has_packed_thread_ids() { (0, 10 * axis) } else { (axis, 0) };
                registers.define_row(FIRST_VGPR + index, 1 << lane)[lane as usize] |= coordinate << shift;
            }
        }
        registers
    }
}

//! The note from which a runtime learns each kernel's arguments and needs.

use std::borrow::Cow;

use gk_isa::Target;
use serde::{Deserialize, Serialize};

use crate::{Argument, ArgumentKind, Arguments, Kernel};

pub(crate) const NOTE_NAME: &[u8] = b"AMDGPU";
pub(crate) const NOTE_TYPE: u32 = 32;
pub(crate) const DESCRIPTOR_SUFFIX: &str = ".kd";

#[derive(Serialize, Deserialize)]
pub(crate) struct Metadata<'a> {
    #[serde(rename = "amdhsa.kernels", borrow)]
    pub kernels: Vec<KernelEntry<'a>>,
    #[serde(rename = "amdhsa.target", default)]
    target: String,
    #[serde(rename = "amdhsa.version")]
    version: [u32; 2],
}

#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub(crate) struct KernelEntry<'a> {
    #[serde(rename = ".args", borrow)]
    arguments: Vec<ArgumentEntry<'a>>,
    #[serde(rename = ".group_segment_fixed_size")]
    shared_bytes: u32,
    #[serde(rename = ".kernarg_segment_align")]
    argument_alignment: u32,
    #[serde(rename = ".kernarg_segment_size")]
    argument_bytes: u32,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_group_threads: u32,
    #[serde(rename = ".name")]
    pub name: &'a str,
    #[serde(rename = ".private_segment_fixed_size")]
    scratch_bytes: u32,
    #[serde(rename = ".reqd_workgroup_size", skip_serializing_if = "Option::is_none")]
    pub group_size: Option<[u32; 3]>,
    #[serde(rename = ".sgpr_count")]
    pub sgprs: u32,
    #[serde(rename = ".symbol", borrow)]
    pub symbol: Cow<'a, str>,
    #[serde(rename = ".uniform_work_group_size")]
    whole_groups_only: u32,
    #[serde(rename = ".vgpr_count")]
    pub vgprs: u32,
    #[serde(rename = ".wavefront_size")]
    lanes: u32,
    #[serde(rename = ".workgroup_processor_mode", skip_serializing_if = "Option::is_none", skip_deserializing)]
    wgp_mode: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct ArgumentEntry<'a> {
    #[serde(rename = ".actual_access", default, skip_serializing_if = "str::is_empty")]
    access: &'a str,
    #[serde(rename = ".address_space", default, skip_serializing_if = "str::is_empty")]
    address_space: &'a str,
    #[serde(rename = ".name", default, skip_serializing_if = "str::is_empty")]
    name: &'a str,
    #[serde(rename = ".offset")]
    offset: u32,
    #[serde(rename = ".size")]
    size: u32,
    #[serde(rename = ".value_kind")]
    kind: &'a str,
}

const READ_ONLY: &str = "read_only";
const KINDS: [(ArgumentKind, &str); 12] = [
    (ArgumentKind::Buffer { writable: true }, "global_buffer"),
    (ArgumentKind::Buffer { writable: false }, "global_buffer"),
    (ArgumentKind::Value, "by_value"),
    (ArgumentKind::GroupCount(0), "hidden_block_count_x"),
    (ArgumentKind::GroupCount(1), "hidden_block_count_y"),
    (ArgumentKind::GroupCount(2), "hidden_block_count_z"),
    (ArgumentKind::GroupSize(0), "hidden_group_size_x"),
    (ArgumentKind::GroupSize(1), "hidden_group_size_y"),
    (ArgumentKind::GroupSize(2), "hidden_group_size_z"),
    (ArgumentKind::GridAxes, "hidden_grid_dims"),
    (ArgumentKind::SharedBase, "hidden_shared_base"),
    (ArgumentKind::PrivateBase, "hidden_private_base"),
];

pub(crate) fn target_id(target: Target) -> String {
    format!("amdgcn-amd-amdhsa--{}", target.name())
}

impl<'a> Metadata<'a> {
    pub fn new(target: Target, kernels: &[&'a Kernel]) -> Self {
        let kernels = kernels.iter().map(|kernel| KernelEntry::new(target, kernel)).collect();
        Metadata { kernels, target: target_id(target), version: [1, 2] }
    }
}

impl<'a> KernelEntry<'a> {
    fn new(target: Target, kernel: &'a Kernel) -> Self {
        KernelEntry {
            arguments: kernel.arguments.list.iter().map(ArgumentEntry::new).collect(),
            shared_bytes: kernel.descriptor.shared_bytes,
            argument_alignment: 8,
            argument_bytes: kernel.arguments.size,
            max_group_threads: kernel.max_group_threads,
            name: &kernel.name,
            scratch_bytes: kernel.descriptor.scratch_bytes,
            group_size: kernel.group_size,
            sgprs: kernel.sgprs,
            symbol: [&kernel.name, DESCRIPTOR_SUFFIX].concat().into(),
            whole_groups_only: 1,
            vgprs: kernel.vgprs,
            lanes: target.lanes(),
            wgp_mode: (target.major() >= 10).then_some(1),
        }
    }

    pub fn arguments(&self) -> Arguments {
        Arguments { list: self.arguments.iter().map(ArgumentEntry::argument).collect(), size: self.argument_bytes }
    }
}

impl<'a> ArgumentEntry<'a> {
    fn new(argument: &'a Argument) -> Self {
        ArgumentEntry {
            access: if argument.kind == (ArgumentKind::Buffer { writable: false }) { READ_ONLY } else { "" },
            address_space: if matches!(argument.kind, ArgumentKind::Buffer { .. }) { "global" } else { "" },
            name: &argument.name,
            offset: argument.offset,
            size: argument.size,
            kind: KINDS.iter().find(|(kind, _)| *kind == argument.kind).map_or("hidden_none", |(_, name)| name),
        }
    }

    fn argument(&self) -> Argument {
        let kind = match KINDS.iter().find(|(_, name)| *name == self.kind) {
            Some((ArgumentKind::Buffer { .. }, _)) => ArgumentKind::Buffer { writable: self.access != READ_ONLY },
            Some(&(kind, _)) => kind,
            None if self.kind.starts_with("hidden_") => ArgumentKind::OtherHidden,
            None => ArgumentKind::Value,
        };
        Argument { name: self.name.to_owned(), kind, offset: self.offset, size: self.size }
    }
}

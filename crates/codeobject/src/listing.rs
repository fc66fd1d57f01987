//! A code object as text that LLVM's assembler turns into the same code, descriptors and metadata.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use gk_isa::{Decoded, Label, Operand, Target};
use serde_json::Value;

use crate::Kernel;
use crate::descriptor::{Raw, fields::*};
use crate::metadata::{Metadata, target_id};
use crate::write::{CODE_ALIGNMENT, end_padding};

pub fn listing(target: Target, kernels: &[&Kernel]) -> String {
    fmt::from_fn(|f| file(f, target, kernels)).to_string()
}

fn file(f: &mut Formatter<'_>, target: Target, kernels: &[&Kernel]) -> fmt::Result {
    writeln!(f, "\t.amdgcn_target \"{}\"\n\t.amdhsa_code_object_version 5", target_id(target))?;
    for (index, kernel) in kernels.iter().enumerate() {
        // In quotes, no name can be taken for a register or a directive.
        let name = Value::from(kernel.name.as_str());
        writeln!(f, "\n\t.text\n\t.globl {name}\n\t.protected {name}\n\t.type {name},@function")?;
        writeln!(f, "\t.p2align {}\n{name}:", CODE_ALIGNMENT.ilog2())?;
        let (instructions, tables) = kernel.code.split_at(kernel.code.len() - kernel.table_words);
        code(f, target, instructions, &format!(".LBB{index}_"))?;
        tables.iter().try_for_each(|word| writeln!(f, "\t.long {word:#010x}"))?;
        writeln!(f, "\t.size {name}, {}\n\n\t.rodata\n\t.p2align {}", 4 * kernel.code.len(), Raw::BYTES.ilog2())?;
        writeln!(f, "\t.amdhsa_kernel {name}")?;
        descriptor(f, target, kernel)?;
        writeln!(f, "\t.end_amdhsa_kernel")?;
    }
    if let Some(padding) = end_padding(target) {
        writeln!(f, "\n\t.text\n\t.p2alignl {}, {:#x}", padding.alignment.ilog2(), padding.word)?;
        writeln!(f, "\t.fill {}, 4, {:#x}", padding.bytes / 4, padding.word)?;
    }
    f.write_str("\n\t.amdgpu_metadata\n---")?;
    yaml(f, &serde_json::to_value(Metadata::new(target, kernels)).map_err(|_| fmt::Error)?, "\n")?;
    f.write_str("\n...\n\t.end_amdgpu_metadata\n")
}

/// Each instruction's index in the code. A word that starts none stands alone.
fn instructions(target: Target, code: &[u32]) -> impl Iterator<Item = (usize, Option<Decoded>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, decoded) = (next, gk_isa::decode(target, code, next).ok());
        next += decoded.map_or(1, |decoded| decoded.words);
        (at < code.len()).then_some((at, decoded))
    })
}

fn code(f: &mut Formatter<'_>, target: Target, code: &[u32], label_prefix: &str) -> fmt::Result {
    let destinations = instructions(target, code).filter_map(|(_, decoded)| decoded?.inst.label());
    let mut labels: BTreeMap<u32, u32> = destinations.map(|label| (label.0, 0)).collect();
    labels.values_mut().zip(0..).for_each(|(number, index)| *number = index);
    for (at, decoded) in instructions(target, code) {
        if let Some(number) = labels.get(&(4 * at as u32)) {
            writeln!(f, "{label_prefix}{number}:")?;
        }
        let Some(Decoded { mut inst, dual, .. }) = decoded else {
            writeln!(f, "\t.long {:#010x}", code[at])?;
            continue;
        };
        if let Some(label) = inst.label() {
            inst.srcs[0] = Operand::Label(Label(labels[&label.0]));
        }
        write!(f, "\t{}", inst.display_with_labels(target, label_prefix))?;
        dual.map_or(Ok(()), |dual| write!(f, " :: {}", dual.display(target)))?;
        writeln!(f)?;
    }
    Ok(())
}

fn descriptor(f: &mut Formatter<'_>, target: Target, kernel: &Kernel) -> fmt::Result {
    let raw = Raw::new(target, kernel, 0);
    let (major, architected) = (target.major(), target.has_architected_scratch());
    let flat_scratch = kernel.descriptor.inputs.flat_scratch_init;
    let directives = [
        ("group_segment_fixed_size", raw.get(SHARED_BYTES), true),
        ("private_segment_fixed_size", raw.get(SCRATCH_BYTES), true),
        ("kernarg_size", raw.get(ARGUMENT_BYTES), true),
        ("user_sgpr_count", raw.get(USER_SGPRS), true),
        ("user_sgpr_private_segment_buffer", 1, raw.is_set(SCRATCH_RESOURCE)),
        ("user_sgpr_dispatch_ptr", 1, raw.is_set(DISPATCH_POINTER)),
        ("user_sgpr_queue_ptr", 1, raw.is_set(QUEUE_POINTER)),
        ("user_sgpr_kernarg_segment_ptr", 1, raw.is_set(ARGUMENT_POINTER)),
        ("user_sgpr_dispatch_id", 1, raw.is_set(DISPATCH_ID)),
        ("user_sgpr_flat_scratch_init", 1, flat_scratch),
        ("user_sgpr_private_segment_size", 1, raw.is_set(SCRATCH_SIZE)),
        ("wavefront_size32", raw.get(WAVE32), major >= 10),
        ("enable_private_segment", 1, raw.is_set(SCRATCH) && architected),
        ("system_sgpr_private_segment_wavefront_offset", 1, raw.is_set(SCRATCH) && !architected),
        ("system_sgpr_workgroup_id_x", raw.get(GROUP_IDS[0]), true),
        ("system_sgpr_workgroup_id_y", 1, raw.is_set(GROUP_IDS[1])),
        ("system_sgpr_workgroup_id_z", 1, raw.is_set(GROUP_IDS[2])),
        ("system_vgpr_workitem_id", raw.get(LAST_THREAD_AXIS), true),
        ("next_free_vgpr", kernel.vgprs, true),
        ("next_free_sgpr", kernel.sgprs.saturating_sub(target.extra_sgprs(flat_scratch)), true),
        ("accum_offset", raw.matrix_offset(), target.has_unified_vgprs()),
        ("reserve_flat_scratch", flat_scratch.into(), !architected),
        ("float_denorm_mode_32", raw.get(F32_DENORMALS), true),
        ("float_denorm_mode_16_64", raw.get(OTHER_DENORMALS), true),
        ("ieee_mode", raw.get(IEEE), major < 12),
        ("workgroup_processor_mode", raw.get(WGP_MODE), major >= 10),
        ("memory_ordered", raw.get(MEMORY_ORDERED), major >= 10),
        ("forward_progress", raw.get(FORWARD_PROGRESS), major >= 10),
        ("inst_pref_size", raw.get(PREFETCH_LINES), major >= 11),
    ];
    let mut wanted = directives.into_iter().filter(|&(.., wanted)| wanted);
    wanted.try_for_each(|(name, value, _)| writeln!(f, "\t\t.amdhsa_{name} {value}"))
}

/// `line` starts a new line at the value's own depth.
fn yaml(f: &mut Formatter<'_>, value: &Value, line: &str) -> fmt::Result {
    let deeper = format!("{line}  ");
    match value {
        Value::Object(map) => map.iter().try_for_each(|(key, value)| {
            write!(f, "{line}{key}:")?;
            yaml(f, value, &deeper)
        }),
        Value::Array(items) if items.iter().any(Value::is_object) => items.iter().try_for_each(|item| {
            write!(f, "{line}-")?;
            yaml(f, item, &deeper)
        }),
        // Without the tag, LLVM reads a name such as `n` as a boolean, even in quotes.
        Value::String(_) => write!(f, " !str {value}"),
        _ => write!(f, " {value}"),
    }
}

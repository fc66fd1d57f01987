//! What a kernel compiles to.

use gk_db::compile::{Compiled, Target, compiled};
use gk_db::{Item, ItemKind, TextRange, lowered, typed};
use gk_hir::Body;
use rustc_hash::FxHashSet;

use crate::Analysis;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lens {
    pub kernel: String,
    /// That of its name.
    pub range: TextRange,
    /// Registers, shared memory and occupancy, or why there are no figures.
    pub summary: String,
}

impl<'a> Analysis<'a> {
    pub fn lenses(self) -> Vec<Lens> {
        let (compilable, target) = (self.compilable(), self.options.target);
        let lens = |kernel| {
            let summary = match self.code(kernel, &compilable) {
                Ok(code) => resources(code, target, typed(self.db, kernel).group_size.iter().product()),
                Err(cause) => cause,
            };
            let (kernel, range) = (self.db.name(kernel).to_owned(), self.db.range(kernel, Body::HEADER));
            Lens { kernel, range, summary: format!("{}: {summary}", target.name()) }
        };
        self.db.kernels(self.file).into_iter().filter(|&kernel| !self.db.name(kernel).is_empty()).map(lens).collect()
    }

    pub fn assembly(self, name: &str) -> Result<String, String> {
        let kernel = self.db.kernels(self.file).into_iter().find(|&kernel| self.db.name(kernel) == name);
        let code = self.code(kernel.ok_or(format!("there is no kernel `{name}`"))?, &self.compilable())?;
        Ok(match self.options.target {
            Target::Amd(target) => gk_codeobject::listing(target, code.as_amd().map(|code| &code.kernel).as_slice()),
            Target::Nvidia(target) => gk_ptx::module(target, code.as_ptx()),
        })
    }

    fn code(self, kernel: Item, compilable: &impl Fn(Item) -> bool) -> Result<&'a Compiled, String> {
        if !compilable(kernel) {
            return Err("not compiled, because of errors".to_owned());
        }
        compiled(self.db, kernel, self.options).as_deref().map_err(|error| error.message.clone())
    }

    /// Says whether a kernel is free of errors, with the functions that it calls and with the constants.
    pub(crate) fn compilable(self) -> impl Fn(Item) -> bool {
        let errors = self.db.diagnostics(self.file);
        let entries =
            errors.iter().filter_map(|error| self.db.items_in(self.file, TextRange::empty(error.at.start())).first());
        let broken: Vec<_> = entries.collect();
        let all_are_broken = errors.len() >= gk_db::MAX_DIAGNOSTICS
            || errors.iter().any(|error| error.code == gk_db::Code::TooMuchCode)
            || broken.iter().any(|entry| entry.kind == Some(ItemKind::Const));
        let names: FxHashSet<_> = broken.into_iter().map(|entry| &*entry.name).collect();
        move |kernel| {
            let is_sound = |name| !names.contains(name);
            !all_are_broken
                && is_sound(self.db.name(kernel))
                && lowered(self.db, kernel).origins.inlined().all(is_sound)
        }
    }
}

fn resources(code: &Compiled, target: Target, threads: u32) -> String {
    match (code, target) {
        (Compiled::Amd(code), Target::Amd(target)) => {
            let gk_codeobject::Kernel { vgprs, sgprs, ref descriptor, .. } = code.kernel;
            let (shared, scratch) = (descriptor.shared_bytes, descriptor.scratch_bytes);
            let scratch = if scratch > 0 { format!(", {scratch} B scratch") } else { String::new() };
            let waves = target.occupancy(vgprs, sgprs, shared, threads);
            format!("{vgprs} VGPRs, {sgprs} SGPRs, {shared} B shared{scratch}, occupancy {waves} waves a SIMD")
        }
        _ => {
            format!("{} B shared; the driver assigns the registers", code.as_ptx().map_or(0, |code| code.shared_bytes))
        }
    }
}

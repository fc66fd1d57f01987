//! Gathers the errors of every stage, and puts them on the text.

use gk_hir::{Body, NodeId};
use gk_lower::Lowered;
use gk_ssa::Origin;
use gk_syntax::{Code, Diagnostic, ItemKind, TextRange};

use crate::{Database, File, Item, built, causes, lowered, scope, typed};

/// No more than this are reported about a file.
pub const MAX_DIAGNOSTICS: usize = 1000;
/// The limit on the sum of [`Lowered::size`] over a file's kernels.
pub const MAX_FILE_CODE_SIZE: u64 = 4 * gk_lower::MAX_KERNEL_SIZE;

impl Database {
    /// Every error in a file, in the order of the text. A file that has none can be compiled.
    pub fn diagnostics(&self, file: File) -> Vec<Diagnostic> {
        if let Some(error) = self.refusal(file) {
            return vec![error.clone()];
        }
        let (mut errors, mut size) = (Vec::new(), 0);
        for (entry, clean) in self.outline(file).iter().zip(self.clean_sizes(file)) {
            size += clean.get().copied().unwrap_or_else(|| {
                let (earlier, is_readable) = (errors.len(), self.item_errors(entry.item, &mut errors));
                let is_kernel = entry.kind == Some(ItemKind::Kernel);
                let size = if is_kernel { self.kernel_errors(entry.item, is_readable, &mut errors).size } else { 0 };
                if errors.len() == earlier {
                    _ = clean.set(size);
                }
                size
            });
            if size > MAX_FILE_CODE_SIZE {
                let message =
                    format!("the file is too large: the limit is {MAX_FILE_CODE_SIZE} nodes, with calls inlined");
                errors.push(Diagnostic::new(Code::TooMuchCode, self.range(entry.item, Body::HEADER), message));
            }
            if size > MAX_FILE_CODE_SIZE || errors.len() >= MAX_DIAGNOSTICS {
                break;
            }
        }
        if errors.len() < MAX_DIAGNOSTICS {
            errors.extend(self.errors_across_items(file).take(MAX_DIAGNOSTICS));
        }
        errors.sort_by_key(|error| (error.at.start(), error.at.end(), error.code.as_str()));
        // An error in a function comes once for each call.
        errors.dedup_by_key(|error| (error.at, error.code));
        errors.truncate(MAX_DIAGNOSTICS);
        errors
    }

    pub(crate) fn is_clean_around_kernels(&self, file: File) -> bool {
        let is_clean = |item| built(self, item).errors.is_empty() && typed(self, item).errors.is_empty();
        self.refusal(file).is_none()
            && self.outline(file).iter().all(|entry| entry.kind == Some(ItemKind::Kernel) || is_clean(entry.item))
            && self.errors_across_items(file).next().is_none()
    }

    /// Says whether the item is free of syntax errors.
    fn item_errors(&self, item: Item, errors: &mut Vec<Diagnostic>) -> bool {
        let (built, typed) = (built(self, item), typed(self, item));
        if built.errors.is_empty() && typed.errors.is_empty() {
            return true;
        }
        let (text, start) = (item.text(self), self.start(item));
        let is_syntax = |error: &&Diagnostic| matches!(error.code, Code::Syntax | Code::ForeignSyntax | Code::TooDeep);
        let broken: Vec<_> = built.errors.iter().filter(is_syntax).map(|error| broken_range(text, error)).collect();
        let of_types = typed.errors.iter().map(|error| error.locate(|&node| built.source_map[node]));
        // What the parser made of a broken line says nothing about what its author meant.
        let of_types = of_types.filter(|error| broken.iter().all(|line| line.intersect(error.at).is_none()));
        errors.extend(built.errors.iter().cloned().chain(of_types).map(|error| error.locate(|&range| range + start)));
        broken.is_empty()
    }

    fn kernel_errors(&self, kernel: Item, is_readable: bool, errors: &mut Vec<Diagnostic>) -> &Lowered {
        let lowered = lowered(self, kernel);
        if is_readable {
            let violations = if lowered.has_demands { &causes::violations(self, kernel)[..] } else { &[] };
            errors.extend(lowered.errors.iter().chain(violations).map(|error| self.locate_error(kernel, error)));
        }
        lowered
    }

    fn errors_across_items(&self, file: File) -> impl Iterator<Item = Diagnostic> {
        let duplicates = scope::duplicates(self, file).iter().map(|&(item, first)| {
            let message = format!("two items are called `{}`", self.name(item));
            Diagnostic::new(Code::DuplicateName, self.range(item, Body::HEADER), message)
                .with_label(self.range(first, Body::HEADER), "the first is here")
        });
        let cycle = |&(item, node): &scope::Cycle, verb: &str| {
            let name = built(self, item).body.name_of(node).unwrap_or_default();
            let through =
                if name == self.name(item) { String::new() } else { format!(", through `{}`", self.name(item)) };
            Diagnostic::new(Code::Recursion, self.range(item, node), format!("`{name}` {verb} itself{through}"))
        };
        let calls = scope::recursive_calls(self, file).iter();
        duplicates
            .chain(scope::constants(self, file).cycles.iter().map(move |it| cycle(it, "depends on")))
            .chain(calls.map(move |it| cycle(it, "calls").with_help("every call is inlined: write a loop")))
    }

    /// Where a node of an item is in the file.
    pub fn range(&self, item: Item, node: NodeId) -> TextRange {
        built(self, item).source_map[node] + self.start(item)
    }

    /// The item and node that an origin in a kernel's SSA stands for. An unknown origin gives the kernel's name.
    pub fn site(&self, kernel: Item, origin: Origin) -> (Item, NodeId) {
        let site = lowered(self, kernel).origins.site(origin);
        let function = site.call.and_then(|_| scope::definition(self, kernel.file(self), &site.body[site.body.name]));
        (function.unwrap_or(kernel), site.node)
    }

    /// Where an origin in a kernel's SSA is in the file.
    pub fn locate(&self, kernel: Item, origin: Origin) -> TextRange {
        let (item, node) = self.site(kernel, origin);
        self.range(item, node)
    }

    pub fn locate_error(&self, kernel: Item, error: &Diagnostic<Origin>) -> Diagnostic {
        error.locate(|&origin| self.locate(kernel, origin))
    }
}

/// The text that a syntax error makes unreliable: its line, or all that follows where the parser gave up.
fn broken_range(text: &str, error: &Diagnostic) -> TextRange {
    let at = usize::from(error.at.start());
    let (start, end) = match error.code {
        Code::TooDeep => (0, None),
        _ => (text[..at].rfind('\n').map_or(0, |newline| newline + 1), text[at..].find('\n').map(|length| at + length)),
    };
    TextRange::new((start as u32).into(), (end.unwrap_or(text.len()) as u32).into())
}

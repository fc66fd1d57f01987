//! The inputs: files, cut into items.

use std::ops::Range;
use std::sync::OnceLock;

use gk_syntax::{Chunk, Code, Diagnostic, ItemKind, TextRange, TextSize};
use rustc_hash::FxHashMap;
use salsa::Setter;

use crate::{Database, scope};

/// The most constants, functions and kernels in a file.
pub const MAX_ITEMS: usize = 100_000;
/// That of the default target.
const DEFAULT_WAVE_SIZE: u32 = 32;

#[salsa::input(debug)]
pub struct File {
    /// It changes only when an item comes, goes or is renamed.
    pub(crate) outline: Vec<Outline>,
    /// What the uniformity of its kernels is judged for.
    #[returns(copy)]
    pub wave_size: u32,
    /// It changes with every edit, so no query reads it.
    layout: Layout,
}

/// One [`Chunk`] of a file. It keeps its identity while its text is edited, and while it moves.
#[salsa::input(debug)]
pub struct Item {
    #[returns(copy)]
    pub file: File,
    #[returns(deref)]
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    pub item: Item,
    /// `None` for text that holds no item.
    pub kind: Option<ItemKind>,
    pub name: Box<str>,
}

#[derive(Debug, Default)]
pub struct Layout {
    text: String,
    /// Where each entry of the outline starts.
    starts: Vec<usize>,
    /// For each entry, its lowered size once it is known to have no errors. No kernel can give another item an error, so
    /// this outlives edits to other kernels, and saves asking salsa about every item after each of them.
    clean: Vec<OnceLock<u64>>,
    /// Says that the file is past a limit. It then has no items.
    refusal: Option<Box<Diagnostic>>,
    /// Items that are in the file no more. Inputs are never freed, so they are used again.
    spare: Vec<Item>,
}

impl Database {
    pub fn add_file(&mut self, text: impl Into<String>) -> File {
        let file = File::new(self, Vec::new(), DEFAULT_WAVE_SIZE, Layout::default());
        self.set_text(file, text);
        file
    }

    /// Costs a comparison of the two texts, and a scan of the items that differ.
    pub fn set_text(&mut self, file: File, text: impl Into<String>) {
        let text = text.into();
        if text == self.text(file) {
            return;
        }
        let mut layout = file.set_layout(self).to(Layout::default());
        let rescanned = gk_syntax::check_size(&text).and_then(|()| rescan(&layout, file.outline(self), &text));
        layout.refusal = rescanned.as_ref().err().cloned();
        let (replaced, chunks) = rescanned.unwrap_or((0..layout.starts.len(), Vec::new()));
        let old = file.outline(self)[replaced.clone()].iter().map(|entry| (entry.kind, entry.item.text(self)));
        let new = chunks.iter().map(|chunk| (chunk.kind, &text[chunk.range]));
        let is_definition = |item: &(_, _)| item.0 != Some(ItemKind::Kernel);
        if !old.filter(is_definition).eq(new.filter(is_definition)) {
            layout.clean.fill(OnceLock::new());
        }
        layout.clean.splice(replaced.clone(), chunks.iter().map(|_| OnceLock::new()));
        let entries = self.assign_items(file, replaced.clone(), &chunks, &text, &mut layout.spare);
        if file.outline(self)[replaced.clone()] != entries {
            let mut outline = file.set_outline(self).to(Vec::new());
            outline.splice(replaced.clone(), entries);
            file.set_outline(self).to(outline);
        }
        layout.starts[replaced.end..].iter_mut().for_each(|start| *start = *start + text.len() - layout.text.len());
        layout.starts.splice(replaced, chunks.iter().map(|chunk| usize::from(chunk.range.start())));
        layout.text = text;
        file.set_layout(self).to(layout);
    }

    /// Finds an item for each new chunk: the replaced one of the same name if there is one.
    fn assign_items(
        &mut self,
        file: File,
        replaced: Range<usize>,
        chunks: &[Chunk],
        text: &str,
        spare: &mut Vec<Item>,
    ) -> Vec<Outline> {
        let name = |chunk: &Chunk| chunk.name.map_or("", |name| &text[name]);
        let old = &file.outline(self)[replaced];
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        old.iter().rev().for_each(|entry| by_name.entry(&*entry.name).or_default().push(entry.item));
        let kept: Vec<_> = chunks.iter().map(|chunk| by_name.get_mut(name(chunk))?.pop()).collect();
        spare.extend(by_name.into_values().flatten());
        let entry = |(chunk, kept): (&Chunk, Option<Item>)| {
            let chunk_text = &text[chunk.range];
            let item = match kept.or_else(|| spare.pop()) {
                Some(item) if item.text(self) == chunk_text => item,
                Some(item) => {
                    item.set_text(self).to(chunk_text.to_owned());
                    item
                }
                None => Item::new(self, file, chunk_text.to_owned()),
            };
            Outline { item, kind: chunk.kind, name: name(chunk).into() }
        };
        chunks.iter().zip(kept).map(entry).collect()
    }

    /// Uniformity depends on it: `local_id.x / 32` is uniform in waves of 32 lanes, but not of 64. The default is 32.
    pub fn set_wave_size(&mut self, file: File, lanes: u32) {
        if file.wave_size(self) != lanes {
            file.set_wave_size(self).to(lanes);
            let mut layout = file.set_layout(self).to(Layout::default());
            layout.clean.fill(OnceLock::new());
            file.set_layout(self).to(layout);
        }
    }

    pub(crate) fn clean_sizes(&self, file: File) -> &[OnceLock<u64>] {
        &file.layout(self).clean
    }

    pub(crate) fn refusal(&self, file: File) -> Option<&Diagnostic> {
        file.layout(self).refusal.as_deref()
    }

    pub fn text(&self, file: File) -> &str {
        &file.layout(self).text
    }

    /// In the order of the text.
    pub fn outline(&self, file: File) -> &[Outline] {
        file.outline(self)
    }

    /// In the order of the text.
    pub fn kernels(&self, file: File) -> Vec<Item> {
        self.outline(file).iter().filter(|entry| entry.kind == Some(ItemKind::Kernel)).map(|entry| entry.item).collect()
    }

    pub fn name(&self, item: Item) -> &str {
        &self.outline(item.file(self))[scope::position(self, item)].name
    }

    /// Where the item's text starts in its file.
    pub fn start(&self, item: Item) -> TextSize {
        TextSize::new(item.file(self).layout(self).starts[scope::position(self, item)] as u32)
    }

    /// The items whose text touches a range.
    pub fn items_in(&self, file: File, range: TextRange) -> &[Outline] {
        let starts = &file.layout(self).starts;
        let first = starts.partition_point(|&start| start < range.start().into()).saturating_sub(1);
        &self.outline(file)[first..starts.partition_point(|&start| start <= range.end().into())]
    }

    /// What follows `// run:` in the comments before a kernel.
    pub fn run_line(&self, kernel: Item) -> Option<&str> {
        let text = kernel.text(self);
        let header = gk_syntax::tokens(text).take_while(|token| token.0 != gk_syntax::SyntaxKind::KernelKw);
        let lines = header.filter_map(|(_, range)| text[range].strip_prefix("//")?.trim_start().strip_prefix("run:"));
        lines.last().map(str::trim)
    }
}

/// The entries of the outline that an edit replaces, and the chunks that take their place.
fn rescan(old: &Layout, outline: &[Outline], text: &str) -> Result<(Range<usize>, Vec<Chunk>), Box<Diagnostic>> {
    let prefix = common_prefix(old.text.as_bytes(), text.as_bytes());
    let suffix = common_suffix(&old.text.as_bytes()[prefix..], &text.as_bytes()[prefix..]);
    // A chunk's end depends on the text up to the next function's name, so go back past one whole function.
    let touched = old.starts.partition_point(|&start| start < prefix).saturating_sub(1);
    let is_function = |entry: &Outline| matches!(entry.kind, Some(ItemKind::Fn | ItemKind::Kernel));
    let first = outline[..touched].iter().rposition(is_function).unwrap_or(0);
    let (mut replaced, mut chunks) = (first..outline.len(), Vec::new());
    for chunk in gk_syntax::chunks(text, old.starts.get(first).copied().unwrap_or(0)).take(MAX_ITEMS + 1) {
        let rest = text.len() - usize::from(chunk.range.end());
        chunks.push(chunk);
        if (1..=suffix).contains(&rest)
            && let Ok(last) = old.starts[first..].binary_search(&(old.text.len() - rest))
        {
            replaced.end = first + last;
            break;
        }
    }
    if outline.len() - replaced.len() + chunks.len() > MAX_ITEMS {
        let message = format!("the file is too large: the limit is {MAX_ITEMS} kernels, functions and constants");
        return Err(Box::new(Diagnostic::new(Code::FileTooLarge, TextRange::default(), message)));
    }
    Ok((replaced, chunks))
}

/// Whole blocks are compared first, which is many times faster than single bytes.
const BLOCK: usize = 512;

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let skipped = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    skipped + a[skipped..].iter().zip(&b[skipped..]).take_while(|(a, b)| a == b).count()
}

fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let skipped = BLOCK * a.rchunks_exact(BLOCK).zip(b.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|text| text[..text.len() - skipped].iter().rev());
    skipped + a.zip(b).take_while(|(a, b)| a == b).count()
}

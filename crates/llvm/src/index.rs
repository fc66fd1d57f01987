//! What functions refer to, wherever in the file it is written. One quick pass finds it by how lines begin.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::Target;
use crate::lexer::{Cursor, Result, Token, unquote};
use crate::syntax::Attributes;

/// The number of a metadata node, as in `!7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct MetadataId(u32);

impl MetadataId {
    pub fn parse(token: &str) -> Option<Self> {
        token.strip_prefix('!')?.parse().ok().map(MetadataId)
    }
}

pub(crate) struct Index<'t> {
    text: &'t str,
    pub target: Target,
    groups: FxHashMap<&'t str, Attributes<'t>>,
    /// Where each node's `=` is.
    nodes: FxHashMap<MetadataId, usize>,
    /// Where each function's parameters begin.
    functions: FxHashMap<&'t str, usize>,
    /// How many lines each definition has.
    lengths: FxHashMap<&'t str, usize>,
    /// The functions that `!nvvm.annotations` calls kernels.
    pub annotated_kernels: FxHashSet<&'t str>,
}

impl<'t> Index<'t> {
    /// `start` is past any byte order mark.
    pub fn new(text: &'t str, start: usize) -> Result<Self> {
        let (groups, nodes, functions, lengths, annotated_kernels) = Default::default();
        let mut index = Index { text, target: Target::Amdgpu, groups, nodes, functions, lengths, annotated_kernels };
        let mut next = start;
        // The latest function, and the number of its first line.
        let mut latest = None;
        for (number, end) in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).enumerate() {
            let line = text[next..end].trim_ascii_start();
            next = end + 1;
            match line.as_bytes() {
                [b'!', ..] => index.add_node(line, end),
                [b'}', ..] => index.lengths.extend(latest.take().map(|(name, first)| (name, number - first))),
                [b'd', ..] if line.starts_with("declare ") || line.starts_with("define ") => {
                    latest = Some((index.add_function(end - line.len(), end), number));
                }
                [b'a', ..] if line.starts_with("attributes ") => index.add_group(end - line.len(), end)?,
                [b't', ..] if line.starts_with("target triple") && line.contains("\"nvptx") => {
                    index.target = Target::Nvptx
                }
                _ => {}
            }
        }
        Ok(index)
    }

    pub fn lines_of(&self, function: &str) -> usize {
        self.lengths.get(function).copied().unwrap_or(0)
    }

    fn add_node(&mut self, line: &'t str, end: usize) {
        let Some((name, node)) = line.split_once('=') else { return };
        if let Some(id) = MetadataId::parse(name.trim_end()) {
            self.nodes.insert(id, end - node.len());
        }
        if let Some((before, _)) = node.split_once(r#", !"kernel", i32 1"#) {
            let function = before.split_once('@').and_then(|(_, rest)| rest.split(',').next());
            self.annotated_kernels.extend(function.map(unquote));
        }
    }

    /// This and the next keep to one line. Reading on would let each of many broken lines scan the whole file.
    fn add_group(&mut self, start: usize, end: usize) -> Result {
        let (mut cursor, mut attributes) = (Cursor::new(&self.text[..end], start), Attributes::default());
        cursor.bump();
        let name = cursor.take(Token::AttributeGroup, "`#` and a number")?;
        cursor.expect("=")?;
        cursor.expect("{")?;
        while !cursor.at("}") && cursor.token != Token::End {
            cursor.attribute(&mut attributes)?;
        }
        self.groups.insert(name, attributes);
        Ok(())
    }

    /// Gives its name.
    fn add_function(&mut self, start: usize, end: usize) -> &'t str {
        let mut cursor = Cursor::new(&self.text[..end], start);
        while !matches!(cursor.token, Token::Global | Token::End) {
            cursor.bump();
        }
        let name = unquote(cursor.bump().trim_start_matches('@'));
        self.functions.insert(name, cursor.start());
        name
    }

    /// Reads one attribute or group.
    pub fn attribute(&self, cursor: &mut Cursor<'t>, attributes: &mut Attributes<'t>) -> Result {
        if cursor.token != Token::AttributeGroup {
            return cursor.attribute(attributes);
        }
        // Like LLVM, take a group that is not defined for an empty one.
        attributes.add(self.groups.get(cursor.bump()).copied().unwrap_or_default());
        Ok(())
    }

    pub fn attributes_of(&self, function: &str) -> Result<Attributes<'t>> {
        let mut attributes = Attributes::default();
        if let Some(mut cursor) = self.functions.get(function).map(|&start| Cursor::new(self.text, start)) {
            cursor.skip()?;
            while !cursor.at_line_end() && !cursor.at("{") {
                self.attribute(&mut cursor, &mut attributes)?;
            }
        }
        Ok(attributes)
    }

    /// The first tokens of a node, which hold every field that is read. A node may be asked for often, and be long.
    pub fn node(&self, id: MetadataId) -> impl Iterator<Item = &'t str> + use<'t> {
        let mut cursor = self.nodes.get(&id).map(|&start| Cursor::new(self.text, start));
        std::iter::from_fn(move || Some(cursor.as_mut().filter(|cursor| !cursor.at_line_end())?.bump())).take(32)
    }
}

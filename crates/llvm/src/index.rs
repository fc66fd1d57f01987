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
    /// The functions that `!nvvm.annotations` calls kernels.
    pub annotated_kernels: FxHashSet<&'t str>,
}

impl<'t> Index<'t> {
    pub fn new(text: &'t str) -> Result<Self> {
        let (groups, nodes, functions, annotated_kernels) = Default::default();
        let mut index = Index { text, target: Target::Amdgpu, groups, nodes, functions, annotated_kernels };
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            let line = line.trim_start_matches([' ', '\t', '\u{feff}']);
            if line.starts_with('!') {
                index.add_node(line, end);
            } else if ["attributes ", "declare ", "define ", "target "].iter().any(|start| line.starts_with(start)) {
                index.add(line, end - line.len())?;
            }
        }
        Ok(index)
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

    fn add(&mut self, line: &'t str, start: usize) -> Result {
        let mut cursor = Cursor::new(self.text, start);
        match cursor.bump() {
            "target" if cursor.at("triple") && line.contains("\"nvptx") => self.target = Target::Nvptx,
            "attributes" => {
                let (name, mut attributes) =
                    (cursor.take(Token::AttributeGroup, "`#` and a number")?, Attributes::default());
                cursor.expect("=")?;
                cursor.expect("{")?;
                // A group lies on one line. Reading on would let each of many broken ones scan the whole file.
                let mut cursor = Cursor::new(&self.text[..start + line.len()], cursor.start().min(start + line.len()));
                while !cursor.at("}") && cursor.token != Token::End {
                    cursor.attribute(&mut attributes)?;
                }
                self.groups.insert(name, attributes);
            }
            "declare" | "define" => {
                let mut cursor = Cursor::new(&self.text[..start + line.len()], start);
                while !matches!(cursor.token, Token::Global | Token::End) {
                    cursor.bump();
                }
                let name = unquote(cursor.bump().trim_start_matches('@'));
                self.functions.insert(name, cursor.start());
            }
            _ => {}
        }
        Ok(())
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

//! Generates the syntax kinds and the typed syntax tree from `crates/syntax/gk.ungram`.

use std::fmt::Write;
use std::path::PathBuf;

use heck::{ToSnakeCase, ToUpperCamelCase};
use ungrammar::{Grammar, Node, Rule};

const HEADER: &str = "//! Generated from `gk.ungram` by `cargo xtask codegen`. Do not edit.\n\n";

/// Keywords that the lexer takes for names, and the parser knows by their place.
const CONTEXTUAL_KEYWORDS: &[&str] = &["shared", "step", "uniform"];

/// The kinds that the grammar leaves out, and those whose text varies, with their lexer rules.
const OTHER_KINDS: &str = r#"    #[regex(r"[ \t\r\n]+")] Whitespace,
    #[token("//", lexer::line_comment)] LineComment,
    #[token("/*", lexer::block_comment)] BlockComment,
    #[regex("[a-zA-Z][a-zA-Z0-9_]*|_[a-zA-Z0-9_]+")] Ident,
    #[regex("[0-9]", lexer::number)] Number,
    #[token("'", lexer::rest_of_name)] LabelName,
    Unknown,
    Eof,
"#;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        for (path, text) in generated_files()? {
            std::fs::write(path, text)?;
        }
        Ok(())
    }
}

fn generated_files() -> anyhow::Result<[(PathBuf, String); 2]> {
    let root = crate::project_root().join("crates/syntax");
    let grammar: Grammar = std::fs::read_to_string(root.join("gk.ungram"))?.parse()?;
    Ok([(root.join("src/generated/kind.rs"), kinds(&grammar)?), (root.join("src/generated/ast.rs"), ast(&grammar)?)])
}

/// The name of a token that varies, as in `#ident`.
fn varying(token: &str) -> Option<&str> {
    token.strip_prefix('#').filter(|name| !name.is_empty())
}

fn token_kind(token: &str) -> String {
    const PUNCTUATION: &str = "+Plus -Minus *Star /Slash %Percent &Amp |Pipe ^Caret !Bang <Lt >Gt =Eq .Dot ,Comma \
        :Colon ;Semicolon #Pound _Underscore (LParen )RParen [LBracket ]RBracket {LBrace }RBrace";
    let name = |symbol| PUNCTUATION.split(' ').find_map(|entry| entry.strip_prefix(symbol));
    match varying(token) {
        Some(name) => name.to_upper_camel_case(),
        None => token.chars().map(name).collect::<Option<_>>().unwrap_or_else(|| token.to_upper_camel_case() + "Kw"),
    }
}

/// The nodes that an enum is one of. Any other node has none.
fn variants(grammar: &Grammar, node: Node) -> Vec<Node> {
    let Rule::Alt(rules) = &grammar[node].rule else { return Vec::new() };
    rules.iter().filter_map(|rule| if let Rule::Node(node) = rule { Some(*node) } else { None }).collect()
}

fn kinds(grammar: &Grammar) -> Result<String, std::fmt::Error> {
    let fixed = grammar.tokens().map(|token| grammar[token].name.as_str()).filter(|token| varying(token).is_none());
    let (mut declarations, mut texts) = (OTHER_KINDS.to_owned(), String::new());
    for token in fixed {
        let rule = if CONTEXTUAL_KEYWORDS.contains(&token) { String::new() } else { format!("#[token({token:?})] ") };
        writeln!(declarations, "    {rule}{},", token_kind(token))?;
        writeln!(texts, "            Self::{} => {token:?},", token_kind(token))?;
    }
    // The first of the nodes: text that the parser passed over after an error.
    declarations.push_str("    Skipped,\n");
    for node in grammar.iter().filter(|&node| variants(grammar, node).is_empty()) {
        writeln!(declarations, "    {},", grammar[node].name)?;
    }
    let names: Vec<_> = declarations.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    let all: String = names.chunks(4).map(|row| format!("        Self::{}\n", row.join(" Self::"))).collect();
    Ok(format!(
        "{HEADER}use crate::lexer;

/// The kind of a token or a node.
#[derive(logos::Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u16)]
pub enum SyntaxKind {{
{declarations}}}

impl SyntaxKind {{
    pub const ALL: &[Self] = &[
{all}    ];

    /// The text of a keyword or of punctuation.
    pub fn text(self) -> Option<&'static str> {{
        Some(match self {{
{texts}            _ => return None,
        }})
    }}
}}
"
    ))
}

fn ast(grammar: &Grammar) -> Result<String, std::fmt::Error> {
    let mut out = format!("{HEADER}use crate::cursor::{{AstNode, Node, Token, ast_enum, ast_node}};\n");
    out.push_str("use crate::SyntaxKind as K;\n");
    for node in grammar.iter() {
        let name = &grammar[node].name;
        let variants: Vec<_> = variants(grammar, node).iter().map(|&variant| grammar[variant].name.as_str()).collect();
        if !variants.is_empty() {
            let rows: String = variants.chunks(8).map(|row| format!("    {},\n", row.join(", "))).collect();
            writeln!(out, "\nast_enum!({name}:\n{rows});")?;
            continue;
        }
        writeln!(out, "\nast_node!({name});")?;
        let mut accessors = Accessors { grammar, earlier: Vec::new(), text: String::new() };
        accessors.visit(&grammar[node].rule, None, false)?;
        if !accessors.text.is_empty() {
            writeln!(out, "impl<'a> {name}<'a> {{\n{}}}", accessors.text)?;
        }
    }
    Ok(out)
}

struct Accessors<'a> {
    grammar: &'a Grammar,
    /// The types of the node fields seen so far.
    earlier: Vec<Node>,
    text: String,
}

impl Accessors<'_> {
    fn visit(&mut self, rule: &Rule, label: Option<&str>, repeats: bool) -> std::fmt::Result {
        match (rule, label) {
            (Rule::Labeled { label, rule }, _) => self.visit(rule, Some(label), repeats),
            (Rule::Opt(rule), _) => self.visit(rule, label, repeats),
            (Rule::Rep(rule), _) => self.visit(rule, label, true),
            (Rule::Seq(rules), _) => rules.iter().try_for_each(|rule| self.visit(rule, None, repeats)),
            (Rule::Node(node), _) => self.node_field(*node, label, repeats),
            (Rule::Token(_), Some(label)) => self.token_field(label, std::slice::from_ref(rule)),
            (Rule::Alt(tokens), Some(label)) => self.token_field(label, tokens),
            (Rule::Token(_) | Rule::Alt(_), None) => Ok(()),
        }
    }

    fn token_field(&mut self, label: &str, tokens: &[Rule]) -> std::fmt::Result {
        let kind = |rule: &Rule| match rule {
            Rule::Token(token) => format!("K::{}", token_kind(&self.grammar[*token].name)),
            _ => panic!("`{label}` must be a choice of tokens"),
        };
        let kinds = tokens.iter().map(kind).collect::<Vec<_>>().join(" | ");
        writeln!(
            self.text,
            "    #[inline] pub fn {label}(self) -> Option<Token<'a>> {{ self.0.token(|it| matches!(it, {kinds})) }}"
        )
    }

    /// A field is found by counting the children that it could be confused with.
    fn node_field(&mut self, node: Node, label: Option<&str>, repeats: bool) -> std::fmt::Result {
        let ty = &self.grammar[node].name;
        let name = label.map_or_else(|| ty.to_snake_case() + if repeats { "s" } else { "" }, str::to_owned);
        let covers = |earlier: &&Node| **earlier == node || variants(self.grammar, **earlier).contains(&node);
        let rivals: Vec<_> = self.earlier.iter().filter(covers).collect();
        let (result, body) = match rivals.first() {
            _ if repeats => ("impl Iterator<Item = ", "self.0.children()".to_owned()),
            None => ("Option<", "self.0.children().next()".to_owned()),
            Some(&&rival) => {
                let (rival, index) = (&self.grammar[rival].name, rivals.len());
                ("Option<", format!("AstNode::cast(self.0.children::<{rival}>().nth({index})?.node())"))
            }
        };
        self.earlier.push(node);
        writeln!(self.text, "    #[inline] pub fn {name}(self) -> {result}{ty}<'a>> {{ {body} }}")
    }
}

#[test]
fn generated_code_is_fresh() {
    for (path, text) in generated_files().unwrap() {
        let committed = std::fs::read_to_string(&path).unwrap();
        assert!(committed.lines().eq(text.lines()), "{} is stale: run `cargo xtask codegen`", path.display());
    }
}

//! What is known of the thing under the cursor.

use gk_db::{Item, Label, TextRange, TextSize, built, lowered, typed, use_divergence};
use gk_divergence::Level;
use gk_hir::builtins::{Builtin, Kind};
use gk_hir::{Body, Constant, Meaning, Node, NodeId, Scalars, Ty};
use gk_ssa::{Op, Scalar, eval};
use gk_syntax::SyntaxKind;

use crate::Analysis;
use crate::highlight::is_control_keyword;
use crate::symbols::Symbol;
use crate::verdicts::{Verdict, conditions};

/// An atomic in a function has a remark for each call. No more than this are shown.
const MOST_REMARKS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub range: TextRange,
    /// A declaration or a type, in gk. Empty for a keyword.
    pub code: String,
    /// This and the findings are Markdown.
    pub docs: String,
    pub findings: Vec<Finding>,
}

/// A verdict or a remark, and the places that explain it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub text: String,
    pub causes: Vec<Label>,
}

impl Analysis<'_> {
    pub fn hover(self, offset: TextSize) -> Option<Hover> {
        let (item, inner) = self.item_at(offset)?;
        let (kind, token) = gk_syntax::tokens(item.text(self.db)).find(|token| token.1.contains(inner))?;
        let hover = match self.name_at(offset) {
            Some((_, node, symbol)) if kind == SyntaxKind::Ident || kind.is_trivia() => {
                self.on_name(item, node, symbol)?
            }
            _ if kind.is_trivia() => return None,
            _ if kind.is_keyword() && kind != SyntaxKind::AsKw => self.on_keyword(item, kind, token)?,
            _ => self.on_expression(item, token)?,
        };
        Some(Hover { range: hover.range + self.db.start(item), ..hover })
    }

    fn on_name(self, item: Item, node: NodeId, symbol: Symbol) -> Option<Hover> {
        let built = built(self.db, item);
        // A function's name stands for its call, and a vector's for the axis after it.
        let is_user = |(_, user): &(NodeId, &Node)| matches!(user, Node::Call { callee: part, .. } | Node::Field { base: part, .. } if *part == node);
        let whole = built.body.nodes.iter().find(is_user).map_or(node, |user| user.0);
        let mut findings: Vec<_> = self.value_finding(item, whole).into_iter().collect();
        let (code, docs) = match symbol {
            Symbol::Word => return None,
            Symbol::Builtin(builtin) => {
                if matches!(builtin.kind, Kind::Atomic(_) | Kind::AtomicUpdate(_)) {
                    findings = self.atomic_findings(item, whole);
                }
                (builtin.signature(), builtin_docs(builtin))
            }
            Symbol::Declared(owner, declaration) => {
                let value =
                    self.constant_value(owner, declaration).map_or(String::new(), |value| format!(" = {value}"));
                (self.declaration(owner, declaration) + &value, self.docs(owner, declaration))
            }
        };
        Some(Hover { range: built.source_map[node], code, docs, findings })
    }

    fn constant_value(self, item: Item, node: NodeId) -> Option<String> {
        let typed = typed(self.db, item);
        let (scalar, bits) = match (typed.types[node], typed.meanings[node], &typed.value) {
            (_, _, Some(Constant { ty: Ty::Scalar(scalar), bits })) if node == Body::HEADER => (*scalar, bits[0]),
            (Ty::Scalar(scalar), Meaning::Bits(bits), _) => (scalar, bits),
            _ => return None,
        };
        Some(match scalar {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::F16 => return None,
            Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
            _ if Scalars::SIGNED.contains(scalar) => eval::signed(scalar.value_type(), bits).to_string(),
            _ => bits.to_string(),
        })
    }

    /// The smallest node around a token.
    fn node_at(self, item: Item, token: TextRange) -> Option<NodeId> {
        let built = built(self.db, item);
        let around =
            built.body.nodes.iter().map(|node| node.0).filter(|&id| built.source_map[id].contains_range(token));
        around.min_by_key(|&id| built.source_map[id].len())
    }

    fn on_expression(self, item: Item, token: TextRange) -> Option<Hover> {
        let (typed, node) = (typed(self.db, item), self.node_at(item, token)?);
        let code = typed.types[node].scalar()?.to_string();
        let findings = self.value_finding(item, node).into_iter().collect();
        Some(Hover { range: built(self.db, item).source_map[node], code, docs: String::new(), findings })
    }

    fn on_keyword(self, item: Item, kind: SyntaxKind, token: TextRange) -> Option<Hover> {
        let (built, node, verdicts) = (built(self.db, item), self.node_at(item, token)?, self.verdicts(&[item]));
        let verdict = if is_control_keyword(kind) {
            let condition =
                conditions(&built.body, node).into_iter().find(|&it| built.source_map[it].start() >= token.end())?;
            verdicts.of_condition(item, &built.body, condition)?
        } else {
            verdicts.of_exit(item, node).filter(|_| built.source_map[node].start() == token.start())?
        };
        let text = match (verdict.level, kind) {
            (Level::Divergent, SyntaxKind::IfKw | SyntaxKind::MatchKw) => {
                "the lanes of a wave may take different paths"
            }
            (Level::Divergent, _) => "the lanes of a wave may leave the loop at different iterations",
            (Level::Wave, _) => "the lanes of a wave go the same way, but other waves may not",
            (Level::Group, _) => "all threads that get here together go the same way",
        };
        Some(Hover {
            range: token,
            code: String::new(),
            docs: String::new(),
            findings: vec![self.finding(verdict, text)],
        })
    }

    fn value_finding(self, item: Item, node: NodeId) -> Option<Finding> {
        let typed = typed(self.db, item);
        typed.types[node].scalar()?;
        let Some(verdict) = self.verdicts(&[item]).of_value(item, node) else {
            let is_argument =
                typed.body.kind == gk_db::ItemKind::Kernel && typed.body[typed.body.params].contains(&node);
            return is_argument
                .then(|| Finding { text: format!("**{}**: a kernel's argument", Level::Group), causes: Vec::new() });
        };
        let text = match verdict.level {
            _ if verdict.is_temporal => "uniform inside its loop, but lanes left the loop at different iterations",
            Level::Divergent => "it may differ between the lanes of a wave",
            Level::Wave => "the same in the lanes of a wave, but it may differ between waves",
            Level::Group => "the same in all the threads of a group",
        };
        Some(self.finding(verdict, text))
    }

    fn finding(self, verdict: Verdict, text: &str) -> Finding {
        Finding { text: format!("**{}**: {text}", verdict.level), causes: self.causes(verdict) }
    }

    /// What the optimizer does with an atomic, in each kernel that has it.
    fn atomic_findings(self, item: Item, call: NodeId) -> Vec<Finding> {
        let (db, compilable) = (self.db, self.compilable());
        let mut findings = Vec::new();
        for kernel in self.kernels_with(&[item]).filter(|&kernel| compilable(kernel)).take(MOST_REMARKS) {
            let function = &lowered(db, kernel).function;
            let remarks = gk_db::compile::remarks(db, kernel, self.options).iter();
            for remark in remarks.filter(|remark| db.site(kernel, remark.origin) == (item, call)).take(MOST_REMARKS) {
                let is_it = |&(_, inst): &(_, gk_ssa::Value)| {
                    function[inst].origin == remark.origin && matches!(function[inst].op, Op::Atomic(..))
                };
                let index = function
                    .instructions()
                    .find(is_it)
                    .map(|(_, inst)| use_divergence(db, kernel).of_operands(inst)[0]);
                let address = index.map_or(String::new(), |level| format!(", with a {level} address"));
                let text = format!(
                    "**In `{}` on {}**{address}: {}",
                    db.name(kernel),
                    self.options.target.name(),
                    remark.message
                );
                let cause = |(origin, message): &(_, String)| Label {
                    at: db.locate(kernel, *origin),
                    message: message.clone(),
                };
                findings.push(Finding { text, causes: remark.causes.iter().map(cause).collect() });
            }
        }
        findings.dedup();
        findings
    }
}

pub(crate) fn builtin_docs(builtin: &Builtin) -> String {
    match builtin.accepts {
        Scalars::ALL => format!("{}\n\n`T` is any scalar type.", builtin.doc),
        types if types.members().next().is_some() => format!("{}\n\n`T` is {types}.", builtin.doc),
        _ => builtin.doc.to_owned(),
    }
}

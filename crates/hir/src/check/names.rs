//! Names that are not locals: items, built-ins, and mistakes.

use gk_ssa::Scalar;
use gk_syntax::{Code, Diagnostic, ItemKind};

use super::expressions::U32;
use super::unify::Term;
use super::{Checker, Constant, Global, Inferred, Meaning};
use crate::builtins::{self, Builtin, Kind};
use crate::{Name, Node, NodeId, Ty, habits};

impl Checker<'_> {
    /// The built-in that a node names, unless a local or an item hides it.
    pub(super) fn builtin(&self, id: NodeId) -> Option<&'static Builtin> {
        let Node::Global(name) = self.body[id] else { return None };
        builtins::find(&self.body[name]).filter(|_| self.environment.lookup(&self.body[name]).is_none())
    }

    pub(super) fn global_value(&mut self, id: NodeId, name: Name) -> Inferred {
        let name = &self.body[name];
        let builtin = match self.environment.lookup(name) {
            Some(Global::Const(constant)) => return constant.map_or(Ty::Error, |it| self.name_constant(id, it)),
            Some(Global::Function(_)) => None,
            None => match builtins::find(name) {
                None => return self.unknown_name(id, name),
                builtin => builtin,
            },
        };
        let (message, help) = match builtin {
            Some(builtin @ Builtin { kind: Kind::Value(_), .. }) => {
                self.meanings[id] = Meaning::Builtin(builtin);
                return U32;
            }
            Some(Builtin { kind: Kind::Vector(_), .. }) => {
                (format!("`{name}` has three axes"), format!("write `{name}.x`"))
            }
            _ => (format!("`{name}` is a function, not a value"), format!("call it: `{name}(..)`")),
        };
        self.error(Diagnostic::new(Code::Misplaced, id, message).with_help(help))
    }

    /// Makes a node stand for a constant.
    pub(super) fn name_constant(&mut self, id: NodeId, constant: &Constant) -> Inferred {
        self.meanings[id] = match constant.ty {
            Ty::Array { .. } => {
                self.tables.push(constant.clone());
                Meaning::Table(self.tables.len() as u32 - 1)
            }
            _ => Meaning::Bits(constant.bits[0]),
        };
        constant.ty.map(Term::Known)
    }

    #[cold]
    pub(super) fn unknown_name(&mut self, id: NodeId, name: &str) -> Inferred {
        let (body, environment) = (self.body, self.environment);
        let is_repeat =
            |error: &Diagnostic<NodeId>| error.code == Code::UnknownName && body.name_of(error.at) == Some(name);
        if self.has_enough_errors() || self.errors.iter().any(is_repeat) {
            return Ty::Error;
        }
        let locals = || body.nodes.iter().filter(|(_, node)| matches!(node, Node::Binding(_))).map(|(id, _)| id);
        let error = Diagnostic::new(Code::UnknownName, id, format!("cannot find `{name}`"));
        self.error(if let Some(local) = locals().find(|&local| body.name_of(local) == Some(name)) {
            error.with_label(local, "this one is not in scope there")
        } else if let Some(spelling) = habits::value(name) {
            error.with_help(format!("in gk, write `{spelling}`"))
        } else if let Some(ty) = Scalar::from_name(name).map(Scalar::name).or(habits::scalar_type(name)) {
            error.with_help(format!("to convert a value, write `x as {ty}`"))
        } else if environment.items().any(|item| item == (ItemKind::Kernel, name)) {
            let message = format!("`{name}` is a kernel, which only the host can launch");
            Diagnostic::new(Code::Misplaced, id, message).with_help("move the code to a `fn`")
        } else {
            let items = environment.items().filter(|item| item.0 != ItemKind::Kernel).map(|item| item.1);
            let earlier = locals().take_while(|&local| local < id).filter_map(|local| body.name_of(local));
            error.with_suggestion(
                name,
                builtins::all().map(|builtin| -> &str { builtin.name }).chain(earlier).chain(items),
            )
        })
    }
}

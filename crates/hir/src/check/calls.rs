//! The types of calls, to functions and to built-ins.

use gk_ssa::{AtomicOp, Ordering, Strategy};
use gk_syntax::{Code, Diagnostic};

use super::unify::Term;
use super::{Checker, Global, Inferred, Meaning};
use crate::builtins::{self, Builtin, Kind, Slot};
use crate::{BindingKind, List, Node, NodeId, Scalars, Signature, Ty, habits};

impl Checker<'_> {
    pub(super) fn call(&mut self, id: NodeId, callee: NodeId, args: List) -> Inferred {
        let args = &self.body[args];
        if let Node::Global(name) = self.body[callee] {
            match self.environment.lookup(&self.body[name]) {
                Some(Global::Function(signature)) => return self.function_call(id, callee, signature, args),
                Some(Global::Const(_)) => {}
                None => {
                    if let Some(builtin) = builtins::find(&self.body[name]).filter(|builtin| builtin.is_function()) {
                        self.meanings[callee] = Meaning::Builtin(builtin);
                        return self.builtin_call(id, builtin, args);
                    }
                }
            }
        }
        self.not_callable(callee);
        self.stray_arguments(args)
    }

    #[cold]
    fn not_callable(&mut self, callee: NodeId) {
        let (receiver, error) = match self.body[callee] {
            Node::Field { base, name } => {
                let help = match (&self.body[name], habits::value(&self.body[name])) {
                    ("len", _) => "a buffer is a bare pointer: pass its length as a parameter".to_owned(),
                    (_, Some(spelling)) => format!("in gk, write `{spelling}`"),
                    (name, _) if name.starts_with("wrapping_") => "integer operators always wrap".to_owned(),
                    (name, _) => format!("call a function by its name alone: `{name}(x)`"),
                };
                (base, Diagnostic::new(Code::ForeignSyntax, callee, "gk has no methods").with_help(help))
            }
            _ => {
                let what = self.body.name_of(callee).map_or("this".to_owned(), |name| format!("`{name}`"));
                let error = Diagnostic::new(Code::Misplaced, callee, format!("{what} is not a function"));
                match self.body[callee] {
                    Node::Local(binding) => (callee, error.with_label(binding, "it is this variable")),
                    _ => (callee, error),
                }
            }
        };
        if self.infer(receiver) != Ty::Error {
            self.error(error);
        }
    }

    /// Looks for further errors in the arguments of a call that is wrong as a whole.
    #[cold]
    fn stray_arguments(&mut self, args: &[NodeId]) -> Inferred {
        for &arg in args {
            let is_word = |word| Ordering::from_name(word).is_some() || Strategy::from_name(word).is_some();
            match self.body[arg] {
                Node::Ref { operand, .. } => _ = self.infer(operand),
                Node::Global(name) if is_word(&self.body[name]) => {}
                _ => _ = self.infer(arg),
            }
        }
        Ty::Error
    }

    #[cold]
    fn wrong_count(&mut self, id: NodeId, name: &str, expected: usize, args: &[NodeId], help: Option<String>) {
        let plural = if expected == 1 { "" } else { "s" };
        let message = format!("`{name}` takes {expected} argument{plural}, not {}", args.len());
        self.error(Diagnostic { help, ..Diagnostic::new(Code::BadArguments, id, message) });
        self.stray_arguments(args);
    }

    fn function_call(&mut self, id: NodeId, callee: NodeId, signature: &Signature, args: &[NodeId]) -> Inferred {
        self.meanings[callee] = Meaning::Function;
        if !signature.is_whole {
            return self.stray_arguments(args);
        }
        if args.len() != signature.params.len() {
            self.wrong_count(id, self.body.name_of(callee).unwrap_or_default(), signature.params.len(), args, None);
            return Ty::Error;
        }
        for (&arg, param) in args.iter().zip(&signature.params) {
            let found = match self.infer(arg) {
                Ty::Array { element, .. } if self.is_shared(arg) => Ty::Buffer { element, mutable: true },
                found => found,
            };
            self.coerce(arg, found, param.map(Term::Known));
        }
        signature.result.map(Term::Known)
    }

    pub(super) fn is_shared(&self, id: NodeId) -> bool {
        self.body.binding(id).is_some_and(|binding| binding.kind == BindingKind::Shared)
    }

    fn builtin_call(&mut self, id: NodeId, builtin: &'static Builtin, args: &[NodeId]) -> Inferred {
        let required = builtin.params.iter().filter(|param| !param.1.is_optional()).count();
        if !(required..=builtin.params.len()).contains(&args.len()) {
            self.wrong_count(id, builtin.name, required, args, Some(format!("it is `{}`", builtin.signature())));
            return Ty::Error;
        }
        // The first argument that mentions `T` decides it.
        let mut t: Option<Inferred> = None;
        for (&arg, &(_, slot)) in args.iter().zip(builtin.params) {
            match (slot, t) {
                (Slot::T, Some(ty)) => t = Some(if self.demand(arg, ty) { ty } else { Ty::Error }),
                (Slot::T, None) => {
                    let found = self.infer(arg);
                    t = Some(self.accepted(arg, found, builtin));
                }
                (Slot::Place, _) => {
                    let found = self.atomic_place(arg);
                    t = Some(self.accepted(arg, found, builtin));
                }
                (Slot::BitsOfT, _) => t = Some(self.float_with_bits(arg, builtin)),
                (Slot::Fixed(scalar), _) => _ = self.demand(arg, Ty::Scalar(Term::Known(scalar))),
                (Slot::Ordering | Slot::OptionalOrdering, _) => self.ordering(arg, builtin),
                (Slot::OptionalStrategy, _) => self.strategy(arg),
                (Slot::Unit, _) => {}
            }
        }
        match (builtin.result, t) {
            (Slot::Unit, _) => Ty::Unit,
            (Slot::Fixed(scalar), _) => Ty::Scalar(Term::Known(scalar)),
            (Slot::BitsOfT, Some(Ty::Scalar(float))) => Ty::Scalar(self.variables.bits_of(float)),
            (_, t) => t.unwrap_or(Ty::Error),
        }
    }

    fn accepted(&mut self, arg: NodeId, found: Inferred, builtin: &Builtin) -> Inferred {
        match found {
            Ty::Scalar(term) if self.variables.narrow(term, builtin.accepts) => found,
            _ => {
                self.require(arg, found, builtin.accepts, &format!("`{}`", builtin.name)).map_or(Ty::Error, Ty::Scalar)
            }
        }
    }

    fn float_with_bits(&mut self, arg: NodeId, builtin: &Builtin) -> Inferred {
        let float = self.variables.fresh(builtin.accepts);
        let bits = self.variables.bits_of(float);
        let allowed: Scalars = self.variables.candidates(bits);
        let Some(found) = self.operand(arg, allowed, "`from_bits`") else { return Ty::Error };
        self.variables.unify(bits, found);
        self.variables.link_widths(float, bits);
        Ty::Scalar(float)
    }

    /// The type of the element in `&memory[index]`.
    fn atomic_place(&mut self, arg: NodeId) -> Inferred {
        let element = if let Node::Ref { operand, .. } = self.body[arg] { operand } else { arg };
        let found = self.infer(element);
        let misplaced = |message| Diagnostic::new(Code::Misplaced, arg, message);
        match self.body[element] {
            _ if found == Ty::Error => found,
            Node::Index { .. } if element == arg => {
                self.error(misplaced("an atomic takes a reference to its element").with_help("write `&` before it"))
            }
            Node::Index { base, .. } if self.is_shared(base) || matches!(self.types[base], Ty::Buffer { .. }) => {
                self.check_writable(base);
                found
            }
            _ => {
                let error = misplaced("an atomic works on an element of a `&mut` buffer or of a shared array");
                self.error(error.with_help("write `&buffer[index]`"))
            }
        }
    }

    fn ordering(&mut self, arg: NodeId, builtin: &Builtin) {
        let allows = |ordering: &Ordering| match builtin.kind {
            Kind::Fence => *ordering != Ordering::Relaxed,
            Kind::Atomic(AtomicOp::Load) => !matches!(ordering, Ordering::Release | Ordering::AcqRel),
            Kind::Atomic(AtomicOp::Store) => !matches!(ordering, Ordering::Acquire | Ordering::AcqRel),
            _ => true,
        };
        match self.body.name_of(arg).and_then(Ordering::from_name).filter(allows) {
            Some(ordering) => self.meanings[arg] = Meaning::Ordering(ordering),
            None => {
                let words = Ordering::ALL.iter().copied().filter(allows).map(Ordering::name);
                self.bad_word(arg, &format!("an ordering of `{}`", builtin.name), words.collect());
            }
        }
    }

    fn strategy(&mut self, arg: NodeId) {
        match self.body.name_of(arg).and_then(Strategy::from_name) {
            Some(strategy) => self.meanings[arg] = Meaning::Strategy(strategy),
            None => self.bad_word(arg, "a strategy", Strategy::ALL.iter().map(|strategy| strategy.name()).collect()),
        }
    }

    #[cold]
    fn bad_word(&mut self, arg: NodeId, what: &str, words: Vec<&str>) {
        if self.body[arg] != Node::Missing {
            let error = Diagnostic::new(Code::BadArguments, arg, format!("expected {what}: `{}`", words.join("`, `")));
            self.error(error.with_suggestion(self.body.name_of(arg).unwrap_or_default(), words));
        }
    }
}

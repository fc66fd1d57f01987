//! Type inference. An unknown scalar type is the set of types that it may still be, and each use narrows the set.

use gk_ssa::Scalar;
use gk_syntax::{Code, Diagnostic};
use smallvec::SmallVec;

use super::{Checker, Inferred};
use crate::semantics::bits_of;
use crate::{Literal, Node, NodeId, Scalars, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Known(Scalar),
    Variable(u32),
}

#[derive(Clone, Copy)]
enum State {
    Open(Scalars),
    Same(Term),
}

#[derive(Default)]
pub(super) struct Variables {
    states: SmallVec<State, 32>,
    /// Pairs of a float and the integer that holds its bits.
    bit_casts: Vec<(Term, Term)>,
}

impl Variables {
    #[inline]
    pub(super) fn fresh(&mut self, candidates: Scalars) -> Term {
        self.states.push(State::Open(candidates));
        Term::Variable(self.states.len() as u32 - 1)
    }

    /// The term that stands for all those equal to this one, and what it may be.
    #[inline]
    fn resolve(&mut self, mut term: Term) -> (Term, Scalars) {
        loop {
            let index = match term {
                Term::Known(scalar) => return (term, Scalars::single(scalar)),
                Term::Variable(index) => index as usize,
            };
            match self.states[index] {
                State::Open(candidates) => return (term, candidates),
                State::Same(next) => term = next,
            }
            // Halves the path, for the next search.
            if let Term::Variable(next) = term
                && let State::Same(after) = self.states[next as usize]
            {
                (self.states[index], term) = (State::Same(after), after);
            }
        }
    }

    pub(super) fn candidates(&mut self, term: Term) -> Scalars {
        self.resolve(term).1
    }

    /// The type, or the default if it is still open.
    #[inline]
    pub(super) fn settled(&mut self, term: Term) -> Scalar {
        match self.resolve(term) {
            (Term::Known(scalar), _) => scalar,
            (_, candidates) => candidates.preferred(),
        }
    }

    /// This and `unify` change nothing if they fail.
    #[inline]
    pub(super) fn narrow(&mut self, term: Term, allowed: Scalars) -> bool {
        let (term, candidates) = self.resolve(term);
        let left = candidates.and(allowed);
        if let (Term::Variable(index), false) = (term, left.is_empty()) {
            self.states[index as usize] = State::Open(left);
        }
        !left.is_empty()
    }

    #[inline]
    pub(super) fn unify(&mut self, a: Term, b: Term) -> bool {
        if a == b {
            return true;
        }
        let ((a, of_a), (b, of_b)) = (self.resolve(a), self.resolve(b));
        let (index, candidates, kept) = match (a, b) {
            _ if a == b => return true,
            (_, Term::Variable(index)) => (index, of_b, a),
            (Term::Variable(index), _) => (index, of_a, b),
            _ => return false,
        };
        let fits = self.narrow(kept, candidates);
        if fits {
            self.states[index as usize] = State::Same(kept);
        }
        fits
    }

    /// The type of a float's bits.
    pub(super) fn bits_of(&mut self, float: Term) -> Term {
        let bits = self.fresh(Scalars::of(&[Scalar::U16, Scalar::U32, Scalar::U64]));
        self.bit_casts.push((float, bits));
        self.link_widths(float, bits);
        bits
    }

    pub(super) fn link_widths(&mut self, float: Term, bits: Term) {
        let (floats, integers) = (self.candidates(float), self.candidates(bits));
        let pairs = floats.iter().filter_map(|float| Some([float, bits_of(float)?]));
        let fitting = pairs.filter(|&[_, bits]| integers.contains(bits));
        let allowed = fitting.fold(Scalars::of(&[]), |set, pair| set.or(Scalars::of(&pair)));
        self.narrow(float, allowed);
        self.narrow(bits, allowed);
    }

    pub(super) fn bit_cast_count(&self) -> usize {
        self.bit_casts.len()
    }

    /// Passes widths along the bit casts from the `first` on, both ways.
    pub(super) fn settle_bit_casts(&mut self, first: usize) {
        let casts = first..self.bit_casts.len();
        for index in casts.clone().chain(casts.rev()) {
            let (float, bits) = self.bit_casts[index];
            self.link_widths(float, bits);
        }
    }
}

impl Checker<'_> {
    /// Checks an expression that must have this type.
    #[inline]
    pub(super) fn demand(&mut self, id: NodeId, expected: Inferred) -> bool {
        let found = self.infer(id);
        self.coerce(id, found, expected)
    }

    #[inline]
    pub(super) fn coerce(&mut self, id: NodeId, found: Inferred, expected: Inferred) -> bool {
        let fits = match (found, expected) {
            (Ty::Scalar(a), Ty::Scalar(b)) => self.variables.unify(b, a),
            (Ty::Error | Ty::Never, _) | (_, Ty::Error) | (Ty::Unit, Ty::Unit) => true,
            (Ty::Buffer { element: a, mutable }, Ty::Buffer { element: b, mutable: needs_mutable }) => {
                (mutable || !needs_mutable) && self.variables.unify(b, a)
            }
            (Ty::Array { element: a, length }, Ty::Array { element: b, length: needed }) => {
                length == needed && self.variables.unify(b, a)
            }
            _ => false,
        };
        if !fits {
            self.mismatch(id, found, expected);
        }
        fits
    }

    /// The scalar type of an operand that must be one of `allowed`. `user` says what takes the operand.
    #[inline]
    pub(super) fn require(&mut self, id: NodeId, found: Inferred, allowed: Scalars, user: &str) -> Option<Term> {
        match found {
            Ty::Scalar(term) if self.variables.narrow(term, allowed) => return Some(term),
            Ty::Never => {
                self.types[id] = Ty::Scalar(self.variables.fresh(allowed));
                return self.types[id].scalar();
            }
            Ty::Error => {}
            _ => self.bad_operand(id, found, allowed, user),
        }
        None
    }

    #[cold]
    fn bad_operand(&mut self, id: NodeId, found: Inferred, allowed: Scalars, user: &str) {
        let needed = match allowed {
            Scalars::ALL => "a scalar".to_owned(),
            Scalars::ANY_INTEGER => "an integer".to_owned(),
            _ if allowed == Scalars::ANY_INTEGER.or(Scalars::BOOL) => "an integer or `bool`".to_owned(),
            _ => allowed.to_string(),
        };
        let message = format!("{user} takes {needed}, not {}", self.describe(found));
        let mut error = Diagnostic::new(Code::BadOperand, id, message);
        if let Ty::Scalar(term) = found
            && self.variables.candidates(term).is_within(Scalars::STORAGE)
        {
            error = error.with_help(STORAGE_HELP);
        }
        self.error(error);
    }

    pub(super) fn describe(&mut self, ty: Inferred) -> String {
        let ty = ty.map(|term| self.variables.candidates(term));
        let name = |set: Scalars| match set.iter().collect::<Vec<_>>()[..] {
            [scalar] => scalar.name(),
            _ if set.is_within(Scalars::SIGNED) => "{signed integer}",
            _ if set.is_within(Scalars::ANY_INTEGER) => "{integer}",
            _ if set.is_within(Scalars::ANY_FLOAT) => "{float}",
            _ => "{scalar}",
        };
        match ty.map(name) {
            Ty::Unit => "no value".to_owned(),
            ty => format!("`{ty}`"),
        }
    }

    #[cold]
    fn mismatch(&mut self, mut id: NodeId, found: Inferred, expected: Inferred) {
        while let Node::Block { tail: Some(tail), .. } = self.body[id] {
            id = tail;
        }
        let message = format!("expected {}, found {}", self.describe(expected), self.describe(found));
        let help = self.conversion_help(id, found, expected);
        self.error(Diagnostic { help, ..Diagnostic::new(Code::TypeMismatch, id, message) });
    }

    fn conversion_help(&mut self, id: NodeId, found: Inferred, expected: Inferred) -> Option<String> {
        let help = match (found, expected) {
            (Ty::Scalar(from), Ty::Scalar(to)) => return Some(self.scalar_help(id, from, to)),
            (Ty::Scalar(_), Ty::Unit) => "to drop the value, end the statement with `;`",
            (Ty::Unit, Ty::Scalar(_)) => match self.body[id] {
                Node::If { otherwise: None, .. } => "an `if` that gives a value needs an `else`",
                Node::Assign { operator: None, .. } => "to compare, write `==`",
                Node::Block { .. } => "a block's value is its last expression, with no `;` after it",
                _ => return None,
            },
            (Ty::Array { .. }, Ty::Buffer { .. }) => "pass an array as `&name` or `&mut name`",
            _ => return None,
        };
        Some(help.to_owned())
    }

    fn scalar_help(&mut self, id: NodeId, from: Term, to: Term) -> String {
        let (is_open, to) = (self.variables.candidates(from).iter().count() > 1, self.variables.settled(to));
        match (self.body[id], self.variables.settled(from)) {
            (_, _) if to == Scalar::Bool => "compare it with zero: `x != 0`".to_owned(),
            (Node::Literal(Literal::Integer { magnitude, negative, .. }), _) if Scalars::ANY_FLOAT.contains(to) => {
                format!("write `{}{magnitude}.0`", if negative { "-" } else { "" })
            }
            (Node::Literal(Literal::Integer { negative: true, .. }), _) if is_open => {
                format!("`{to}` has no negative values; the one with all bits set is `{to}::MAX`")
            }
            (Node::Binary { .. }, _) if is_open && Scalars::STORAGE.contains(to) => STORAGE_HELP.to_owned(),
            _ => format!("there are no implicit conversions: write `as {to}`"),
        }
    }
}

const STORAGE_HELP: &str = "8- and 16-bit types are for storage: compute in 32 bits, and convert with `as`";

//! The shape of each kind of syntax node.

use gk_syntax::SyntaxKind::{self, *};
use gk_syntax::{SyntaxElement, SyntaxNode};

use crate::gaps::{Gap, Trivia};
use crate::layout::{Document, Group, Piece};

/// Array elements up to this long share lines.
const SHORT_ELEMENT: usize = 10;

/// The tree must be free of errors.
pub(crate) fn document<'t>(text: &'t str, root: &SyntaxNode) -> Document<'t> {
    let mut formatter = Formatter { text, out: Document::default() };
    let (items, end) = formatter.children(root);
    formatter.lines(&items);
    end.write_after(Gap::Paragraph, &mut formatter.out);
    formatter.out
}

struct Child<'t> {
    before: Trivia<'t>,
    element: SyntaxElement,
}

impl Child<'_> {
    fn kind(&self) -> SyntaxKind {
        self.element.kind()
    }
}

struct Formatter<'t> {
    text: &'t str,
    out: Document<'t>,
}

impl<'t> Formatter<'t> {
    /// Also gives the trivia after the last child, which only the root has.
    fn children(&self, node: &SyntaxNode) -> (Vec<Child<'t>>, Trivia<'t>) {
        let (mut children, mut trivia) = (Vec::new(), Trivia::default());
        for element in node.children_with_tokens() {
            if element.kind().is_trivia() {
                trivia.push(element.kind(), &self.text[element.text_range()]);
            } else if element.kind() == MatchArm {
                // An arm's comma separates it from the next, as in any other list.
                let (mut parts, _) = element.as_node().map(|arm| self.children(arm)).unwrap_or_default();
                children.push(Child { before: std::mem::take(&mut trivia), element });
                children.extend(parts.pop_if(|last| last.kind() == Comma));
            } else {
                children.push(Child { before: std::mem::take(&mut trivia), element });
            }
        }
        (children, trivia)
    }

    fn child(&mut self, gap: Gap, child: &Child<'t>) {
        match child.kind() {
            Semicolon | Comma | Colon | RParen | RBracket => child.before.write_after(gap, &mut self.out),
            _ => child.before.write_before(gap, &mut self.out),
        }
        self.element(&child.element);
    }

    fn element(&mut self, element: &SyntaxElement) {
        let Some(node) = element.as_node() else {
            return self.out.extend([Piece::Text(&self.text[element.text_range()])]);
        };
        let (mut children, _) = self.children(node);
        match node.kind() {
            ArgList | ParamList | ArrayExpr => self.list(node.kind(), children),
            Block => {
                let is_value = node.parent().is_some_and(|parent| !has_body(parent.kind()));
                self.grouped(|it| it.block(&children, is_value && is_simple_block(node)));
            }
            IfExpr => self.if_chain(node, &children),
            MatchExpr => self.match_expr(children),
            MatchArm => {
                children.pop_if(|last| last.kind() == Comma);
                self.arm(&children);
            }
            BinaryExpr => self.grouped(|it| it.chain(&children)),
            kind => self.sequence(kind, &children),
        }
    }

    fn grouped(&mut self, write: impl FnOnce(&mut Self)) {
        self.out.extend([Piece::Open(Group::Plain)]);
        write(self);
        self.out.extend([Piece::Close]);
    }

    /// Children that stay on one line, but for the value of an assignment and what is inside them.
    fn sequence(&mut self, parent: SyntaxKind, children: &[Child<'t>]) {
        let Some(first) = children.first() else { return };
        if let [head @ .., last, body] = children
            && matches!(parent, WhileExpr | IfBranch)
            && body.kind() == Block
        {
            self.sequence(parent, head);
            self.condition(last, body);
            return self.element(&body.element);
        }
        self.element(&first.element);
        for (previous, child) in children.iter().zip(&children[1..]) {
            let is_value = match parent {
                LetStmt | Const => previous.kind() == Eq,
                _ => parent == AssignExpr && previous.element.as_token().is_some(),
            };
            if is_value && !child.before.has_comments() {
                self.out.extend([Piece::Open(Group::Hanging), Piece::Indent]);
                self.child(Gap::SpaceOrBreak, child);
                self.out.extend([Piece::Dedent, Piece::Close]);
            } else if is_value && child.before.ends_a_line() {
                self.grouped(|it| it.indented(|it| it.child(Gap::Space, child)));
            } else {
                self.child(gap_between(parent, &previous.element, &child.element), child);
            }
        }
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.out.extend([Piece::Indent]);
        write(self);
        self.out.extend([Piece::Dedent]);
    }

    /// Writes up to the body, whose brace gets a line of its own after a condition of several lines.
    fn condition(&mut self, condition: &Child<'t>, body: &Child<'t>) {
        let Some(chain) = condition.element.as_node().filter(|node| node.kind() == BinaryExpr) else {
            self.child(Gap::Space, condition);
            return body.before.write_before(Gap::Space, &mut self.out);
        };
        self.grouped(|it| {
            condition.before.write_before(Gap::Space, &mut it.out);
            it.chain(&it.children(chain).0);
            body.before.write_before(Gap::SpaceOrBreak, &mut it.out);
        });
    }

    /// Operands and operators, with each operator leading a line if they do not fit on one.
    fn chain(&mut self, children: &[Child<'t>]) {
        self.element(&children[0].element);
        self.indented(|it| {
            for child in &children[1..] {
                it.child(if child.element.as_token().is_some() { Gap::SpaceOrBreak } else { Gap::Space }, child);
            }
        });
    }

    /// Items or statements.
    fn lines(&mut self, children: &[Child<'t>]) {
        for (index, child) in children.iter().enumerate() {
            self.child(if index == 0 { Gap::Line } else { Gap::Paragraph }, child);
        }
    }

    fn block(&mut self, children: &[Child<'t>], may_stay_on_one_line: bool) {
        let (head, rest) = children.split_at(if children[0].kind() == Label { 2 } else { 1 });
        let [statements @ .., close] = rest else { return };
        self.sequence(Block, head);
        self.indented(|it| match statements {
            [] => close.before.write_after(Gap::None, &mut it.out),
            [tail] if may_stay_on_one_line => {
                it.child(Gap::SpaceOrBreak, tail);
                close.before.write_after(Gap::SpaceOrBreak, &mut it.out);
            }
            _ => {
                it.lines(statements);
                close.before.write_after(Gap::Paragraph, &mut it.out);
            }
        });
        self.out.extend((statements.is_empty() && close.before.has_comments()).then_some(Piece::Space));
        self.element(&close.element);
    }

    /// `if a { b } else { c }` is on one line if it is a value and fits.
    fn if_chain(&mut self, node: &SyntaxNode, children: &[Child<'t>]) {
        let is_value = node.parent().is_some_and(|parent| parent.kind() != ExprStmt);
        if let [branch, keyword, otherwise] = children
            && let (Some(branch), Some(second)) = (branch.element.as_node(), otherwise.element.as_node())
            && let [start, condition, body] = &self.children(branch).0[..]
            && let Some(first) = body.element.as_node()
            && is_value
            && [first, second].into_iter().all(is_simple_block)
        {
            return self.grouped(|it| {
                it.element(&start.element);
                it.condition(condition, body);
                it.block(&it.children(first).0, true);
                it.child(Gap::Space, keyword);
                otherwise.before.write_before(Gap::Space, &mut it.out);
                it.block(&it.children(second).0, true);
            });
        }
        self.sequence(IfExpr, children);
    }

    fn match_expr(&mut self, mut children: Vec<Child<'t>>) {
        remove_commas(&mut children, |_| true);
        let [keyword, scrutinee, open, arms @ .., close] = &children[..] else { return };
        self.element(&keyword.element);
        self.condition(scrutinee, open);
        self.element(&open.element);
        self.grouped(|it| {
            it.indented(|it| {
                it.lines(arms);
                close.before.write_after(if arms.is_empty() { Gap::None } else { Gap::Paragraph }, &mut it.out);
            });
        });
        self.element(&close.element);
    }

    fn arm(&mut self, children: &[Child<'t>]) {
        let [first, patterns @ .., arrow, body] = children else { return };
        self.element(&first.element);
        for child in patterns {
            self.child(if child.kind() == Pipe { Gap::Fill } else { Gap::Space }, child);
        }
        self.child(Gap::Space, arrow);
        self.child(Gap::Space, body);
        self.out.extend((body.kind() != Block).then_some(Piece::Text(",")));
    }

    /// All on one line, or else an element a line with a comma after each. Short elements of an array share lines.
    fn list(&mut self, kind: SyntaxKind, mut children: Vec<Child<'t>>) {
        let last = children[children.len() - 2].element.clone();
        remove_commas(&mut children, |comma| {
            comma.element == last || !comma.before.has_comments() || comma.before.spans_lines()
        });
        let [open, elements @ .., close] = &children[..] else { return };
        if matches!(elements, [only] if only.kind() == MatchExpr) && !children.iter().any(|it| it.before.has_comments())
        {
            return self.sequence(kind, &children);
        }
        let shares_lines = |child: &Child<'_>| child.element.as_node().is_none_or(is_short);
        let separator =
            if kind == ArrayExpr && elements.iter().all(shares_lines) { Gap::Fill } else { Gap::SpaceOrBreak };
        self.element(&open.element);
        self.grouped(|it| {
            it.indented(|it| {
                for (index, child) in elements.iter().enumerate() {
                    if index == 0 || child.kind() == Comma {
                        it.child(if index == 0 { Gap::Break } else { Gap::None }, child);
                    } else {
                        it.out.extend((elements[index - 1].kind() != Comma).then_some(Piece::Text(",")));
                        it.child(separator, child);
                    }
                }
                it.out.extend((!elements.is_empty()).then_some(Piece::CommaIfBroken));
                close.before.write_after(if elements.is_empty() { Gap::None } else { Gap::Break }, &mut it.out);
            });
            it.element(&close.element);
        });
    }
}

/// Hands the comments before each removed comma to the next child.
fn remove_commas<'t>(children: &mut Vec<Child<'t>>, is_removed: impl Fn(&Child<'t>) -> bool) {
    let mut orphaned = Trivia::default();
    children.retain_mut(|child| {
        child.before.prepend(std::mem::take(&mut orphaned));
        let remove = child.kind() == Comma && is_removed(child);
        if remove {
            orphaned = std::mem::take(&mut child.before);
        }
        !remove
    });
}

fn is_short(node: &SyntaxNode) -> bool {
    let tokens = node.descendants_with_tokens().filter_map(SyntaxElement::into_token);
    let tokens = tokens.filter(|token| !token.kind().is_trivia() && token.kind() != Comma);
    tokens.take(SHORT_ELEMENT + 1).map(|token| token.text().len()).sum::<usize>() <= SHORT_ELEMENT
}

/// Whether a block in such a node is made of statements by nature, and so is never on one line.
fn has_body(kind: SyntaxKind) -> bool {
    matches!(kind, Function | IfBranch | IfExpr | LoopExpr | WhileExpr | ForExpr | ExprStmt)
}

/// Whether this is a block that holds just one expression, and no comment.
fn is_simple_block(node: &SyntaxNode) -> bool {
    let mut kinds = node.children_with_tokens().map(|element| element.kind()).filter(|&kind| kind != Whitespace);
    let is_statement = |kind| matches!(kind, LetStmt | SharedStmt | Const | ExprStmt | IfExpr | RBrace);
    kinds.next() == Some(LBrace)
        && kinds.next().is_some_and(|kind| !is_statement(kind) && !kind.is_trivia())
        && kinds.next() == Some(RBrace)
}

fn gap_between(parent: SyntaxKind, previous: &SyntaxElement, next: &SyntaxElement) -> Gap {
    match (previous.kind(), next.kind()) {
        _ if would_fuse(previous, next) => Gap::Space,
        (Attribute, _) => Gap::Line,
        (_, Semicolon | Colon | RParen | RBracket | ArgList | ParamList | Dot | ColonColon | DotDot | DotDotEq)
        | (LParen | LBracket | Pound | Amp | Minus | Bang | Dot | ColonColon | DotDot | DotDotEq, _) => Gap::None,
        (_, LBracket) if parent == IndexExpr => Gap::None,
        _ => Gap::Space,
    }
}

/// Whether the two would be read as other tokens if they touched, as in `& &x` and `1. ..2`.
fn would_fuse(previous: &SyntaxElement, next: &SyntaxElement) -> bool {
    let last = || previous.as_node().and_then(SyntaxNode::last_token).filter(|token| token.kind() == Number);
    match next.kind() {
        PrefixExpr | RefExpr => {
            next.as_node().and_then(SyntaxNode::first_token).map(|token| token.kind()) == Some(previous.kind())
                && previous.kind() != Bang
        }
        Dot => last().is_some(),
        DotDot | DotDotEq => last().is_some_and(|number| number.text().contains('.')),
        _ => false,
    }
}

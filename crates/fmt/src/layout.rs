//! Chooses line breaks, in linear time: a group stays on one line if it fits, and else takes all of its own breaks.

const WIDTH: usize = 100;
const INDENT: usize = 4;
/// The width of what cannot be on one line.
const UNBOUNDED: usize = WIDTH + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'t> {
    Text(&'t str),
    /// Takes no width, since no choice of breaks would move it.
    LineComment(&'t str),
    /// Dropped at either end of a line.
    Space,
    /// Ends the line, if the group is broken and the line is not empty.
    Break,
    /// Like `Break`, but breaks every group around it.
    Newline,
    BlankLine,
    CommaIfBroken,
    /// This and the next act only in a broken group.
    Indent,
    Dedent,
    Open(Group),
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Plain,
    /// Broken only if that lets all of it fit on the next line. Otherwise the groups inside it break instead.
    Hanging,
}

#[derive(Default)]
pub(crate) struct Document<'t> {
    pieces: Vec<Piece<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Flat,
    Broken,
    /// Not broken, though the groups inside may be.
    Loose,
}

impl<'t> Document<'t> {
    pub(crate) fn extend(&mut self, pieces: impl IntoIterator<Item = Piece<'t>>) {
        self.pieces.extend(pieces);
    }

    /// For each group, last first: its width on one line, with what follows it up to the next place to break.
    fn group_widths(&self) -> Vec<usize> {
        let (mut widths, mut open_groups) = (Vec::new(), Vec::new());
        let (mut to_end, mut to_break) = (0, 0);
        for piece in self.pieces.iter().rev() {
            let width = match piece {
                Piece::Text(text) => text.lines().next().unwrap_or_default().chars().count(),
                Piece::Space => 1,
                Piece::Newline | Piece::BlankLine => UNBOUNDED,
                _ => 0,
            };
            to_end += width;
            match piece {
                Piece::Break | Piece::Newline | Piece::BlankLine => to_break = 0,
                Piece::Text(text) if text.contains('\n') => (to_end, to_break) = (to_end + UNBOUNDED, width),
                Piece::Space if to_break == 0 => {}
                Piece::CommaIfBroken => to_break += 1,
                Piece::Close => open_groups.push((to_end, to_break)),
                Piece::Open(_) => widths.extend(open_groups.pop().map(|(end, after)| to_end - end + after)),
                _ => to_break += width,
            }
        }
        widths
    }

    /// `None` if the text would be longer than the limit.
    pub(crate) fn render(&self, limit: usize) -> Option<String> {
        let mut widths = self.group_widths();
        let (mut out, mut mode, mut outer_modes) = (Writer::default(), Mode::Broken, Vec::new());
        for &piece in &self.pieces {
            match piece {
                Piece::Text(text) => {
                    out.wants_space &= !out.text.ends_with(['(', '[']);
                    out.write(text);
                }
                Piece::LineComment(text) => out.write(text),
                Piece::Space => out.wants_space = out.column > 0,
                Piece::Newline => out.end_line(),
                Piece::BlankLine => {
                    out.end_line();
                    out.text.extend((!out.text.is_empty()).then_some('\n'));
                }
                Piece::Open(group) => {
                    let width = widths.pop()?;
                    outer_modes.push(mode);
                    mode = match group {
                        _ if mode == Mode::Flat || out.next_column() + width <= WIDTH => Mode::Flat,
                        // The space that leads the group is not written on a new line.
                        Group::Hanging if out.indent + INDENT + width - 1 > WIDTH => Mode::Loose,
                        _ => Mode::Broken,
                    };
                }
                Piece::Close => mode = outer_modes.pop()?,
                _ if mode != Mode::Broken => {}
                Piece::Break => out.end_line(),
                Piece::CommaIfBroken => out.write(","),
                Piece::Indent => out.indent += INDENT,
                Piece::Dedent => out.indent -= INDENT,
            }
            if out.text.len() > limit {
                return None;
            }
        }
        Some(out.text)
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    column: usize,
    indent: usize,
    wants_space: bool,
}

impl Writer {
    fn next_column(&self) -> usize {
        if self.column == 0 { self.indent } else { self.column + usize::from(self.wants_space) }
    }

    fn write(&mut self, text: &str) {
        let start = self.next_column();
        self.text.extend(std::iter::repeat_n(' ', start - self.column));
        self.wants_space = false;
        // Only a block comment has several lines.
        let mut lines = text.split('\n').map(|line| line.trim_end_matches('\r'));
        let first = lines.next().unwrap_or_default();
        self.text.push_str(first);
        self.column = start + first.chars().count();
        for line in lines {
            self.text.extend(["\n", line]);
            self.column = line.chars().count();
        }
    }

    fn end_line(&mut self) {
        if self.column > 0 {
            self.text.push('\n');
        }
        (self.column, self.wants_space) = (0, false);
    }
}

//! The lexer, parser and typed syntax tree of gk.

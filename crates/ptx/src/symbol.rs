//! Kernel names as PTX identifiers.

use std::fmt::Write;

/// Identifiers that ptxas takes for itself. It also keeps those that start with two underscores, for its library.
const RESERVED: &[&str] = &["_", "A7", "WARP_SZ", "function_name", "inlined_at"];

/// The name by which a driver finds a kernel. It is the kernel's own name where PTX allows that. Otherwise a
/// character is written as its code point between dollar signs, so `größe` becomes `gr$f6$$df$e`, and no two kernels
/// share a symbol.
pub fn symbol(name: &str) -> String {
    let is_reserved = RESERVED.contains(&name) || name.starts_with("__");
    let mut symbol = String::with_capacity(name.len());
    for (index, character) in name.chars().enumerate() {
        let is_allowed = character.is_ascii_alphanumeric() || character == '_';
        if is_allowed && !(index == 0 && (is_reserved || character.is_ascii_digit())) {
            symbol.push(character);
        } else {
            write!(symbol, "${:x}$", u32::from(character)).expect("strings grow");
        }
    }
    symbol
}

#[cfg(test)]
mod tests {
    use super::symbol;

    #[test]
    fn only_what_ptx_refuses_is_escaped() {
        let cases = [
            ("saxpy", "saxpy"),
            ("_x1", "_x1"),
            ("mov", "mov"),
            ("größe", "gr$f6$$df$e"),
            ("WARP_SZ", "$57$ARP_SZ"),
            ("__cuda", "$5f$_cuda"),
            ("2d", "$32$d"),
            ("a$62$", "a$24$62$24$"),
        ];
        for (name, expected) in cases {
            assert_eq!(symbol(name), expected);
        }
    }
}

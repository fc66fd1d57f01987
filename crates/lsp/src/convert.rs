//! Puts the editor features' answers in the protocol's types.

use std::fmt::Write;

use gen_lsp_types as lsp;
use gk_db::{Database, Diagnostic, ItemKind, Label, TextRange, TextSize};
use gk_ide::{Class, Completion, Fold, Highlight, Hover, Modifiers, OutlineEntry, SignatureHelp};

use crate::document::Document;

pub const TOKEN_TYPES: [&str; 8] =
    ["keyword", "comment", "number", "type", "function", "parameter", "variable", "property"];
pub const TOKEN_MODIFIERS: [&str; 5] = ["declaration", "defaultLibrary", "readonly", "divergent", "temporal"];

pub fn diagnostics(db: &Database, document: &Document) -> Vec<lsp::Diagnostic> {
    let related =
        |Label { at, message }| lsp::DiagnosticRelatedInformation { location: document.location(at), message };
    let convert = |error: Diagnostic| lsp::Diagnostic {
        range: document.range(error.at),
        severity: Some(lsp::DiagnosticSeverity::Error),
        code: Some(lsp::Code::String(error.code.to_string())),
        source: Some("gk".to_owned()),
        message: lsp::Message::String(
            error.message + &error.help.map_or(String::new(), |help| format!("\nhelp: {help}")),
        ),
        related_information: (!error.labels.is_empty()).then(|| error.labels.into_iter().map(related).collect()),
        code_description: None,
        tags: None,
        data: None,
    };
    db.diagnostics(document.file).into_iter().map(convert).collect()
}

pub fn semantic_tokens(document: &Document, text: &str, highlights: &[Highlight]) -> lsp::SemanticTokens {
    let (mut data, mut previous) = (Vec::new(), lsp::Position { line: 0, character: 0 });
    for &Highlight { range, class, modifiers: Modifiers { declaration, builtin, divergent, temporal } } in highlights {
        let name = match class {
            Class::Keyword => "keyword",
            Class::Comment => "comment",
            Class::Number => "number",
            Class::Type => "type",
            Class::Function => "function",
            Class::Parameter => "parameter",
            Class::Constant | Class::Variable => "variable",
            Class::Field => "property",
        };
        let token_type = TOKEN_TYPES.iter().position(|&other| other == name).expect("the legend has it") as u32;
        let flags: [bool; TOKEN_MODIFIERS.len()] =
            [declaration, builtin, class == Class::Constant, divergent, temporal];
        let token_modifiers_bitset = flags.iter().rfold(0, |bits, &flag| bits << 1 | u32::from(flag));
        // A token may not span lines, and a comment can.
        for line in document.lines(range) {
            let lsp::Range { start, end } =
                document.range(TextRange::at(line.start(), TextSize::of(text[line].trim_end())));
            let (delta_line, length) = (start.line - previous.line, end.character - start.character);
            let delta_start = start.character - if delta_line == 0 { previous.character } else { 0 };
            if length > 0 {
                data.push(lsp::SemanticToken { delta_line, delta_start, length, token_type, token_modifiers_bitset });
                previous = start;
            }
        }
    }
    lsp::SemanticTokens { result_id: None, data }
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

fn documentation(docs: String) -> Option<lsp::Documentation> {
    (!docs.is_empty()).then(|| lsp::Documentation::MarkupContent(markdown(docs)))
}

pub fn hover(document: &Document, hover: Hover) -> lsp::Hover {
    let code = if hover.code.is_empty() { hover.code } else { format!("```gk\n{}\n```", hover.code) };
    let mut parts = vec![code, hover.docs];
    for finding in hover.findings {
        let mut part = finding.text + "\n";
        for cause in finding.causes {
            let lsp::Position { line, character } = document.position(cause.at.start());
            let (uri, line, column) = (&document.uri.0, line + 1, character + 1);
            _ = write!(part, "\n- [line {line}](<{uri}#L{line},{column}>): {}", cause.message);
        }
        parts.push(part.trim_end().to_owned());
    }
    parts.retain(|part| !part.is_empty());
    lsp::Hover {
        contents: lsp::Contents::MarkupContent(markdown(parts.join("\n\n"))),
        range: Some(document.range(hover.range)),
    }
}

pub fn completion(completion: Completion) -> lsp::CompletionItem {
    let kind = match completion.class {
        Class::Function => lsp::CompletionItemKind::Function,
        Class::Constant => lsp::CompletionItemKind::Constant,
        Class::Parameter | Class::Variable => lsp::CompletionItemKind::Variable,
        Class::Field => lsp::CompletionItemKind::Field,
        Class::Type => lsp::CompletionItemKind::Struct,
        Class::Keyword | Class::Comment | Class::Number => lsp::CompletionItemKind::Keyword,
    };
    lsp::CompletionItem {
        label: completion.label,
        kind: Some(kind),
        detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
        documentation: documentation(completion.docs),
        ..Default::default()
    }
}

pub fn signature_help(help: SignatureHelp) -> lsp::SignatureHelp {
    let parameter =
        |label| lsp::ParameterInformation { label: lsp::ParameterInformationLabel::String(label), documentation: None };
    let signature = lsp::SignatureInformation {
        label: help.label,
        documentation: documentation(help.docs),
        parameters: Some(help.params.into_iter().map(parameter).collect()),
        active_parameter: None,
    };
    let active_parameter = Some(lsp::ActiveParameter::Int(help.active as u32));
    lsp::SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter }
}

pub fn symbol(document: &Document, text: &str, entry: OutlineEntry) -> serde_json::Value {
    serde_json::json!({
        "name": text[entry.name],
        "detail": entry.detail,
        "kind": if entry.kind == ItemKind::Const { lsp::SymbolKind::Constant } else { lsp::SymbolKind::Function },
        "range": document.range(entry.whole),
        "selectionRange": document.range(entry.name),
    })
}

/// The line of a closing bracket stays in view, since an `else` may start there.
pub fn fold(document: &Document, fold: Fold) -> Option<lsp::FoldingRange> {
    let lsp::Range { start, end } = document.range(fold.range);
    let end_line = end.line - u32::from(!fold.is_comment);
    let kind = fold.is_comment.then_some(lsp::FoldingRangeKind::Comment);
    (end_line > start.line).then(|| lsp::FoldingRange { start_line: start.line, end_line, kind, ..Default::default() })
}

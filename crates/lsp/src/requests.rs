//! The answer to each request.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types as lsp;
use gk_db::compile::Options;
use gk_db::{Database, TextRange, TextSize};
use gk_ide::Analysis;
use lsp_server::ErrorCode;
use serde::Serialize;
use serde_json::{Value, from_value, json};

use crate::document::Document;
use crate::{commands, convert};

/// What a request sees. An edit waits for it to be dropped.
pub struct Snapshot {
    pub db: Database,
    pub document: Document,
    pub options: Options,
    pub gk: Arc<PathBuf>,
}

pub struct Failure(pub ErrorCode, pub String);

type Answer = Result<Value, Failure>;

pub type Handler = fn(Snapshot, Value) -> Answer;

pub fn route(method: &str) -> Option<Handler> {
    Some(match method {
        "textDocument/diagnostic" => diagnostic,
        "textDocument/inlayHint" => inlay_hints,
        "textDocument/semanticTokens/full" | "textDocument/semanticTokens/range" => semantic_tokens,
        "textDocument/hover" => hover,
        "textDocument/codeLens" => code_lenses,
        "textDocument/completion" => completion,
        "textDocument/signatureHelp" => signature_help,
        "textDocument/definition" => definition,
        "textDocument/references" => references,
        "textDocument/documentHighlight" => document_highlights,
        "textDocument/prepareRename" => prepare_rename,
        "textDocument/rename" => rename,
        "textDocument/documentSymbol" => symbols,
        "textDocument/foldingRange" => folds,
        "textDocument/formatting" => formatting,
        "workspace/executeCommand" => commands::execute,
        _ => return None,
    })
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Failure(ErrorCode::InvalidParams, error.to_string())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Failure(ErrorCode::RequestFailed, message)
    }
}

impl Snapshot {
    pub fn analysis(&self) -> Analysis<'_> {
        Analysis { db: &self.db, file: self.document.file, options: self.options }
    }

    fn offset(&self, params: &Value) -> Result<TextSize, Failure> {
        Ok(self.document.offset(self.analysis().text(), from_value(params["position"].clone())?))
    }

    /// The whole document, if the request gives no range.
    fn range(&self, params: &Value) -> Result<TextRange, Failure> {
        let range: Option<lsp::Range> = from_value(params["range"].clone())?;
        Ok(range.map_or(self.analysis().whole(), |range| self.document.text_range(self.analysis().text(), range)))
    }
}

fn list<T: Serialize>(items: impl Iterator<Item = T>) -> Answer {
    Ok(json!(items.collect::<Vec<_>>()))
}

fn diagnostic(snapshot: Snapshot, _: Value) -> Answer {
    Ok(json!({ "kind": "full", "items": convert::diagnostics(&snapshot.db, &snapshot.document) }))
}

fn inlay_hints(snapshot: Snapshot, params: Value) -> Answer {
    let hints = snapshot.analysis().hints(snapshot.range(&params)?).into_iter();
    list(hints.map(
        |hint| json!({ "position": snapshot.document.position(hint.offset), "label": hint.label, "paddingLeft": true }),
    ))
}

fn semantic_tokens(snapshot: Snapshot, params: Value) -> Answer {
    let analysis = snapshot.analysis();
    Ok(json!(convert::semantic_tokens(
        &snapshot.document,
        analysis.text(),
        &analysis.highlights(snapshot.range(&params)?)
    )))
}

fn hover(snapshot: Snapshot, params: Value) -> Answer {
    let hover = snapshot.analysis().hover(snapshot.offset(&params)?);
    Ok(json!(hover.map(|hover| convert::hover(&snapshot.document, hover))))
}

fn code_lenses(snapshot: Snapshot, _: Value) -> Answer {
    list(snapshot.analysis().lenses().into_iter().flat_map(|lens| {
        let (range, arguments) = (snapshot.document.range(lens.range), json!([snapshot.document.uri, lens.kernel]));
        let actions = [(&*lens.summary, commands::SHOW_ASSEMBLY), ("Run", commands::RUN), ("Show assembly", commands::SHOW_ASSEMBLY)];
        actions.map(|(title, command)| json!({ "range": range, "command": { "title": title, "command": command, "arguments": arguments } }))
    }))
}

fn completion(snapshot: Snapshot, params: Value) -> Answer {
    list(snapshot.analysis().completions(snapshot.offset(&params)?).into_iter().map(convert::completion))
}

fn signature_help(snapshot: Snapshot, params: Value) -> Answer {
    Ok(json!(snapshot.analysis().signature_help(snapshot.offset(&params)?).map(convert::signature_help)))
}

fn definition(snapshot: Snapshot, params: Value) -> Answer {
    Ok(json!(snapshot.analysis().definition(snapshot.offset(&params)?).map(|range| snapshot.document.location(range))))
}

fn references(snapshot: Snapshot, params: Value) -> Answer {
    let (analysis, offset) = (snapshot.analysis(), snapshot.offset(&params)?);
    let left_out = analysis.definition(offset).filter(|_| params["context"]["includeDeclaration"] == false);
    let ranges = analysis.references(offset).into_iter().filter(|&range| Some(range) != left_out);
    list(ranges.map(|range| snapshot.document.location(range)))
}

fn document_highlights(snapshot: Snapshot, params: Value) -> Answer {
    let ranges = snapshot.analysis().references(snapshot.offset(&params)?).into_iter();
    list(ranges.map(|range| lsp::DocumentHighlight { range: snapshot.document.range(range), kind: None }))
}

fn prepare_rename(snapshot: Snapshot, params: Value) -> Answer {
    Ok(json!(snapshot.document.range(snapshot.analysis().renamable(snapshot.offset(&params)?)?)))
}

fn rename(snapshot: Snapshot, params: Value) -> Answer {
    let name: String = from_value(params["newName"].clone())?;
    let ranges = snapshot.analysis().rename(snapshot.offset(&params)?, &name)?.into_iter();
    let edits =
        list(ranges.map(|range| lsp::TextEdit { range: snapshot.document.range(range), new_text: name.clone() }))?;
    Ok(json!({ "changes": { &snapshot.document.uri.0: edits } }))
}

fn symbols(snapshot: Snapshot, _: Value) -> Answer {
    let analysis = snapshot.analysis();
    list(analysis.outline().into_iter().map(|entry| convert::symbol(&snapshot.document, analysis.text(), entry)))
}

fn folds(snapshot: Snapshot, _: Value) -> Answer {
    list(snapshot.analysis().folds().into_iter().filter_map(|fold| convert::fold(&snapshot.document, fold)))
}

/// Text with syntax errors stays as it is.
fn formatting(snapshot: Snapshot, _: Value) -> Answer {
    let analysis = snapshot.analysis();
    let formatted = gk_fmt::format(analysis.text()).ok().filter(|formatted| formatted != analysis.text());
    list(
        formatted
            .into_iter()
            .map(|new_text| lsp::TextEdit { range: snapshot.document.range(analysis.whole()), new_text }),
    )
}

//! What the two sides tell each other at the start, and the settings.

use gk_db::compile::Target;
use line_index::WideEncoding;
use serde_json::{Value, json};

use crate::{commands, convert};

/// What the server needs to know of the client.
#[derive(Clone, Copy)]
pub struct Client {
    /// What columns count. `None` for bytes.
    pub encoding: Option<WideEncoding>,
    pub can_pull_diagnostics: bool,
}

impl Client {
    pub fn new(capabilities: &Value) -> Self {
        let encodings = capabilities["general"]["positionEncodings"].as_array();
        let takes_utf8 = encodings.is_some_and(|encodings| encodings.contains(&json!("utf-8")));
        Client {
            encoding: (!takes_utf8).then_some(WideEncoding::Utf16),
            can_pull_diagnostics: capabilities["textDocument"]["diagnostic"].is_object(),
        }
    }

    pub fn initialize_result(self) -> Value {
        const INCREMENTAL_SYNC: u32 = 2;
        let legend = json!({ "tokenTypes": convert::TOKEN_TYPES, "tokenModifiers": convert::TOKEN_MODIFIERS });
        json!({
            "serverInfo": { "name": "gk", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if self.encoding.is_some() { "utf-16" } else { "utf-8" },
                "textDocumentSync": { "openClose": true, "change": INCREMENTAL_SYNC },
                "diagnosticProvider": { "interFileDependencies": false, "workspaceDiagnostics": false },
                "inlayHintProvider": true,
                "semanticTokensProvider": { "legend": legend, "full": true, "range": true },
                "hoverProvider": true,
                "codeLensProvider": { "resolveProvider": false },
                "executeCommandProvider": { "commands": [commands::RUN, commands::SHOW_ASSEMBLY] },
                "completionProvider": { "triggerCharacters": ["."] },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentSymbolProvider": true,
                "foldingRangeProvider": true,
                "documentFormattingProvider": true,
            },
        })
    }
}

/// The requests with which the server may tell this client that its answers are stale.
pub fn refresh_methods(capabilities: &Value) -> Vec<String> {
    let features = [
        ("codeLens", "codeLens"),
        ("inlayHint", "inlayHint"),
        ("semanticTokens", "semanticTokens"),
        ("diagnostics", "diagnostic"),
    ];
    let supported = features.into_iter().filter(|(key, _)| capabilities["workspace"][key]["refreshSupport"] == true);
    supported.map(|(_, method)| format!("workspace/{method}/refresh")).collect()
}

/// Reads `{ "target": "gfx942", "wave": 64 }`, alone or under `"gk"`. `None` if it has neither setting.
pub fn target(settings: &Value) -> Option<Result<Target, String>> {
    let settings = settings.get("gk").unwrap_or(settings);
    let (name, wave) = (settings["target"].as_str(), settings["wave"].as_u64());
    let target = Target::new(name.unwrap_or(Target::default().name()), wave.map(|lanes| lanes.try_into().unwrap_or(0)));
    (name.is_some() || wave.is_some()).then(|| target.map_err(|error| error.to_string()))
}

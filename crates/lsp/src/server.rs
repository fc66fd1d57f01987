//! The main loop.

use std::any::Any;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, select, unbounded};
use gen_lsp_types::{self as lsp, Uri};
use gk_db::compile::Options;
use gk_db::{CancellationToken, Cancelled, Database, File};
use lsp_server::{Connection, ErrorCode, Message, Notification, ProtocolError, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use crate::capabilities::{self, Client};
use crate::convert;
use crate::document::Document;
use crate::requests::{Failure, Handler, Snapshot};

pub struct Server {
    connection: Connection,
    route: fn(&str) -> Option<Handler>,
    gk: Arc<PathBuf>,
    client: Client,
    refresh_methods: Vec<String>,
    requests_sent: i32,
    db: Database,
    options: Options,
    documents: HashMap<Uri, Document>,
    /// Those of closed documents. The database frees no file, so they are used again.
    spare_files: Vec<File>,
    /// Off once the client pulls them, or it would show each twice.
    pushes_diagnostics: bool,
    running: HashMap<RequestId, Running>,
    finished: (Sender<Finished>, Receiver<Finished>),
    is_shut_down: bool,
}

struct Running {
    request: Request,
    version: i32,
    token: CancellationToken,
}

type Finished = (RequestId, std::thread::Result<Result<Value, Failure>>);

impl Server {
    pub fn start(
        connection: Connection,
        gk: PathBuf,
        route: fn(&str) -> Option<Handler>,
    ) -> Result<Self, ProtocolError> {
        let (id, params) = connection.initialize_start()?;
        let client = Client::new(&params["capabilities"]);
        let mut server = Server {
            connection,
            route,
            gk: Arc::new(gk),
            client,
            refresh_methods: capabilities::refresh_methods(&params["capabilities"]),
            requests_sent: 0,
            db: Database::default(),
            options: Options::default(),
            documents: HashMap::new(),
            spare_files: Vec::new(),
            pushes_diagnostics: true,
            running: HashMap::new(),
            finished: unbounded(),
            is_shut_down: false,
        };
        server.respond(id, Ok(client.initialize_result()));
        server.configure(&params["initializationOptions"]);
        Ok(server)
    }

    /// Says whether the client asked for a shutdown before it left.
    pub fn run(mut self) -> bool {
        loop {
            select! {
                recv(self.connection.receiver) -> message => match message {
                    Ok(Message::Request(request)) => self.on_request(request),
                    Ok(Message::Notification(notification)) if notification.method != "exit" => self.on_notification(notification),
                    Ok(Message::Response(_)) => {}
                    Ok(Message::Notification(_)) | Err(_) => return self.is_shut_down,
                },
                recv(self.finished.1) -> finished => self.on_finished(finished.expect("the server holds a sender")),
            }
        }
    }

    /// If the client has gone, the main loop learns it from its next read.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }

    fn respond(&self, id: RequestId, result: Result<Value, Failure>) {
        self.send(match result {
            Ok(value) => Response { id, response_result: Ok(value) },
            Err(Failure(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn show_error(&self, message: String) {
        let params = lsp::ShowMessageParams { kind: lsp::MessageType::Error, message };
        self.send(Notification::new("window/showMessage".to_owned(), params));
    }

    /// The document that a request is about. A command has it as its first argument.
    fn document_of(&self, request: &Request) -> Option<&Document> {
        let uri = request.params["textDocument"]["uri"].as_str().or(request.params["arguments"][0].as_str())?;
        self.documents.get(&Uri(uri.to_owned()))
    }

    fn on_request(&mut self, request: Request) {
        let refuse = |code, message: &str| Err(Failure(code, message.to_owned()));
        let result = match ((self.route)(&request.method), self.document_of(&request).cloned()) {
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
            _ if request.method == "shutdown" => {
                self.finish_running();
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            (None, _) => refuse(ErrorCode::MethodNotFound, &format!("unknown method `{}`", request.method)),
            (_, None) => refuse(ErrorCode::InvalidParams, "the request names no open document"),
            (Some(handler), Some(document)) => return self.spawn(request, handler, document),
        };
        self.respond(request.id, result);
    }

    fn spawn(&mut self, request: Request, handler: Handler, document: Document) {
        if request.method == "textDocument/diagnostic" && self.client.can_pull_diagnostics && self.pushes_diagnostics {
            self.documents.values().for_each(|document| self.send_diagnostics(document, Vec::new()));
            self.pushes_diagnostics = false;
        }
        let (id, params, finished) = (request.id.clone(), request.params.clone(), self.finished.0.clone());
        let snapshot = Snapshot { db: self.db.clone(), document, options: self.options, gk: Arc::clone(&self.gk) };
        let running = Running { request, version: snapshot.document.version, token: snapshot.db.cancellation_token() };
        self.running.insert(id.clone(), running);
        std::thread::spawn(move || finished.send((id, catch_unwind(AssertUnwindSafe(|| handler(snapshot, params))))));
    }

    /// Answers what was asked before a shutdown.
    fn finish_running(&mut self) {
        while !self.running.is_empty() {
            self.on_finished(self.finished.1.recv().expect("the server holds a sender"));
        }
    }

    fn on_finished(&mut self, (id, outcome): Finished) {
        // A cancelled request has had its answer.
        let Some(Running { request, version, .. }) = self.running.remove(&id) else { return };
        let is_current = self.document_of(&request).is_some_and(|document| document.version == version);
        let result = match outcome {
            Ok(result) => result,
            Err(payload) => match payload.downcast_ref() {
                // What stopped it was a change to something else.
                Some(Cancelled::PendingWrite | Cancelled::Local) if is_current => return self.on_request(request),
                Some(Cancelled::PendingWrite | Cancelled::Local) => {
                    Err(Failure(ErrorCode::ContentModified, "the document has changed".to_owned()))
                }
                _ => Err(Failure(ErrorCode::InternalError, describe_panic(&*payload))),
            },
        };
        self.respond(id, result);
    }

    fn on_notification(&mut self, Notification { method, params }: Notification) {
        let handle = || match method.as_str() {
            "textDocument/didOpen" => from_value(params).map(|params| self.open(params)),
            "textDocument/didChange" => from_value(params).map(|params| self.change(params)),
            "textDocument/didClose" => {
                from_value(params).map(|params: lsp::DidCloseTextDocumentParams| self.close(&params.text_document.uri))
            }
            "workspace/didChangeConfiguration" => {
                self.configure(&params["settings"]);
                Ok(())
            }
            "$/cancelRequest" => from_value(params["id"].clone()).map(|id| self.cancel(id)),
            _ => Ok(()),
        };
        match catch_unwind(AssertUnwindSafe(handle)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => self.show_error(format!("cannot read `{method}`: {error}")),
            Err(payload) => self.show_error(describe_panic(&*payload)),
        }
    }

    fn cancel(&mut self, id: RequestId) {
        if let Some(running) = self.running.remove(&id) {
            running.token.cancel();
            self.respond(id, Err(Failure(ErrorCode::RequestCanceled, "cancelled by the client".to_owned())));
        }
    }

    fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        let reused = self.documents.remove(&uri).map(|document| document.file).or_else(|| self.spare_files.pop());
        let file = reused.unwrap_or_else(|| self.db.add_file(""));
        self.db.set_text(file, text);
        self.db.set_wave_size(file, self.options.target.wave_size());
        self.documents.insert(uri.clone(), Document::new(&self.db, uri.clone(), version, file, self.client.encoding));
        self.publish(&uri);
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let uri = params.text_document.text_document_identifier.uri;
        if let Some(document) = self.documents.get_mut(&uri) {
            document.edit(&mut self.db, params.text_document.version, params.content_changes);
            self.publish(&uri);
        }
    }

    fn close(&mut self, uri: &Uri) {
        if let Some(document) = self.documents.remove(uri) {
            self.send_diagnostics(&document, Vec::new());
            self.db.set_text(document.file, "");
            self.spare_files.push(document.file);
        }
    }

    fn configure(&mut self, settings: &Value) {
        match capabilities::target(settings) {
            Some(Ok(target)) if target != self.options.target => self.options.target = target,
            Some(Err(message)) => return self.show_error(message),
            _ => return,
        }
        for document in self.documents.values() {
            self.db.set_wave_size(document.file, self.options.target.wave_size());
            self.publish(&document.uri);
        }
        for method in self.refresh_methods.iter().filter(|_| !self.documents.is_empty()) {
            self.requests_sent += 1;
            self.send(Request::new(self.requests_sent.into(), method.clone(), json!(null)));
        }
    }

    fn publish(&self, uri: &Uri) {
        if self.pushes_diagnostics {
            let document = &self.documents[uri];
            self.send_diagnostics(document, convert::diagnostics(&self.db, document));
        }
    }

    fn send_diagnostics(&self, document: &Document, diagnostics: Vec<lsp::Diagnostic>) {
        let params =
            lsp::PublishDiagnosticsParams { uri: document.uri.clone(), version: Some(document.version), diagnostics };
        self.send(Notification::new("textDocument/publishDiagnostics".to_owned(), params));
    }
}

fn describe_panic(payload: &(dyn Any + Send)) -> String {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    format!("this is a bug in gk: {}", message.unwrap_or("a query panicked"))
}

#[cfg(test)]
mod tests;

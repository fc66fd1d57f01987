//! The main loop, with requests that panic and that never end.

use lsp_server::{Connection, ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};

use super::Server;
use crate::requests::{self, Handler};

fn route(method: &str) -> Option<Handler> {
    match method {
        "panic" => Some(|_, _| panic!("on purpose")),
        "spin" => Some(|snapshot, _| {
            loop {
                snapshot.db.diagnostics(snapshot.document.file);
            }
        }),
        _ => requests::route(method),
    }
}

struct Session(Connection);

impl Session {
    fn start() -> Self {
        let (server, client) = Connection::memory();
        std::thread::spawn(move || Server::start(server, "gk".into(), route).unwrap().run());
        let session = Session(client);
        session.request(0, "initialize");
        assert_eq!(session.answer(), (0, None));
        session.open("a");
        session
    }

    fn notify(&self, method: &str, params: Value) {
        self.0.sender.send(Notification::new(method.to_owned(), params).into()).unwrap();
    }

    fn open(&self, uri: &str) {
        let document = json!({ "uri": uri, "languageId": "gk", "version": 1, "text": "kernel k() {}" });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn request(&self, id: i32, method: &str) {
        let request = Request::new(id.into(), method.to_owned(), json!({ "textDocument": { "uri": "a" } }));
        self.0.sender.send(request.into()).unwrap();
    }

    /// The next response's id and error code.
    fn answer(&self) -> (i32, Option<i32>) {
        let response =
            self.0.receiver.iter().find_map(|it| if let Message::Response(it) = it { Some(it) } else { None });
        let response = response.unwrap();
        (response.id.to_string().parse().unwrap(), response.response_result.err().map(|error| error.code))
    }
}

#[test]
fn a_panic_fails_only_its_request() {
    let session = Session::start();
    session.request(1, "panic");
    assert_eq!(session.answer(), (1, Some(ErrorCode::InternalError as i32)));
    session.notify("textDocument/didChange", json!("nonsense"));
    session.request(2, "textDocument/documentSymbol");
    assert_eq!(session.answer(), (2, None));
}

#[test]
fn a_request_stops_when_it_is_cancelled_or_its_document_changes() {
    let session = Session::start();
    session.request(1, "spin");
    session.request(2, "spin");
    session.open("another");
    session.notify("$/cancelRequest", json!({ "id": 2 }));
    assert_eq!(session.answer(), (2, Some(ErrorCode::RequestCanceled as i32)));
    let change = json!({ "textDocument": { "uri": "a", "version": 2 }, "contentChanges": [{ "text": "" }] });
    session.notify("textDocument/didChange", change);
    assert_eq!(session.answer(), (1, Some(ErrorCode::ContentModified as i32)));
}

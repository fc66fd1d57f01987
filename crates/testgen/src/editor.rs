//! An editor's side of a conversation with `gk lsp`, about one document. The benchmarks use it too.

use std::io::{BufReader, BufWriter};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub const URI: &str = "file:///nowhere/test.gk";

pub struct Client {
    server: Child,
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// Serves as a request's id and as the document's version.
    counter: i32,
}

impl Client {
    /// Also gives the result of `initialize`.
    pub fn start(gk: &Path, params: Value) -> (Client, Value) {
        let mut server = Command::new(gk).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        let mut client = Client { server, input: BufWriter::new(input), output: BufReader::new(output), counter: 0 };
        let result = client.request("initialize", params).unwrap();
        client.notify("initialized", json!({}));
        (client, result)
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input).unwrap();
    }

    pub fn read(&mut self) -> Message {
        Message::read(&mut self.output).unwrap().expect("the server has ended")
    }

    /// Gives the result, or the error's message.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.counter += 1;
        Message::from(Request::new(self.counter.into(), method.to_owned(), params)).write(&mut self.input).unwrap();
        loop {
            if let Message::Response(response) = self.read() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// This and `edit` give the diagnostics that the server publishes for the new text.
    pub fn open(&mut self, text: &str) -> Value {
        self.counter += 1;
        let document = json!({ "uri": URI, "languageId": "gk", "version": self.counter, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics()
    }

    /// Replaces columns of a line.
    pub fn edit(&mut self, line: usize, columns: std::ops::Range<usize>, text: &str) -> Value {
        self.counter += 1;
        let [start, end] = [columns.start, columns.end].map(|column| json!({ "line": line, "character": column }));
        let change = json!({ "range": { "start": start, "end": end }, "text": text });
        let document = json!({ "uri": URI, "version": self.counter });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
        self.diagnostics()
    }

    fn diagnostics(&mut self) -> Value {
        loop {
            if let Message::Notification(mut published) = self.read()
                && published.params["version"] == self.counter
            {
                return published.params["diagnostics"].take();
            }
        }
    }

    /// The server's resident memory, where the system tells it.
    pub fn resident_kib(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim_end_matches("kB").trim().parse().ok()
    }

    pub fn shut_down(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Ok(Value::Null));
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

//! The language server: the protocol's side of what `lang` can tell an editor. It runs no world, and writes no file of the user's.
//! Internal to Sparrer; only what the `sparrer` crate exports is promised to stay.

mod answers;
mod documents;
mod places;
mod rename;

use documents::Documents;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::*;
use sparrer_files::{Error, Result, Stop, panic_message};
use sparrer_lang::Role;
use std::io::{ErrorKind, stdin, stdout};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

/// How often it looks whether it has been told to stop.
const PATIENCE: Duration = Duration::from_millis(200);

/// Serves on the standard streams, until the editor says `exit` or goes away.
pub fn serve(roles: Vec<Arc<Role>>, stop: &Stop) -> Result<()> {
    let ((connection, writer), refuse) = (on_standard_streams(), |error| Error::new(format!("{error}")));
    let greeting = connection.initialize_while(capabilities(), || !stop.is_set()).map_err(refuse)?;
    let mut documents = Documents::new(roles, places::folders_in(&greeting));
    while !stop.is_set() {
        let replies = match connection.receiver.recv_timeout(PATIENCE) {
            Err(error) if error.is_timeout() => continue,
            Err(_) => break,
            Ok(Message::Request(request)) if connection.handle_shutdown(&request).map_err(refuse)? => break,
            Ok(Message::Request(request)) => vec![respond(&documents, request).into()],
            Ok(Message::Notification(said)) if said.method == notification::Exit::METHOD => break,
            Ok(Message::Notification(said)) => hear(&mut documents, said),
            Ok(Message::Response(_)) => continue,
        };
        if replies.into_iter().any(|reply| connection.sender.send(reply).is_err()) {
            break;
        }
    }
    drop(connection);
    writer.join().ok();
    Ok(())
}

/// Unlike `Connection::stdio`, it passes over a message that cannot be read, such as one with half of an emoji.
fn on_standard_streams() -> (Connection, JoinHandle<()>) {
    let (own, Connection { sender, receiver }) = Connection::memory();
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut stdin().lock()) {
                Ok(Some(message)) => drop(sender.send(message)),
                Err(error) if error.kind() == ErrorKind::InvalidData => {}
                _ => break,
            }
        }
    });
    (
        own,
        std::thread::spawn(move || {
            drop(receiver.iter().try_for_each(|message| message.write(&mut stdout().lock())))
        }),
    )
}

fn capabilities() -> serde_json::Value {
    serde_json::json!({
        "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentFormattingProvider": true,
    })
}

type Answered<R> = Result<<R as request::Request>::Result, String>;

fn with<R: request::Request>(request: Request, answer: impl FnOnce(R::Params) -> Answered<R>) -> Response {
    let refuse = |code: ErrorCode, message| Response::new_err(request.id.clone(), code as i32, message);
    match serde_json::from_value(request.params)
        .map(|params| catch_unwind(AssertUnwindSafe(|| answer(params))))
    {
        Ok(Ok(Ok(result))) => Response::new_ok(request.id, result),
        Ok(Ok(Err(message))) => refuse(ErrorCode::RequestFailed, message),
        Ok(Err(panic)) => refuse(ErrorCode::InternalError, panic_message(&*panic).into()),
        Err(error) => refuse(ErrorCode::InvalidParams, error.to_string()),
    }
}

fn respond(documents: &Documents, request: Request) -> Response {
    use request::{Completion, Formatting, GotoDefinition, HoverRequest, PrepareRenameRequest, Rename};
    match &*request.method {
        Completion::METHOD => {
            with::<Completion>(request, |it| documents.complete(&it.text_document_position))
        }
        HoverRequest::METHOD => {
            with::<HoverRequest>(request, |it| documents.hover(&it.text_document_position_params))
        }
        GotoDefinition::METHOD => {
            with::<GotoDefinition>(request, |it| documents.definition(&it.text_document_position_params))
        }
        PrepareRenameRequest::METHOD => {
            with::<PrepareRenameRequest>(request, |it| documents.prepare_rename(&it))
        }
        Rename::METHOD => {
            with::<Rename>(request, |it| documents.rename(&it.text_document_position, &it.new_name))
        }
        Formatting::METHOD => with::<Formatting>(request, |it| documents.format(&it.text_document.uri)),
        other => Response::new_err(
            request.id,
            ErrorCode::MethodNotFound as i32,
            format!("`{other}` is not served"),
        ),
    }
}

/// Gives the errors of the document that it is about, and then those of the others that this may change.
fn hear(documents: &mut Documents, said: Notification) -> Vec<Message> {
    use notification::{
        DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
        DidSaveTextDocument,
    };
    let (method, params) = (&*said.method, said.params);
    let stale = match method {
        DidOpenTextDocument::METHOD => {
            serde_json::from_value(params).map(|DidOpenTextDocumentParams { text_document: it }| {
                documents.put(it.uri, Some((it.version, it.text)))
            })
        }
        DidChangeTextDocument::METHOD => serde_json::from_value(params).map(|it| documents.change(it)),
        DidCloseTextDocument::METHOD => serde_json::from_value(params)
            .map(|DidCloseTextDocumentParams { text_document }| documents.put(text_document.uri, None)),
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => Ok(documents.all()),
        _ => Ok(Vec::new()),
    };
    let errors = stale
        .unwrap_or_default()
        .into_iter()
        .filter_map(|uri| catch_unwind(AssertUnwindSafe(|| documents.errors(uri))).ok());
    errors
        .map(|errors| Notification::new(notification::PublishDiagnostics::METHOD.into(), errors).into())
        .collect()
}

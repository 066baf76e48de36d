//! HTTP on 127.0.0.1. Each call is a POST of JSON, and each request must pass the checks of `access`.
//! A user's mistake is an answer with `ok: false`, as on the command line.

use super::access::{Token, is_from_own_page};
use super::root::Root;
use super::{
    Workbench, adoption, assist, blind, catalog, changes, course, drafts, editor, evolution, exploit,
    findings, known, linked, mission, play, searcher, staging, tune, watch, why,
};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use sparrer_files::library::{self, Category};
use sparrer_files::{Error, Result, Source};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

/// Twice the largest brain, for what JSON adds.
const MOST_BYTES: usize = 2 * sparrer_lang::limits::FILE_BYTES;
const MOST_CALLS_AT_ONCE: usize = 8;
/// A kill loses so much of a game.
const BETWEEN_DRAFTS: Duration = Duration::from_secs(1);
const NO_TOKEN: &str = "This address lacks the workbench's token, which is new at each start.
Open the whole address that Sparrer printed. What you have typed is kept.";

type Shared = Arc<Workbench>;

pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
    token: Token,
}

impl Server {
    pub fn bind(port: u16) -> Result<Server> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            listener.set_nonblocking(true)?;
            Ok(Server { address: listener.local_addr()?, listener, token: Token::random() })
        });
        bound.map_err(|error| {
            let message = match error.kind() {
                std::io::ErrorKind::AddrInUse => {
                    format!("port {port} is in use, perhaps by another workbench")
                }
                _ => format!("cannot listen on port {port}: {error}"),
            };
            Error::new(message).help("choose another with --port N, or any free one with --port 0")
        })
    }

    /// The address to open, with its token.
    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.address, self.token.as_str())
    }

    /// Serves until the workbench's stop is set. Then it says what became of any game under way.
    pub fn serve(self, bench: Shared) -> Result<Vec<String>> {
        let failed = |error| Error::new(format!("cannot start the server: {error}"));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(MOST_CALLS_AT_ONCE)
            .thread_stack_size(16 << 20)
            .build()
            .map_err(failed)?;
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, routes(bench.clone(), self.token)).into_future());
            tokio::spawn(keep_games(bench.clone()));
            while !bench.stop.is_set() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            Ok(())
        });
        // This waits for the calls under way, so that no file is left unfinished.
        drop(runtime);
        let notes = play::record_unfinished(&bench);
        bench.searcher.stop_and_wait();
        served.map(|()| notes).map_err(failed)
    }
}

async fn keep_games(bench: Shared) {
    loop {
        tokio::time::sleep(BETWEEN_DRAFTS).await;
        let bench = bench.clone();
        // A fault has been printed, and the next round may do better.
        let _ = tokio::task::spawn_blocking(move || play::keep_drafts(&bench)).await;
    }
}

fn routes(bench: Shared, token: Token) -> Router {
    let token = Arc::new(token);
    let calls = Router::new()
        .route("/catalog", call(catalog::list))
        .route("/drafts/list", call(drafts::list))
        .route("/drafts/keep", call(drafts::keep))
        .route("/describe", call(staging::describe))
        .route("/run/start", call(watch::start))
        .route("/run/open", call(watch::open))
        .route("/run/link", call(linked::follow))
        .route("/run/frames", call(watch::frames))
        .route("/run/fork", call(watch::fork))
        .route("/run/save", call(watch::save))
        .route("/run/close", call(watch::close))
        .route("/run/known", call(known::ask))
        .route("/run/why", call(why::ask))
        .route("/run/cast", call(tune::cast))
        .route("/run/change", call(tune::change))
        .route("/run/undo", call(tune::undo))
        .route("/run/changes", call(changes::list))
        .route("/run/restore", call(changes::restore))
        .route("/brain/running", call(editor::running))
        .route("/brain/read", call(editor::read))
        .route("/brain/check", call(assist::check))
        .route("/brain/complete", call(assist::complete))
        .route("/brain/hover", call(assist::hover))
        .route("/brain/format", call(assist::format))
        .route("/brain/values", call(assist::values))
        .route("/brain/with-params", call(editor::with_params))
        .route("/brain/save", call(editor::save))
        .route("/brain/free-name", call(editor::free_name))
        .route("/brain/adopt", call(adoption::adopt))
        .route("/mission/open", call(mission::open))
        .route("/mission/edit", call(mission::edit))
        .route("/mission/try", call(mission::start))
        .route("/mission/save", call(mission::save))
        .route("/course", call(course::list))
        .route("/game/start", call(play::start))
        .route("/game/resume", call(play::resume))
        .route("/game/keys", call(play::keys))
        .route("/game/end", call(play::end))
        .route("/search/start", call(evolution::start))
        .route("/search/exploit", call(exploit::start))
        .route("/search/resume", call(evolution::resume))
        .route("/search/stop", call(searcher::stop))
        .route("/search/status", call(findings::status))
        .route("/search/best", call(findings::watch))
        .route("/blind/start", call(blind::start))
        .route("/blind/clip", call(blind::clip))
        .route("/blind/skip", call(blind::skip))
        .route("/blind/guess", call(blind::guess));
    Router::new()
        .route("/", get(page).with_state(token.clone()))
        .route("/web/{*name}", get(asset))
        .route(
            "/report/{*name}",
            sandboxed(|bench, name| {
                findings::report(bench, name).map_err(|_| Error::new("there is no such report"))
            }),
        )
        .route("/debrief/{*name}", sandboxed(course::debrief))
        .route("/progress/{name}", sandboxed(course::progress))
        .nest("/api", calls)
        .layer(DefaultBodyLimit::max(MOST_BYTES))
        .layer(middleware::from_fn_with_state((bench.clone(), token), guard))
        .with_state(bench)
}

fn call<Question, Answer>(answer: fn(&Workbench, Question) -> Result<Answer>) -> MethodRouter<Shared>
where
    Question: DeserializeOwned + Send + 'static,
    Answer: Serialize + 'static,
{
    #[derive(Serialize)]
    struct Answered<T> {
        ok: bool,
        answer: T,
    }
    post(move |State(bench): State<Shared>, Json(question): Json<Question>| async move {
        let root = bench.root.clone();
        let work = move || {
            answer(&bench, question).map(|answer| Json(Answered { ok: true, answer }).into_response())
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.unwrap_or_else(|fault| Err(Error::new(format!("a fault in Sparrer: {fault}"))))
            .unwrap_or_else(|error| refusal(&root, error))
    })
}

/// Files are named from the workbench's folder, as the page knows them.
fn refusal(root: &Root, error: Error) -> Response {
    let mut errors = at_users_own_text(error).to_json();
    for error in &mut errors {
        let path =
            error["file"].as_str().map(std::path::Path::new).filter(|path| path.starts_with(root.path()));
        if let Some(name) = path.map(|path| root.name_of(path)) {
            error["file"] = name.into();
        }
    }
    Json(json!({ "ok": false, "errors": errors })).into_response()
}

/// A line and column would mean nothing in a control of a form, or in a built-in whose text the page never shows.
fn at_users_own_text(mut error: Error) -> Error {
    let is_unseen = |source: &Arc<Source>| {
        let mut settings = library::all().filter(|built_in| built_in.category != Category::Brain);
        source.path.is_none()
            && (source.text.is_empty() || settings.any(|built_in| built_in.text == source.text))
    };
    if error.source.as_ref().is_some_and(is_unseen) {
        error.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.labels.clear());
    }
    error
}

async fn guard(State((bench, token)): State<(Shared, Arc<Token>)>, request: Request, next: Next) -> Response {
    if !is_from_own_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "The workbench answers only its own page, at 127.0.0.1.")
            .into_response();
    }
    let address = request.uri();
    let is_framed = ["/debrief/", "/progress/"].iter().any(|start| address.path().starts_with(start));
    if !(token.is_in(address)
        || (is_framed || address.path().starts_with("/report/")) && bench.report_token.is_in(address))
    {
        return (StatusCode::FORBIDDEN, NO_TOKEN).into_response();
    }
    let length = request
        .headers()
        .get(header::CONTENT_LENGTH)
        .and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if length.is_some_and(|length| length > MOST_BYTES as u64) {
        return (StatusCode::PAYLOAD_TOO_LARGE, format!("A request may be at most {} MB.", MOST_BYTES >> 20))
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("x-frame-options", if is_framed { "SAMEORIGIN" } else { "DENY" }),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn page(State(token): State<Arc<Token>>) -> Response {
    let nonce = Token::random();
    let nonce = nonce.as_str();
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{nonce}'; style-src 'self' 'nonce-{nonce}'; style-src-attr 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    );
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(sparrer_view::workbench_page(nonce, token.as_str())))
        .into_response()
}

async fn asset(Path(name): Path<String>) -> Response {
    match sparrer_view::asset(&name) {
        Some((kind, text)) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Anyone may have written the file, so it runs in a sandbox from which it can call nothing.
fn sandboxed(page: fn(&Workbench, &str) -> Result<String>) -> MethodRouter<Shared> {
    const SANDBOX: &str = "sandbox allow-scripts; default-src data: 'unsafe-inline'";
    get(move |State(bench): State<Shared>, Path(name): Path<String>| async move {
        let made = tokio::task::spawn_blocking(move || page(&bench, &name)).await;
        match made.unwrap_or_else(|fault| Err(Error::new(format!("a fault in Sparrer: {fault}")))) {
            Ok(page) => ([(header::CONTENT_SECURITY_POLICY, SANDBOX)], Html(page)).into_response(),
            Err(error) => (StatusCode::NOT_FOUND, format!("This cannot be shown: {}.", error.in_short()))
                .into_response(),
        }
    })
}

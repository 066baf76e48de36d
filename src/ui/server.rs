//! HTTP on 127.0.0.1. Only the workbench's own page can call it: Host and Origin are checked, and each call is a POST of JSON.
//! A user's mistake is an answer with `ok: false`, as on the command line.

use super::{Workbench, blind, catalog, editor, game, known, linked, search, staging, tune, watch, why};
use crate::error::{Error, Result};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

/// Twice the largest brain, for what JSON adds.
const MOST_BYTES: usize = 2 * sparrer_lang::limits::FILE_BYTES;
const MOST_CALLS_AT_ONCE: usize = 8;

type Shared = Arc<Workbench>;

pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl Server {
    pub fn bind(port: u16) -> Result<Server> {
        let bound = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|listener| {
            listener.set_nonblocking(true)?;
            Ok(Server { address: listener.local_addr()?, listener })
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

    /// Serves until the workbench's stop is set.
    pub fn serve(self, bench: Shared) -> Result<()> {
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
            tokio::spawn(axum::serve(listener, routes(bench.clone())).into_future());
            while !bench.stop.is_set() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            Ok(())
        });
        // This waits for the calls under way, so that no file is left unfinished.
        drop(runtime);
        bench.search.stop_and_wait();
        served.map_err(failed)
    }
}

fn routes(bench: Shared) -> Router {
    let calls = Router::new()
        .route("/catalog", call(catalog::list))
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
        .route("/brain/running", call(editor::running))
        .route("/brain/read", call(editor::read))
        .route("/brain/check", call(editor::check))
        .route("/brain/with-params", call(editor::with_params))
        .route("/brain/save", call(editor::save))
        .route("/game/start", call(game::start))
        .route("/game/keys", call(game::keys))
        .route("/game/end", call(game::end))
        .route("/search/start", call(search::start))
        .route("/search/resume", call(search::resume))
        .route("/search/stop", call(search::stop))
        .route("/search/status", call(search::status))
        .route("/search/best", call(search::best))
        .route("/blind/start", call(blind::start))
        .route("/blind/clip", call(blind::clip))
        .route("/blind/guess", call(blind::guess));
    Router::new()
        .route("/", get(page))
        .route("/web/{*name}", get(asset))
        .route("/report/{*name}", get(report))
        .nest("/api", calls)
        .layer(DefaultBodyLimit::max(MOST_BYTES))
        .layer(middleware::from_fn(guard))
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
    let refusal = |error: Error| Json(json!({ "ok": false, "errors": error.to_json() })).into_response();
    post(move |State(bench): State<Shared>, Json(question): Json<Question>| async move {
        let work = move || {
            answer(&bench, question).map(|answer| Json(Answered { ok: true, answer }).into_response())
        };
        let done = tokio::task::spawn_blocking(work).await;
        done.unwrap_or_else(|fault| Err(Error::new(format!("a fault in Sparrer: {fault}"))))
            .unwrap_or_else(refusal)
    })
}

/// The port may differ from ours, as it does through a tunnel.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

async fn guard(request: Request, next: Next) -> Response {
    if !is_from_own_page(request.headers()) {
        return (StatusCode::FORBIDDEN, "The workbench answers only its own page, at 127.0.0.1.")
            .into_response();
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
        ("x-frame-options", "DENY"),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn page() -> Response {
    let nonce = format!("{:016x}", RandomState::new().hash_one(()));
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{nonce}'; img-src data:; base-uri 'none'; form-action 'none'"
    );
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(sparrer_view::workbench_page(&nonce))).into_response()
}

async fn asset(Path(name): Path<String>) -> Response {
    match sparrer_view::asset(&name) {
        Some((kind, text)) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Anyone may have written the file, so it runs in a sandbox from which it can call nothing.
async fn report(State(bench): State<Shared>, Path(name): Path<String>) -> Response {
    const SANDBOX: &str = "sandbox allow-scripts; default-src data: 'unsafe-inline'";
    match tokio::task::spawn_blocking(move || search::report(&bench, &name)).await {
        Ok(Ok(page)) => ([(header::CONTENT_SECURITY_POLICY, SANDBOX)], Html(page)).into_response(),
        _ => (StatusCode::NOT_FOUND, "There is no such report.").into_response(),
    }
}

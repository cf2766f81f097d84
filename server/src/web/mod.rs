//! The routes for browsers and programs: the front page, the browser client, the API and the health
//! check.

mod api;
mod art;
mod auth;
mod context;
mod error;
mod error_page;
mod events;
mod json;
mod key_cookie;
mod origin;
mod page;
mod parameters;
mod play;
mod player;
mod player_link;
mod sheet;
mod tournament;
mod view;

use std::sync::Arc;

use arcade_protocol::ServerAddress;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};

pub(crate) use self::auth::Cookie;
pub(crate) use self::context::Context;
use self::error::HttpError;
pub(crate) use self::error_page::{Failure, Navigation};
pub(crate) use self::origin::FOREIGN;
pub use self::sheet::tables_as_csv;
use crate::engine::Engine;

/// Nothing inline, no `eval`, and nothing from another origin.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
                      style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'";

const UNNAMED: &str = "Arcade";
/// The most that browsers allow: 400 days.
const COOKIE_SECONDS: u32 = 400 * 24 * 60 * 60;

pub(crate) fn routes(engine: Arc<Engine>) -> Router {
    let policy = content_security_policy(engine.cluster.node.is_some());
    (page::routes()
        .route("/player", get(player::page))
        .route("/tournament", get(tournament::page))
        .merge(play::routes())
        .route("/healthz", get(health)))
    .method_not_allowed_fallback(HttpError::wrong_method)
    .merge(key_cookie::routes(&engine))
    .merge(api::routes().fallback(other_path).layer(api::cors()))
    .layer(from_fn_with_state(engine.clone(), auth::guard))
    .layer(DefaultBodyLimit::max(auth::FORM_BYTES))
    .layer(map_response_with_state(policy, add_headers))
    .with_state(engine)
}

async fn other_path(cx: Context, method: Method, uri: Uri) -> Response {
    let page = method.is_safe().then(|| play::maze(&uri).or_else(|| play::invite(&cx, &uri)));
    let unknown = || (Extension(Failure::UnknownPath), HttpError::no_route(&uri)).into_response();
    page.flatten().unwrap_or_else(unknown)
}

/// The link from `uri` to the front page. It is relative, so that it holds in a proxy's folder.
fn root(uri: &Uri) -> String {
    match uri.path().matches('/').count() {
        0 | 1 => "./".into(),
        slashes => "../".repeat(slashes - 1),
    }
}

fn name(cx: &Context) -> &str {
    cx.engine.config.name.as_deref().unwrap_or(UNNAMED)
}

/// The server's public address, or else the one that the browser asked for. These headers shape
/// only the answer to their sender, so they need no trusted proxy.
fn address(cx: &Context) -> Option<ServerAddress> {
    cx.engine.config.public_url.clone().or_else(|| {
        let host = Authority::try_from(cx.headers.get(header::HOST)?.as_bytes()).ok()?;
        let scheme = if origin::is_secure(cx) { "https" } else { "http" };
        ServerAddress::parse_whole(&format!("{scheme}://{host}")).ok()
    })
}

/// What follows a cookie's value. With no `Path` it is for the request's folder, wherever a proxy
/// has put that, and with no `Domain` for this host alone.
fn cookie_attributes(cx: &Context) -> String {
    let secure = if origin::is_secure(cx) { "; Secure" } else { "" };
    format!("; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}")
}

/// The front pages of the other nodes, with spaces between.
fn other_nodes(cx: &Context) -> String {
    let own = cx.engine.config.public_url.as_ref().map(ServerAddress::site_url);
    let all = cx.engine.cluster.nodes().unwrap_or_default().addresses;
    let sites = all.iter().flat_map(|it| ServerAddress::parse_whole(it)).map(|it| it.site_url());
    sites.filter(|site| own.as_ref() != Some(site)).collect::<Vec<_>>().join(" ")
}

fn content_security_policy(is_node: bool) -> HeaderValue {
    // A node's page also connects to the others, even to those that start later.
    let others = if is_node { " ws: wss: http: https:" } else { "" };
    let policy = format!("{POLICY}; connect-src 'self'{others}; frame-ancestors 'none'");
    policy.try_into().expect("the policy is ASCII")
}

async fn add_headers(State(policy): State<HeaderValue>, mut response: Response) -> Response {
    protect(response.headers_mut(), policy);
    response
}

fn protect(headers: &mut HeaderMap, policy: HeaderValue) {
    headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
}

async fn health(cx: Context) -> (StatusCode, String) {
    match cx.reader().await.check().await {
        _ if cx.engine.runtime.is_shut_down() => {
            (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n".into())
        }
        Ok(()) => (StatusCode::OK, "ok\n".into()),
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, format!("database: {error}\n")),
    }
}

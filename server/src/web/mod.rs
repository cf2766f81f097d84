//! The routes for browsers and programs: the front page, the browser client, the API and the health check.

mod api;
mod art;
mod error;
mod events;
mod json;
mod lock;
mod page;
mod parameters;
mod play;
mod player;
mod sheet;
mod tournament;
mod view;

use arcade_protocol::ServerAddress;
use arcade_rooms::Peer;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{from_fn_with_state, map_response_with_state};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};

use self::error::HttpError;
pub(crate) use self::lock::has_cookie;
pub use self::sheet::tables_as_csv;
use crate::Server;

/// Nothing inline, no `eval`, and nothing from another origin.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; \
                      style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'";

const UNNAMED: &str = "Arcade";

pub(crate) fn routes(server: Server) -> Router {
    (page::routes()
        .merge(player::routes())
        .merge(tournament::routes())
        .merge(play::routes())
        .route("/healthz", get(health)))
    .method_not_allowed_fallback(HttpError::wrong_method)
    .merge(api::routes().fallback(other_path).layer(api::cors()))
    .layer(from_fn_with_state(server.clone(), lock::guard))
    .layer(DefaultBodyLimit::max(lock::FORM_BYTES))
    .layer(map_response_with_state(server.clone(), guard))
    .with_state(server)
}

async fn other_path(
    State(server): State<Server>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    let invite = method.is_safe().then(|| play::invite(&server, &uri, &headers));
    invite.flatten().ok_or_else(|| HttpError::no_route(&uri))
}

fn name(server: &Server) -> &str {
    server.engine.config.name.as_deref().unwrap_or(UNNAMED)
}

/// The server's public address, or else the one that the browser asked for. These headers shape
/// only the answer to their sender, so they need no trusted proxy.
fn address(server: &Server, headers: &HeaderMap) -> Option<ServerAddress> {
    server.engine.config.public_url.clone().or_else(|| {
        let host = Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()?;
        let scheme = if is_secure(headers) { "https" } else { "http" };
        ServerAddress::parse_whole(&format!("{scheme}://{host}")).ok()
    })
}

/// Whether the browser reached a proxy in front of the server over TLS.
fn is_secure(headers: &HeaderMap) -> bool {
    headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https")
}

/// The front pages of the other nodes, with spaces between.
fn fellows(server: &Server) -> String {
    let own = server.engine.config.public_url.as_ref().map(ServerAddress::site_url);
    let all = server.engine.nodes().unwrap_or_default().addresses;
    let sites = all.iter().flat_map(|it| ServerAddress::parse_whole(it)).map(|it| it.site_url());
    sites.filter(|site| own.as_ref() != Some(site)).collect::<Vec<_>>().join(" ")
}

/// A node's page also dials the others, even those that start later, and frames their key pages.
fn policy(server: &Server, is_key_page: bool) -> String {
    if server.engine.node().is_none() {
        return format!("{POLICY}; connect-src 'self'; frame-ancestors 'none'");
    }
    let origin = |site: &str| site.split('/').take(3).collect::<Vec<_>>().join("/");
    let origins = fellows(server).split_whitespace().map(origin).collect::<Vec<_>>().join(" ");
    let ancestors = if is_key_page { &origins } else { "'none'" };
    format!(
        "{POLICY}; connect-src 'self' ws: wss:; frame-src {origins}; frame-ancestors {ancestors}"
    )
}

async fn guard(State(server): State<Server>, uri: Uri, mut response: Response) -> Response {
    let (headers, policy) = (response.headers_mut(), policy(&server, uri.path() == play::KEY_PAGE));
    let policy = HeaderValue::try_from(policy).unwrap_or(HeaderValue::from_static(POLICY));
    headers.insert(header::CONTENT_SECURITY_POLICY, policy);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
    response
}

async fn health(
    State(server): State<Server>,
    Extension(peer): Extension<Peer>,
) -> (StatusCode, String) {
    match server.engine.store.reader(peer).await.check().await {
        _ if server.engine.is_shut_down() => {
            (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n".into())
        }
        Ok(()) => (StatusCode::OK, "ok\n".into()),
        Err(error) => (StatusCode::SERVICE_UNAVAILABLE, format!("database: {error}\n")),
    }
}

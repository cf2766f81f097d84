//! The routes for browsers and programs: the page, the API and the health check.

mod api;
mod art;
mod error;
mod page;
mod view;

use arcade_rooms::Peer;
use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};

use self::error::HttpError;
use crate::Server;

/// No script at all, and nothing from another origin.
const POLICY: &str = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; \
                      form-action 'self'; frame-ancestors 'none'";

pub(crate) fn routes(server: Server) -> Router {
    (page::routes().route("/healthz", get(health)))
        .method_not_allowed_fallback(HttpError::wrong_method)
        .merge(api::routes())
        .layer(map_response(guard))
        .with_state(server)
}

async fn guard(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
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

//! The routes for browsers and programs: the page, the API and the health check.

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;

use crate::Server;

pub(crate) fn routes(server: Server) -> Router {
    Router::new().route("/healthz", get(health)).with_state(server)
}

async fn health(State(server): State<Server>) -> (StatusCode, String) {
    match (server.store().check().await, server.live_matches().await) {
        (Ok(()), Some(_)) => (StatusCode::OK, "ok\n".into()),
        (Err(error), _) => (StatusCode::SERVICE_UNAVAILABLE, format!("database: {error}\n")),
        (_, None) => (StatusCode::SERVICE_UNAVAILABLE, "shutting down\n".into()),
    }
}

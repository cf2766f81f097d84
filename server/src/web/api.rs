//! The read-only API under `/api/v1`, which `openapi.json` describes.

use arcade_protocol::{RunId, Table};
use arcade_rooms::Peer;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{Method, header};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use super::error::HttpError;
use super::view::{Parameters, View};
use crate::Server;

const OPENAPI: &str = include_str!("openapi.json");

fn endpoints() -> [(&'static str, MethodRouter<Server>); 4] {
    [
        ("/api/v1/boards", get(boards)),
        ("/api/v1/boards/{board}", get(board)),
        ("/api/v1/replays/{id}", get(replay)),
        ("/api/v1/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], OPENAPI))),
    ]
}

pub(super) fn routes() -> Router<Server> {
    (endpoints().into_iter().fold(Router::new(), |all, (path, route)| all.route(path, route)))
        .method_not_allowed_fallback(HttpError::wrong_method)
}

pub(super) fn cors() -> CorsLayer {
    (CorsLayer::new().allow_origin(Any).allow_methods([Method::GET, Method::HEAD]))
        .allow_headers(AllowHeaders::any())
        .expose_headers([header::CONTENT_DISPOSITION])
}

async fn boards(
    State(server): State<Server>,
    Extension(peer): Extension<Peer>,
    parameters: Parameters,
) -> Result<Json<Value>, HttpError> {
    Ok(Json(json!({ "boards": tables(&server, peer, None, parameters).await? })))
}

async fn board(
    State(server): State<Server>,
    Extension(peer): Extension<Peer>,
    board: Result<Path<String>, PathRejection>,
    parameters: Parameters,
) -> Result<Json<Value>, HttpError> {
    Ok(Json(tables(&server, peer, Some(board?.0), parameters).await?.remove(0)))
}

async fn tables(
    server: &Server,
    peer: Peer,
    board: Option<String>,
    mut parameters: Parameters,
) -> Result<Vec<Value>, HttpError> {
    let replays = if board.is_some() { "../replays" } else { "replays" };
    let view = View::read(board, &mut parameters)?;
    parameters.finish()?;
    Ok(view.tables(server, peer).await?.iter().map(|table| with_links(table, replays)).collect())
}

/// `replays` is relative to the URL that was asked for, so the links hold behind any proxy.
fn with_links(table: &Table, replays: &str) -> Value {
    let mut json = table.to_json();
    for (index, row) in table.rows.iter().enumerate() {
        let link = row.has_replay.then(|| format!("{replays}/{}", row.run.0));
        json["rows"][index]["replay_url"] = link.into();
    }
    json
}

async fn replay(
    State(server): State<Server>,
    Extension(peer): Extension<Peer>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, HttpError> {
    let Path(text) = id?;
    let id = text.parse().map_err(|_| {
        HttpError::bad_request(format!(
            "\"{text}\" is not the id of a run, which is a whole number."
        ))
    })?;
    let file = server.engine.store.replay(peer, RunId(id)).await?;
    let download = server.engine.download(peer, &file)?;
    let name = format!("attachment; filename=\"arcade-{id}.replay\"");
    Ok(([(header::CONTENT_DISPOSITION, name)], download.carry(file.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_openapi_file_lists_exactly_the_routes() {
        let file: Value = serde_json::from_str(OPENAPI).unwrap();
        let described: Vec<_> = file["paths"].as_object().unwrap().keys().collect();
        assert_eq!(described, endpoints().map(|(path, _)| path));
    }
}

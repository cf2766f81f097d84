//! The read-only API under `/api/v1`, which `openapi.json` describes.

use arcade_protocol::{RunId, Table};
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{Method, header};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use serde_json::{Value, json};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use super::fault::Fault;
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

/// The API, and the answer for every path that nothing else has.
pub(super) fn routes() -> Router<Server> {
    let cors = (CorsLayer::new().allow_origin(Any).allow_methods([Method::GET, Method::HEAD]))
        .allow_headers(AllowHeaders::any())
        .expose_headers([header::CONTENT_DISPOSITION]);
    (endpoints().into_iter().fold(Router::new(), |all, (path, route)| all.route(path, route)))
        .method_not_allowed_fallback(Fault::wrong_method)
        .fallback(Fault::no_route)
        .layer(cors)
}

async fn boards(
    State(server): State<Server>,
    parameters: Parameters,
) -> Result<Json<Value>, Fault> {
    Ok(Json(json!({ "boards": tables(&server, None, parameters).await? })))
}

async fn board(
    State(server): State<Server>,
    board: Result<Path<String>, PathRejection>,
    parameters: Parameters,
) -> Result<Json<Value>, Fault> {
    Ok(Json(tables(&server, Some(board?.0), parameters).await?.remove(0)))
}

async fn tables(
    server: &Server,
    board: Option<String>,
    mut parameters: Parameters,
) -> Result<Vec<Value>, Fault> {
    let view = View::read(board, &mut parameters)?;
    parameters.finish()?;
    Ok(view.tables(server).await?.iter().map(Table::to_json).collect())
}

async fn replay(
    State(server): State<Server>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Fault> {
    let Path(text) = id?;
    let id = text.parse().map_err(|_| {
        Fault::bad_request(format!("\"{text}\" is not the id of a run, which is a whole number."))
    })?;
    let file = server.store().replay(RunId(id)).await?;
    let name = format!("attachment; filename=\"arcade-{id}.replay\"");
    Ok(([(header::CONTENT_DISPOSITION, name)], file))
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

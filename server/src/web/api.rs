//! The read-only API under `/api/v1`, which `openapi.json` describes.

use std::sync::Arc;

use arcade_protocol::{Ladder, MatchId, Page, RunId, Table, TableQuery, TournamentId, VERSION};
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::{Method, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use serde_json::{Value, json};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use super::error::HttpError;
use super::json::{self, Links};
use super::parameters::Parameters;
use super::view::View;
use super::{Context, events, sheet};
use crate::engine::Engine;
use crate::store::Selection;

const OPENAPI: &str = include_str!("openapi.json");
/// The items of a page that is given no limit.
const PAGE_ITEMS: u32 = 20;
/// Further back, matches are reached by `before`, which costs the same at any depth.
const DEEPEST_MATCH: u32 = 10_000;

type Answer = Result<Response, HttpError>;
type Segment = Result<Path<String>, PathRejection>;
type OptionalSegment = Result<Option<Path<String>>, PathRejection>;

fn endpoints() -> [(&'static str, MethodRouter<Arc<Engine>>); 16] {
    [
        ("/api/v1/boards", get(tables)),
        ("/api/v1/boards/{board}", get(tables)),
        ("/api/v1/runs/{id}", get(run)),
        ("/api/v1/replays/{id}", get(replay)),
        ("/api/v1/daily", get(daily)),
        ("/api/v1/players/{nickname}", get(player)),
        ("/api/v1/ratings", get(ratings)),
        ("/api/v1/matches", get(matches)),
        ("/api/v1/matches/{id}", get(past_match)),
        ("/api/v1/matches/{id}/replay", get(match_replay)),
        ("/api/v1/tournaments", get(tournaments)),
        ("/api/v1/tournaments/{id}", get(tournament)),
        ("/api/v1/live", get(live)),
        ("/api/v1/status", get(status)),
        ("/api/v1/events", get(events::events)),
        ("/api/v1/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], OPENAPI))),
    ]
}

pub(super) fn routes() -> Router<Arc<Engine>> {
    (endpoints().into_iter().fold(Router::new(), |all, (path, route)| all.route(path, route)))
        .method_not_allowed_fallback(HttpError::wrong_method)
}

pub(super) fn cors() -> CorsLayer {
    (CorsLayer::new().allow_origin(Any).allow_methods([Method::GET, Method::HEAD]))
        // A wildcard would not cover `Authorization`.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([header::CONTENT_DISPOSITION])
}

fn as_json(value: Value) -> Answer {
    Ok(Json(value).into_response())
}

fn as_csv(name: &str, sheet: Vec<u8>) -> Answer {
    let name = format!("attachment; filename=\"arcade-{name}.csv\"");
    let kind = "text/csv; charset=utf-8".to_owned();
    Ok(([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, name)], sheet).into_response())
}

fn as_replay(cx: &Context, name: &str, file: Vec<u8>) -> Answer {
    let download = cx.engine.runtime.downloads.begin(cx.peer, &file)?;
    let name = format!("attachment; filename=\"arcade-{name}.replay\"");
    Ok(([(header::CONTENT_DISPOSITION, name)], download.carry(file.into())).into_response())
}

fn id_of(what: &str, segment: Segment) -> Result<i64, HttpError> {
    let Path(text) = segment?;
    let why = || format!("\"{text}\" is not the id of a {what}, which is a whole number.");
    text.parse().map_err(|_| HttpError::bad_request(why()))
}

/// One board's table, or that of each if the path names none.
async fn tables(cx: Context, board: OptionalSegment, mut parameters: Parameters) -> Answer {
    let board = board?.map(|Path(board)| board);
    let (view, wants_csv) = (View::read(board, &mut parameters)?, parameters.wants_csv()?);
    parameters.finish()?;
    if wants_csv {
        return as_csv("scores", sheet::tables_as_csv(&view.tables(&cx).await?));
    }
    let tables = view.tables_with_teams(&cx).await?;
    match view.board {
        Some(_) => as_json(Links::OF_ITEM.table(&tables[0])),
        None => as_json(Table::list_to_json(&tables, |table| Links::OF_LIST.table(table))),
    }
}

async fn run(cx: Context, id: Segment, parameters: Parameters) -> Answer {
    let id = parameters.finish().and(id_of("run", id))?;
    let run = cx.reader().await.run(RunId(id), cx.now()).await?;
    as_json(Links::OF_ITEM.run(&run))
}

async fn replay(cx: Context, id: Segment) -> Answer {
    let id = id_of("run", id)?;
    let file = cx.engine.store.replay(cx.peer, RunId(id), cx.now()).await?;
    as_replay(&cx, &id.to_string(), file)
}

async fn daily(cx: Context, mut parameters: Parameters) -> Answer {
    let (day, (limit, offset)) = (parameters.parsed("date")?, parameters.page(u32::MAX)?);
    parameters.finish()?;
    let daily = cx.reader().await.daily(day, None, cx.now()).await?;
    let rows = TableQuery { limit, offset: offset.unwrap_or(0), ..TableQuery::default() };
    let ids = daily.courses.iter().map(|course| course.board.clone()).collect();
    let tables = View { rows, ..View::default() }.tables_of(ids, &cx).await?;
    as_json(json!({
        "date": daily.day.to_string(),
        "ends": daily.day.plus(1).start().to_string(),
        "seconds_left": daily.seconds_left,
        "boards": tables.iter().map(|table| Links::OF_LIST.table(table)).collect::<Value>(),
    }))
}

async fn player(cx: Context, nickname: Segment, parameters: Parameters) -> Answer {
    let Path(nickname) = nickname?;
    parameters.finish()?;
    let career = cx.reader().await.career(&nickname, None, cx.now()).await?;
    as_json(Links::OF_ITEM.career(&career))
}

async fn ratings(cx: Context, mut parameters: Parameters) -> Answer {
    let ladder = Ladder::of(parameters.is_second("ladder", ["people", "bots"])?);
    let ((limit, offset), wants_csv) = (parameters.page(u32::MAX)?, parameters.wants_csv()?);
    parameters.finish()?;
    let (reader, now) = (cx.reader().await, cx.now());
    let page = reader.ladder(ladder, offset.unwrap_or(0), limit.unwrap_or(PAGE_ITEMS), now).await?;
    if wants_csv {
        return as_csv("ratings", sheet::ladder_as_csv(&page.items));
    }
    as_json(json::page("ratings", &page, json::standing))
}

async fn matches(cx: Context, mut parameters: Parameters) -> Answer {
    let (player, before) = (parameters.take("player")?, parameters.number("before", 1..=i64::MAX)?);
    let ((limit, offset), wants_csv) = (parameters.page(DEEPEST_MATCH)?, parameters.wants_csv()?);
    parameters.finish()?;
    let selection = player.as_deref().map_or(Selection::Public, Selection::Nickname);
    let (offset, limit) = (offset.unwrap_or(0), limit.unwrap_or(PAGE_ITEMS));
    let reader = cx.reader().await;
    let page = reader.history(selection, before.map(MatchId), offset, limit).await?;
    if wants_csv {
        return as_csv("matches", sheet::matches_as_csv(&page.items));
    }
    as_json(json::page("matches", &page, |played| Links::OF_LIST.past_match(played)))
}

async fn past_match(cx: Context, id: Segment, parameters: Parameters) -> Answer {
    let id = MatchId(parameters.finish().and(id_of("match", id))?);
    let played = cx.reader().await.past_match(Selection::Public, id).await?;
    as_json(Links::OF_ITEM.past_match(&played))
}

async fn match_replay(cx: Context, id: Segment) -> Answer {
    let id = id_of("match", id)?;
    let file = cx.engine.store.match_replay(cx.peer, MatchId(id), None).await?;
    as_replay(&cx, &format!("match-{id}"), file)
}

async fn tournaments(cx: Context, mut parameters: Parameters) -> Answer {
    let (limit, offset) = parameters.page(u32::MAX)?;
    parameters.finish()?;
    let reader = cx.reader().await;
    let page = reader.tournaments(offset.unwrap_or(0), limit.unwrap_or(PAGE_ITEMS)).await?;
    as_json(json::page("tournaments", &page, |it| json::tournament(&it.summary(None))))
}

async fn tournament(cx: Context, id: Segment, parameters: Parameters) -> Answer {
    let id = TournamentId(parameters.finish().and(id_of("tournament", id))?);
    as_json(json::bracket(&crate::tournaments::bracket(&cx.engine, cx.peer, id, None).await?))
}

async fn live(cx: Context, mut parameters: Parameters) -> Answer {
    let (limit, offset) = parameters.page(u32::MAX)?;
    parameters.finish()?;
    let matches = cx.engine.cluster.live_matches().into_iter();
    let page =
        Page::of(matches.skip(offset.unwrap_or(0) as usize).collect(), limit.unwrap_or(PAGE_ITEMS));
    as_json(json::page("live", &page, json::live))
}

async fn status(cx: Context, parameters: Parameters) -> Answer {
    parameters.finish()?;
    let engine = &cx.engine;
    let (clients, rooms) = engine.with_hub(|hub| (hub.client_count(), hub.room_count()));
    as_json(json!({
        "name": engine.config.name,
        "motd": engine.config.motd,
        "version": env!("CARGO_PKG_VERSION"),
        "protocol": VERSION,
        "time": cx.now().to_string(),
        "uptime_seconds": engine.clock.now().as_secs(),
        "clients": clients,
        "rooms": rooms,
    }))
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

//! A player's page, at `/player?name=NICKNAME`. A nickname such as `..` could not be part of a path.

use arcade_games::{Achievement, Board};
use arcade_protocol::{Best, BoardId, Career, Ladder, ServerAddress};
use askama::Template;
use axum::http::Uri;
use axum::response::{Html, IntoResponse};

use super::Context;
use super::art::Picture;
use super::error::HttpError;
use super::error_page::ErrorPage;
use super::page::game_of;
use super::parameters::Parameters;
use super::play::BUILD;
use super::player_link::PlayerLink;

/// The `viewBox` of the rating's graph.
const GRAPH: (i32, i32) = (400, 120);

#[derive(Template)]
#[template(path = "player.html")]
struct Page {
    address: Option<ServerAddress>,
    career: Career,
}

pub(super) async fn page(cx: Context, uri: Uri, mut parameters: Parameters) -> impl IntoResponse {
    let career = async {
        let name = parameters.take("name")?;
        let name = name.ok_or_else(|| HttpError::bad_request("The link names no player."))?;
        let reader = cx.reader().await;
        Ok::<_, HttpError>(reader.career(&name, None, cx.now()).await?)
    };
    let page = |career| Html(Page { address: super::address(&cx), career }.to_string());
    career.await.map(page).map_err(|error| ErrorPage::of(&uri, error))
}

impl Page {
    /// The sections that are left out, in words.
    fn missing(&self) -> String {
        let career = &self.career;
        let sections = [
            (career.standing.is_none(), "rating"),
            (career.bests.is_empty(), "ranked run"),
            (career.recent.is_empty(), "public match"),
            (career.achievements.is_empty(), "achievement"),
        ];
        let names: Vec<_> = sections.iter().filter(|it| it.0).map(|it| it.1).collect();
        match names.split_last() {
            None => String::new(),
            Some((only, [])) => format!("No {only} yet."),
            Some((last, others)) => format!("No {} or {last} yet.", others.join(", ")),
        }
    }
}

/// Whether a run of the board with this id has a course to race on.
pub(super) fn can_race(board: &str) -> bool {
    BoardId::find(board).and_then(BoardId::course).is_some()
}

/// The points of the graph's line, and what its bottom and its top stand for.
fn graph(career: &Career) -> (String, i32, i32) {
    let (points, [low, high]) = career.plot(GRAPH);
    (points.iter().map(|(x, y)| format!("{x},{y} ")).collect(), low, high)
}

fn bests(career: &Career) -> impl Iterator<Item = (&'static Board, &Best)> {
    let board = |best: &Best| arcade_games::boards().find(|board| board.id == best.board);
    career.bests.iter().filter_map(move |best| Some((board(best)?, best)))
}

fn achievements(career: &Career) -> Vec<&'static Achievement> {
    arcade_games::achievements()
        .filter(|it| career.achievements.iter().any(|id| id == it.id))
        .collect()
}

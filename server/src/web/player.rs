//! A player's page, at `/player?name=NICKNAME`. A nickname such as `..` could not be part of a path.

use arcade_games::{Achievement, Board};
use arcade_protocol::{Best, BoardId, Career, Ladder, ServerAddress};
use askama::Template;
use axum::response::{Html, IntoResponse};

use super::Context;
use super::art::Picture;
use super::error::{HttpError, for_page};
use super::page::game_of;
use super::parameters::Parameters;
use super::play::BUILD;

/// The `viewBox` of the rating's graph.
const GRAPH: (i32, i32) = (400, 120);

#[derive(Template)]
#[template(path = "player.html")]
struct Page {
    address: Option<ServerAddress>,
    /// Or why there is none.
    career: Result<Career, String>,
}

pub(super) async fn page(cx: Context, mut parameters: Parameters) -> impl IntoResponse {
    let career = async {
        let name = parameters.take("name")?;
        let name = name.ok_or_else(|| HttpError::bad_request("The link names no player."))?;
        let reader = cx.reader().await;
        Ok::<_, HttpError>(reader.career(&name, None, cx.now()).await?)
    };
    let (status, career) = for_page(career.await);
    let address = super::address(&cx);
    (status, Html(Page { address, career }.to_string()))
}

impl Page {
    fn title(&self) -> String {
        format!("Arcade - {}", self.career.as_ref().map_or("Player", |career| &career.nickname))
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

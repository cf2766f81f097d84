//! A tournament's bracket, at `/tournament?id=NUMBER`.

use arcade_protocol::{Bracket, BracketMatch, ServerAddress, TournamentId, TournamentStage};
use arcade_rooms::Peer;
use askama::Template;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Router};

use super::error::{HttpError, for_page};
use super::parameters::Parameters;
use super::play::BUILD;
use crate::Server;

pub(super) fn routes() -> Router<Server> {
    Router::new().route("/tournament", get(page))
}

#[derive(Template)]
#[template(path = "tournament.html")]
struct Page<'a> {
    address: Option<ServerAddress>,
    name: &'a str,
    /// Or why there is none.
    bracket: Result<Bracket, String>,
}

async fn page(
    State(server): State<Server>,
    Extension(peer): Extension<Peer>,
    headers: HeaderMap,
    mut parameters: Parameters,
) -> impl IntoResponse {
    let bracket = async {
        let id = parameters.number("id", 1..=i64::MAX)?;
        let id = id.ok_or_else(|| HttpError::bad_request("The link names no tournament."))?;
        Ok::<_, HttpError>(
            crate::tournaments::bracket(&server.engine, peer, TournamentId(id), None).await?,
        )
    };
    let (status, bracket) = for_page(bracket.await);
    let address = super::address(&server, &headers);
    (status, Html(Page { address, name: super::name(&server), bracket }.to_string()))
}

impl Page<'_> {
    fn title(&self) -> String {
        let title = self.bracket.as_ref().map_or("Tournament", |it| &it.tournament.plan.title);
        format!("{} - {title}", self.name)
    }
}

fn heading(bracket: &Bracket, round: &[BracketMatch]) -> String {
    bracket.round_name(round[0].round)
}

/// One line of a match.
struct Side {
    seed: u8,
    label: String,
    wins: u8,
    class: &'static str,
}

fn sides(bracket: &Bracket, fixture: &BracketMatch) -> [Option<Side>; 2] {
    [0, 1].map(|side| {
        let (place, winner) = (fixture.sides[side]?, fixture.winner());
        let class = winner.map_or("", |winner| if winner == place { "won" } else { "lost" });
        let label = bracket.entrant(Some(place))?.label();
        Some(Side { seed: place + 1, label, wins: fixture.score.wins[side], class })
    })
}

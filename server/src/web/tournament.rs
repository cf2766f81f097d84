//! A tournament's bracket, at `/tournament?id=NUMBER`.

use arcade_protocol::{Bracket, BracketMatch, ServerAddress, TournamentId, TournamentStage};
use askama::Template;
use axum::http::Uri;
use axum::response::{Html, IntoResponse};

use super::Context;
use super::error::HttpError;
use super::error_page::ErrorPage;
use super::parameters::Parameters;
use super::play::BUILD;
use super::player_link::PlayerLink;

#[derive(Template)]
#[template(path = "tournament.html")]
struct Page<'a> {
    address: Option<ServerAddress>,
    name: &'a str,
    bracket: Bracket,
}

pub(super) async fn page(cx: Context, uri: Uri, mut parameters: Parameters) -> impl IntoResponse {
    let bracket = async {
        let id = parameters.number("id", 1..=i64::MAX)?;
        let id = id.ok_or_else(|| HttpError::bad_request("The link names no tournament."))?;
        Ok::<_, HttpError>(
            crate::tournaments::bracket(&cx.engine, cx.peer, TournamentId(id), None).await?,
        )
    };
    let (address, name) = (super::address(&cx), super::name(&cx));
    let page = |bracket| Html(Page { address, name, bracket }.to_string());
    bracket.await.map(page).map_err(|error| ErrorPage::of(&uri, error))
}

fn heading(bracket: &Bracket, round: &[BracketMatch]) -> String {
    bracket.round_name(round[0].round)
}

/// One line of a match.
struct Side<'a> {
    seed: u8,
    player: PlayerLink<'a>,
    wins: u8,
    class: &'static str,
}

fn sides<'a>(bracket: &'a Bracket, pairing: &BracketMatch) -> [Option<Side<'a>>; 2] {
    [0, 1].map(|side| {
        let (place, winner) = (pairing.sides[side]?, pairing.winner());
        let class = winner.map_or("", |winner| if winner == place { "won" } else { "lost" });
        let player = PlayerLink::entrant(bracket.entrant(Some(place))?);
        Some(Side { seed: place + 1, player, wins: pairing.score.wins[side], class })
    })
}

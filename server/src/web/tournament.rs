//! A tournament's bracket, at `/tournament?id=NUMBER`.

use arcade_protocol::{Bracket, BracketMatch, ServerAddress, TournamentId, TournamentStage};
use askama::Template;
use axum::response::{Html, IntoResponse};

use super::Context;
use super::error::{HttpError, for_page};
use super::parameters::Parameters;
use super::play::BUILD;

#[derive(Template)]
#[template(path = "tournament.html")]
struct Page<'a> {
    address: Option<ServerAddress>,
    name: &'a str,
    /// Or why there is none.
    bracket: Result<Bracket, String>,
}

pub(super) async fn page(cx: Context, mut parameters: Parameters) -> impl IntoResponse {
    let bracket = async {
        let id = parameters.number("id", 1..=i64::MAX)?;
        let id = id.ok_or_else(|| HttpError::bad_request("The link names no tournament."))?;
        Ok::<_, HttpError>(
            crate::tournaments::bracket(&cx.engine, cx.peer, TournamentId(id), None).await?,
        )
    };
    let (status, bracket) = for_page(bracket.await);
    let address = super::address(&cx);
    (status, Html(Page { address, name: super::name(&cx), bracket }.to_string()))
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

fn sides(bracket: &Bracket, pairing: &BracketMatch) -> [Option<Side>; 2] {
    [0, 1].map(|side| {
        let (place, winner) = (pairing.sides[side]?, pairing.winner());
        let class = winner.map_or("", |winner| if winner == place { "won" } else { "lost" });
        let label = bracket.entrant(Some(place))?.label();
        Some(Side { seed: place + 1, label, wins: pairing.score.wins[side], class })
    })
}

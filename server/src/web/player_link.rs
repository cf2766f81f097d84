//! A player's nickname on a page.

use arcade_protocol::{Competitor, LiveMatch, PastPlayer, Player};
use askama::Template;
use askama::filters::HtmlSafe;

#[derive(Template)]
#[template(path = "player_link.html")]
pub(super) struct PlayerLink<'a> {
    /// `None` for a player who has no page.
    nickname: Option<&'a str>,
    label: String,
}

impl HtmlSafe for PlayerLink<'_> {}

impl<'a> PlayerLink<'a> {
    pub(super) fn to(nickname: &'a str) -> Self {
        Self { nickname: Some(nickname), label: nickname.into() }
    }

    pub(super) fn past(player: &'a PastPlayer) -> Self {
        Self { nickname: player.name.as_deref().filter(|_| player.is_owned), label: player.label() }
    }

    /// A seat in a duel or a party claims its nickname. A solo player may not own theirs yet.
    pub(super) fn live(live: &LiveMatch, player: &'a Player) -> Self {
        let nickname = player.name.as_deref().filter(|_| live.players.len() > 1);
        Self { nickname, label: player.label() }
    }

    pub(super) fn entrant(entrant: &'a Competitor) -> Self {
        Self { nickname: entrant.nickname.as_deref(), label: entrant.label() }
    }
}

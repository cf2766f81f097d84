//! Why there is no match, and what the player can do about it.

use arcade_protocol::{Refusal, RoomCode, Stage};

use super::{Launch, occasion};
use crate::draw::{Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::{Failure, Play};
use crate::ui::Ui;
use crate::ui::widgets::{Hints, Item, Menu, dialog, page};

const WIDTH: i32 = 400;
const MAX_WORDS_HEIGHT: i32 = 150;

#[derive(Clone, Copy)]
pub(super) enum Remedy {
    Retry,
    /// Plays on this computer in place of the home server.
    MoveHere,
    Watch(RoomCode),
    Leave,
}

pub(super) struct ErrorDialog {
    heading: &'static str,
    words: String,
    /// Leaving is offered after these.
    remedies: Vec<Remedy>,
    is_error: bool,
    menu: Menu,
}

impl ErrorDialog {
    fn new(heading: &'static str, words: impl ToString, remedies: &[Remedy]) -> Self {
        let (words, remedies) = (words.to_string(), remedies.into());
        Self { heading, words, remedies, is_error: true, menu: Menu::default() }
    }

    pub(super) fn at_start(words: impl ToString) -> Self {
        Self::new("CANNOT START", words, &[Remedy::Retry])
    }

    /// The server did not let `launch` in. If the room to rejoin is gone, the launch forgets it.
    pub(super) fn not_entered(ui: &Ui, why: &Failure, launch: &mut Launch) -> Self {
        match why {
            Failure::Refused(Refusal::UnknownRoom(_)) if launch.rejoin.is_some() => {
                launch.rejoin = None;
                let words = "The room closed while you were away. If the server kept your game, \
                             CONTINUE is at the top of the arcade's menu.";
                Self::new("CUT OFF", words, &[])
            }
            &Failure::Refused(Refusal::RoomFull(code)) => {
                Self::new("THE ROOM IS FULL", why, &[Remedy::Watch(code), Remedy::Retry])
            }
            _ => {
                let mut error = Self::at_start(why);
                error.remedies.extend(launch.can_move_here(ui).then_some(Remedy::MoveHere));
                error
            }
        }
    }

    /// The match has ended with no result.
    pub(super) fn cut_off(play: &Play, why: &Refusal) -> Self {
        let is_kept = play.spec().seats == 1 && !play.seat_ids().is_empty();
        let words = match why {
            Refusal::ShuttingDown if is_kept => "The server has shut down, and has kept your \
                game. Once it is back, CONTINUE is at the top of the arcade's menu."
                .into(),
            Refusal::ShuttingDown => "The server has shut down.".into(),
            other => other.to_string(),
        };
        match occasion::tournament_match(play) {
            Some(info) if info.is_decided => {
                Self { is_error: false, ..Self::new("THE MATCH IS OVER", words, &[]) }
            }
            _ if play.spec().has_lobby() => Self::new("PARTY OVER", words, &[]),
            None if play.state().stage == Stage::Waiting => {
                Self::new("CUT OFF", words, &[Remedy::Retry])
            }
            _ => Self::new("CUT OFF", words, &[]),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game_title: &str) -> Option<Remedy> {
        let item = |&remedy: &Remedy| {
            let label = match remedy {
                Remedy::Retry => "TRY AGAIN",
                Remedy::MoveHere => "USE THIS COMPUTER",
                Remedy::Watch(_) => "WATCH",
                Remedy::Leave => "BACK",
            };
            Item::new(remedy, label)
        };
        let items: Vec<_> = self.remedies.iter().chain([&Remedy::Leave]).map(item).collect();
        let (accent, state) =
            if self.is_error { (ui.hues().red, "error") } else { (ui.hues().gold, "over") };
        let style = Style::small(TEXT).centred();
        page(ui, "", accent);
        ui.output.title = format!("{game_title} - {state} - {}", self.words);
        let words =
            ui.canvas.paragraph_height(WIDTH, &self.words, style).min(MAX_WORDS_HEIGHT) + 10;
        let area = dialog(ui, self.heading, accent, WIDTH, words + Menu::height(&items));
        ui.canvas.paragraph(Rect { h: words, ..area }, &self.words, style);
        let chosen = self.menu.choose(ui, area.below(words), &items, accent);
        let leaves = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "back");
        chosen.or(leaves.then_some(Remedy::Leave))
    }
}

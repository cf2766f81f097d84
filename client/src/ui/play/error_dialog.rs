//! Why there is no match, and what the player can do about it.

use arcade_protocol::{Entry, Refusal, Stage};

use super::launch::Launch;
use super::occasion;
use super::transition::Transition;
use crate::keys::Position;
use crate::session::{Failure, Play};
use crate::ui::Ui;
use crate::ui::widgets::{Hints, Item, Menu, page, text_dialog};

const WIDTH: i32 = 400;

pub(super) struct ErrorDialog {
    heading: &'static str,
    words: String,
    /// Leaving is offered after these.
    remedies: Vec<Transition>,
    is_error: bool,
    menu: Menu,
}

impl ErrorDialog {
    fn new(heading: &'static str, words: impl ToString, remedies: &[Transition]) -> Self {
        let (words, remedies) = (words.to_string(), remedies.into());
        Self { heading, words, remedies, is_error: true, menu: Menu::default() }
    }

    pub(super) fn at_start(words: impl ToString) -> Self {
        Self::new("CANNOT START", words, &[Transition::Again])
    }

    /// The server did not let `launch` in. If the seat to rejoin is gone, the launch forgets it.
    pub(super) fn not_entered(ui: &Ui, why: &Failure, launch: &mut Launch) -> Self {
        let is_gone =
            matches!(why, Failure::Refused(Refusal::UnknownRoom(_) | Refusal::RoomClosed(_)));
        match (why, launch.rejoin.take_if(|_| is_gone)) {
            (Failure::Refused(Refusal::UnknownRoom(_)), Some(_)) => {
                let words = match launch.entry {
                    Entry::Start(_) | Entry::Load(_) | Entry::Daily(_) | Entry::DailyOf { .. } => {
                        "The server stopped waiting for you. If it kept your game, CONTINUE is in the arcade's menu."
                    }
                    _ => "The room has closed since you were here. Its results are under SCORES.",
                };
                Self::new("CUT OFF", words, &[])
            }
            (_, Some(Entry::Rejoin { code, .. })) => {
                Self::new("YOUR SEAT IS GONE", why, &[Transition::Join(code)])
            }
            (&Failure::Refused(Refusal::RoomFull(code)), _) => {
                Self::new("THE ROOM IS FULL", why, &[Transition::Watch(code), Transition::Again])
            }
            (Failure::Refused(Refusal::UnknownRoom(_)), _) => Self::new("NO SUCH ROOM", why, &[]),
            (Failure::Refused(Refusal::RoomClosed(_)), _) => Self::new("TOO LATE", why, &[]),
            _ => {
                let mut error = Self::at_start(why);
                error.remedies.extend(launch.can_move_here(ui).then_some(Transition::MoveHere));
                error
            }
        }
    }

    /// The match has ended with no result.
    pub(super) fn cut_off(play: &Play, why: &Refusal) -> Self {
        let is_kept = play.spec().seats == 1 && !play.seat_ids().is_empty();
        let words = match why {
            Refusal::ShuttingDown if is_kept => {
                "The server has shut down, and has kept your game. Once it is back, \
                CONTINUE is in the arcade's menu."
                    .into()
            }
            Refusal::ShuttingDown => "The server has shut down.".into(),
            other => other.to_string(),
        };
        match occasion::tournament_match(play) {
            Some(info) if info.is_decided => {
                Self { is_error: false, ..Self::new("THE MATCH IS OVER", words, &[]) }
            }
            _ if play.can_join_again() => {
                Self::new("YOUR SEAT IS GONE", words, &[Transition::Join(play.code())])
            }
            _ if play.spec().has_lobby() => Self::new("OUT OF THE PARTY", words, &[]),
            None if play.state().stage == Stage::Waiting => {
                Self::new("CUT OFF", words, &[Transition::Again])
            }
            _ => Self::new("CUT OFF", words, &[]),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game_title: &str) -> Option<Transition> {
        let item = |&remedy: &Transition| {
            let label = match remedy {
                Transition::Again => "TRY AGAIN",
                Transition::MoveHere => "USE THIS COMPUTER",
                Transition::Join(_) => "JOIN AGAIN",
                Transition::Watch(_) => "WATCH",
                _ => "BACK",
            };
            Item::new(remedy, label)
        };
        let items: Vec<_> = self.remedies.iter().chain([&Transition::Leave]).map(item).collect();
        let (accent, state) =
            if self.is_error { (ui.hues().red, "error") } else { (ui.hues().gold, "over") };
        page(ui, "", accent);
        ui.output.title = format!("{game_title} - {state} - {}", self.words);
        let area =
            text_dialog(ui, self.heading, &self.words, accent, (WIDTH, Menu::height(&items)));
        let chosen = self.menu.choose(ui, area, &items, accent);
        let leaves = Hints::bar(ui).choosing(ui).shortcut(ui, Position::Escape, "back");
        chosen.or(leaves.then_some(Transition::Leave))
    }
}

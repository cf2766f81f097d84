//! The end of a round: a moment to see it, the game's last words, and then the result.

use std::time::Duration;

use arcade_games::{Outcome, Seat};
use arcade_protocol::{Command, End, Ending, Replay, ServerMessage, Timestamp};

use super::{Scorecard, Wish};
use crate::cabinets::{Cabinet, Tag, View, seat_color};
use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;
use crate::sound::Effect;
use crate::ui::link::Link;
use crate::ui::screens::ReplayViewer;
use crate::ui::widgets::{Hints, Item, Menu, Story, confetti, dialog};
use crate::ui::{Input, Ui};

/// How long the last moment shows before anything covers it. Keys do nothing meanwhile.
const LINGER_SECONDS: f32 = 0.9;
/// The window's title changes half a second before that.
const TITLE_SECONDS: f32 = LINGER_SECONDS - 0.5;
const DUEL_WIDTH: i32 = 430;

pub(super) struct Finish {
    ending: Ending,
    since: Duration,
    tags: [Tag; 2],
    /// Whether a key has gone down since the end, so that repeats are no longer of held keys.
    is_armed: bool,
    story: Option<Story>,
    /// A solo game's result.
    card: Option<Scorecard>,
    menu: Menu,
    replay: Option<Replay>,
    wants_replay: bool,
    /// Whether another round has been asked for. The server's status says so a round trip late.
    wants_again: bool,
}

impl Finish {
    pub(super) fn new(
        ui: &mut Ui,
        link: &mut Link,
        view: &dyn View,
        tags: [Tag; 2],
    ) -> Option<Self> {
        let play = link.session.play_mut()?;
        let ending = play.ending()?.clone();
        let is_against_you = |winner: Seat| tags[winner.other().index()].is_you;
        ui.sound(match ending.outcome {
            Outcome::Won(winner) if !is_against_you(winner) => Effect::Win,
            Outcome::Draw => Effect::Draw,
            _ => Effect::Lose,
        });
        if ending.end == End::Rules
            && (play.terms().seats.len() > 1 || ending.outcome == Outcome::Lost)
        {
            ui.sound(Effect::Crash);
        }
        // A duel's replay is stored nowhere else.
        if play.duel_seat().is_some() {
            play.command(Command::Replay);
        }
        let (terms, mut story) = (play.terms(), None);
        let verdict =
            (terms.seats.len() == 1).then(|| view.verdict(play.shown().1, ending.outcome));
        let card = verdict.map(|mut verdict| {
            story = verdict.story.take().filter(|_| ending.end == End::Rules);
            if ending.end == End::TimeUp {
                verdict.headline = "TIME IS UP".into();
            }
            Scorecard::new(ui, link, verdict, terms.board, ending.run)
        });
        let (since, menu) = (ui.now, Menu::default());
        Some(Self {
            ending,
            since,
            tags,
            is_armed: false,
            story,
            card,
            menu,
            replay: None,
            wants_replay: false,
            wants_again: false,
        })
    }

    pub(super) fn outcome_and_age(&self, ui: &Ui) -> (Outcome, f32) {
        (self.ending.outcome, ui.since(self.since))
    }

    /// The state for the window's title.
    pub(super) fn state(&self, ui: &Ui) -> Option<&'static str> {
        let is_naming =
            self.story.is_none() && self.card.as_ref().is_some_and(Scorecard::is_naming);
        (ui.since(self.since) >= TITLE_SECONDS).then_some(if is_naming {
            "enter name"
        } else {
            "game over"
        })
    }

    pub(super) fn hear(
        &mut self,
        ui: &mut Ui,
        link: &mut Link,
        news: Result<ServerMessage, String>,
    ) {
        match (news, &mut self.card) {
            (Ok(ServerMessage::Replay(file)), _) => {
                match Replay::from_bytes(&file) {
                    Ok(replay) => self.replay = Some(replay),
                    Err(error) => return ui.warn(error.to_string()),
                }
                if let Some(play) = link.session.play().filter(|play| play.duel_seat().is_some()) {
                    let name =
                        format!("{}-{}-{}", Timestamp::now().date(), play.code(), play.round());
                    if let Err(error) = ui.profile.keep_replay(&name, &file) {
                        ui.warn(error.to_string());
                    }
                }
            }
            (news, Some(card)) => card.hear(ui, link, news),
            (Err(trouble), None) => ui.warn(trouble),
            (Ok(_), None) => {}
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, link: &mut Link, cabinet: &Cabinet) -> Option<Wish> {
        let age = ui.since(self.since);
        ui.wishes.moves |= age < 2.0 * LINGER_SECONDS;
        if age < LINGER_SECONDS {
            Hints::bar(ui);
            return None;
        }
        self.is_armed |= ui.press().is_some_and(|press| !press.repeat);
        ui.input.take_if(|input| matches!(input, Input::Press(_)) && !self.is_armed);
        if let Some(story) = &mut self.story {
            let is_over = story.show(ui);
            self.story.take_if(|_| is_over);
            return None;
        }
        let (accent, items) = ((cabinet.accent)(&ui.hues()), self.items(link.session.play()?));
        let area = match &mut self.card {
            Some(card) => card.show(ui, link, accent, Menu::height(&items))?,
            None => self.show_duel(ui, link.session.play()?, Menu::height(&items)),
        };
        let chosen = self.menu.choose(ui, area.centred(250, area.h), &items, accent);
        if let Some(card) = &self.card {
            card.celebrate(ui);
        } else if matches!(self.ending.outcome, Outcome::Won(seat) if self.tags[seat.index()].keys.is_some())
        {
            confetti(ui, age - LINGER_SECONDS);
        }
        let play = link.session.play_mut()?;
        let mut hints = Hints::bar(ui).choosing(ui);
        let leaves = hints.offer(ui, Position::Escape, "exit");
        self.offer_replay(ui, &mut hints, play);
        hints.aside(ui, &format!("server: {}", link.server), Style::small(DIM));
        match chosen.or(leaves.then_some(Wish::Leave))? {
            Wish::Again if play.closed().is_none() && !play.is_reconnecting() => {
                self.wants_again = true;
                play.command(Command::Restart);
            }
            Wish::Again if play.duel_seat().is_some() => {
                ui.warn("That must wait until the line is back.")
            }
            wish => return Some(wish),
        }
        None
    }

    fn offer_replay(&mut self, ui: &mut Ui, hints: &mut Hints, play: &mut Play) {
        // A dropped line withdraws a duellist's wish.
        self.wants_again &=
            play.duel_seat().is_none() || !(play.is_reconnecting() || is_deserted(play));
        // The next round can start at any moment, and must not do so behind a replay.
        if self.wants_again {
            self.wants_replay = false;
            return;
        }
        let can_ask = play.closed().is_none() && !play.seats().is_empty();
        if (can_ask || self.replay.is_some()) && hints.offer(ui, Position::Tab, "watch the replay")
        {
            self.wants_replay = true;
            if self.replay.is_none() {
                play.command(Command::Replay);
            }
        }
        if let Some(replay) =
            self.replay.as_ref().filter(|_| std::mem::take(&mut self.wants_replay))
        {
            ui.push(ReplayViewer::new(replay.clone(), None));
        }
    }

    fn items(&self, play: &Play) -> Vec<Item<Wish>> {
        let again = match (play.seats().len(), play.duel_seat()) {
            (0, _) => None,
            (_, Some(_)) if is_deserted(play) => None,
            (1, None) => Some("PLAY AGAIN"),
            _ => Some("REMATCH"),
        };
        let again = again.map(|label| Item::new(Wish::Again, label));
        again.into_iter().chain([Item::new(Wish::Leave, "EXIT")]).collect()
    }

    /// Draws a duel's result, and gives the area for the menu.
    fn show_duel(&self, ui: &mut Ui, play: &Play, menu_height: i32) -> Rect {
        let hues = ui.hues();
        let (heading, accent) = match self.ending.outcome {
            Outcome::Won(seat) if self.tags[seat.index()].is_you => ("YOU WIN".into(), hues.gold),
            Outcome::Won(seat) if self.tags[seat.other().index()].is_you => {
                ("YOU LOSE".into(), hues.violet)
            }
            Outcome::Won(seat) => {
                (format!("PLAYER {} WINS", seat.index() + 1), seat_color(seat, &hues))
            }
            Outcome::Lost | Outcome::Draw => ("DRAW".into(), TEXT),
        };
        let area = dialog(ui, &heading, accent, DUEL_WIDTH, 86 + menu_height);
        let canvas = &mut ui.canvas;
        for (seat, tag) in Seat::ALL.into_iter().zip(&self.tags) {
            let (y, color) = (area.y + 4 + 26 * seat.index() as i32, seat_color(seat, &hues));
            if self.ending.outcome == Outcome::Won(seat) {
                canvas.text(area.x + 8, y, "★", Style::medium(hues.gold));
            }
            let width = canvas.text(area.x + 28, y, &tag.name, Style::name(color).at_most(290));
            canvas.text(
                area.x + 34 + width,
                y + 5,
                if tag.is_you { "(you)" } else { "" },
                Style::small(DIM),
            );
            let wins = self.ending.tally[seat.index()];
            canvas.text(area.right() - 30, y, &wins.to_string(), Style::heading(TEXT, 2).right());
            canvas.text(
                area.right() - 26,
                y + 7,
                if wins == 1 { "win" } else { "wins" },
                Style::small(DIM),
            );
        }
        canvas.text(
            area.middle(),
            area.y + 62,
            self.duel_news(play),
            Style::small(hues.gold).centred(),
        );
        area.below(86)
    }

    fn duel_news(&self, play: &Play) -> &'static str {
        let player = |seat: Seat| play.status().players.get(seat.index());
        let pair = play.duel_seat().and_then(|seat| player(seat).zip(player(seat.other())));
        match (pair, self.ending.end) {
            (Some(_), _) if play.is_reconnecting() => "Reconnecting…",
            (_, End::Forfeit(seat)) if self.tags[seat.index()].is_you => {
                "You were away for too long, and forfeited."
            }
            (Some((_, other)), _) if other.left || play.closed().is_some() => {
                "Your opponent has left."
            }
            (Some((own, _)), _) if own.wants_restart => "Waiting for your opponent to agree…",
            (Some((_, other)), _) if other.wants_restart => "Your opponent wants a rematch!",
            (_, End::Forfeit(_)) => "Won by forfeit.",
            (_, End::TimeUp) => "The server's time limit was reached.",
            (_, End::Rules) => "",
        }
    }
}

fn is_deserted(play: &Play) -> bool {
    play.closed().is_some() || play.status().players.iter().any(|player| player.left)
}

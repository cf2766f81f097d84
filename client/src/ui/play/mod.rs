//! The screen of a match of any game, from dialling to the result.

mod finish;
mod help;
mod launch;
mod lobby;
mod overlay;
mod round;
mod scorecard;
mod signs;

use arcade_games::{Game, Seat};
use arcade_protocol::{Phase, Refusal, ServerMessage, Tick};

pub(crate) use self::launch::Launch;
use self::launch::Place;
use self::lobby::Lobby;
use self::round::Round;
pub(crate) use self::scorecard::Scorecard;
use super::app::Door;
use super::link::Link;
use super::widgets::{Hints, Item, Menu, dialog, page};
use super::{Screen, Ui};
use crate::cabinets;
use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::Play;

/// What a part of the screen asks of the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wish {
    Leave,
    /// Starts over from the launch, on a new line.
    Again,
    /// Starts over with the launch's alternative.
    Alternative,
}

pub(crate) struct Match {
    launch: Launch,
    /// `None` until the screen is first shown.
    link: Option<Link>,
    door: Option<Door>,
    /// Why there is no match.
    trouble: Option<(String, Menu)>,
    lobby: Lobby,
    round: Option<Round>,
    is_saved: bool,
}

impl Match {
    pub(crate) fn new(launch: Launch) -> Self {
        Self {
            launch,
            link: None,
            door: None,
            trouble: None,
            lobby: Lobby::default(),
            round: None,
            is_saved: false,
        }
    }

    fn connect(&mut self, ui: &mut Ui) -> Result<Link, String> {
        let mut link = match (&self.launch.place, &ui.home) {
            (Place::Home, _) | (Place::Hosting, Some(_)) => Link::home(ui),
            (Place::ThisComputer, _) => Link::new(ui, None),
            (Place::At(server), _) => Link::new(ui, Some(server.clone())),
            (Place::Hosting, None) => {
                let address = self.door.insert(ui.computer.open_door()?).address.clone();
                Link::named(ui, address, ui.home_name())
            }
        };
        link.session.enter(self.launch.entry.clone());
        link.start(ui);
        Ok(link)
    }

    fn hear(&mut self, ui: &mut Ui, news: Result<ServerMessage, String>) {
        match (news, &mut self.round, &mut self.link) {
            (Ok(ServerMessage::Saved), ..) => self.is_saved = true,
            (news, Some(round), Some(link)) => round.hear(ui, link, news),
            (Err(trouble), ..) => self.trouble = Some((trouble, Menu::default())),
            (Ok(_), ..) => {}
        }
    }

    fn seat_computers(&self, ui: &mut Ui, play: &mut Play) {
        let pilot = (cabinets::of(play.setup()).pilot)(play.setup());
        if let Some(pilot) = pilot.filter(|_| play.seats().contains(&Seat::First)) {
            play.set_pilot(Seat::First, pilot);
        }
        if let Some(rival) = &self.launch.rival {
            play.set_pilot(Seat::Second, (rival.pilot)(ui.seed()));
        }
    }

    fn show_trouble(&mut self, ui: &mut Ui) -> Option<Wish> {
        let (trouble, menu) = self.trouble.as_mut()?;
        let was_in_room = self.round.is_some();
        let play = self.link.as_ref().and_then(|link| link.session.play());
        let has_begun = play.is_some_and(|play| play.status().phase != Phase::Waiting);
        let mut items = Vec::new();
        items.extend((!has_begun).then(|| Item::new(Wish::Again, "TRY AGAIN")));
        if !was_in_room && self.launch.can_move_here() && ui.home.is_some() {
            items.push(Item::new(Wish::Alternative, "USE THIS COMPUTER"));
        }
        items.push(Item::new(Wish::Leave, "BACK"));
        let (red, style) = (ui.hues().red, Style::small(TEXT).centred());
        page(ui, "", red);
        ui.wishes.title = format!("{} - error - {trouble}", self.launch.game_title());
        let words = ui.canvas.paragraph_height(400, trouble, style).min(150) + 10;
        let heading = if was_in_room { "CUT OFF" } else { "CANNOT START" };
        let area = dialog(ui, heading, red, 400, words + Menu::height(&items));
        ui.canvas.paragraph(Rect { h: words, ..area }, trouble, style);
        let chosen = menu.choose(ui, area.below(words), &items, red);
        let leaves = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "back");
        if chosen == Some(Wish::Alternative) {
            // For more than this match, or its save and its score would be nowhere to be seen.
            ui.home = None;
            ui.tell("Your home server is this computer, until you close Arcade.");
            return Some(Wish::Again);
        }
        chosen.or(leaves.then_some(Wish::Leave))
    }

    fn show_dialling(&self, ui: &mut Ui) -> Option<Wish> {
        let area = page(ui, "", ui.hues().cyan);
        ui.wishes.title = format!("{} - waiting", self.launch.game_title());
        let server = self.link.as_ref().map_or("the server", |link| &link.server);
        ui.canvas.paragraph(
            area.centred(560, 60),
            &format!("Calling {server}…"),
            Style::medium(DIM).centred(),
        );
        Hints::bar(ui).offer(ui, Position::Escape, "cancel").then_some(Wish::Leave)
    }

    fn show_room(&mut self, ui: &mut Ui) -> Option<Wish> {
        let (Some(link), Some(round)) = (&mut self.link, &mut self.round) else {
            return self.show_dialling(ui);
        };
        if std::mem::take(&mut self.launch.is_over_prompt) {
            ui.drop_screen_below();
        }
        if link.session.play()?.status().phase != Phase::Waiting {
            return round.show(ui, link);
        }
        let note = self.door.as_ref().and_then(|door| door.note.as_deref());
        self.lobby.show(ui, link, &self.launch, note)
    }

    fn leave(&mut self, keep: bool) {
        if let Some(mut link) = self.link.take() {
            link.session.leave(keep);
            link.flush();
        }
        (self.door, self.round, self.trouble, self.lobby) = Default::default();
    }
}

impl Screen for Match {
    fn update(&mut self, ui: &mut Ui) {
        for news in self.link.as_mut().map(|link| link.pump(ui)).unwrap_or_default() {
            self.hear(ui, news);
        }
        let Some(mut link) = self.link.take() else { return };
        if let Some(play) = link.session.play_mut() {
            if self.round.as_ref().is_none_or(|round| round.number != play.round()) {
                self.seat_computers(ui, play);
                self.round = Some(Round::new(play, &self.launch));
                self.launch.remember(play.setup());
            }
            if let Some(why) = play.closed().filter(|_| play.ending().is_none()) {
                self.trouble.get_or_insert_with(|| (cut_off(play, why), Menu::default()));
            }
        }
        if let Some(round) = &mut self.round {
            round.update(ui, &mut link);
        }
        link.flush();
        self.link = Some(link);
    }

    fn show(&mut self, ui: &mut Ui) {
        // Not in `update`, or a match would start under a message that covers it.
        if self.link.is_none() && self.trouble.is_none() {
            match self.connect(ui) {
                Ok(link) => self.link = Some(link),
                Err(trouble) => self.trouble = Some((trouble, Menu::default())),
            }
        }
        let wish = if self.is_saved {
            ui.tell("Saved. LOAD continues the game.");
            Some(Wish::Leave)
        } else if self.trouble.is_some() {
            self.show_trouble(ui)
        } else {
            self.show_room(ui)
        };
        if let Some(link) = &mut self.link {
            link.flush();
        }
        let Some(wish) = wish else { return };
        self.leave(false);
        match (wish, self.launch.alternative.take_if(|_| wish == Wish::Alternative)) {
            (Wish::Leave, _) => ui.pop(),
            (_, Some(alternative)) => self.launch = *alternative,
            (_, None) => {}
        }
    }

    fn game(&self) -> Option<(Tick, &Game)> {
        Some(self.link.as_ref()?.session.play().filter(|play| play.is_running())?.shown())
    }

    fn close(&mut self) {
        self.leave(true);
    }
}

/// Why a match has ended with no result.
fn cut_off(play: &Play, why: &Refusal) -> String {
    let is_kept = play.terms().seats.len() == 1 && !play.seats().is_empty();
    match why {
        Refusal::ShuttingDown if is_kept => "The server has shut down, and has kept your game. \
            Once it is back, CONTINUE is at the top of the arcade's menu."
            .into(),
        Refusal::ShuttingDown => "The server has shut down.".into(),
        other => other.to_string(),
    }
}

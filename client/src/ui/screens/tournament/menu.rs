//! What can be done with a tournament, or with one of its matches.

use std::time::Duration;

use arcade_protocol::{Bracket, BracketMatch, RoomCode, TournamentAction, TournamentStage};

use crate::draw::{DIM, Rect, Style};
use crate::keys::Position;
use crate::ui::widgets::{Hints, Item, Menu, dialog};
use crate::ui::{Event, Ui};

const WIDTH: i32 = 400;
const NOTE_HEIGHT: i32 = 28;
/// A click this soon after a popup has opened is the second half of the one that opened it.
const DOUBLE_CLICK_SECONDS: f32 = 0.35;
const VOIDS_LATER_MATCHES: &str = "Later matches that followed from another winner are void.";

#[derive(Clone)]
pub(super) enum Choice {
    Request(TournamentAction),
    /// Asks first, since it cannot be undone.
    Confirm(TournamentAction),
    Play(RoomCode),
    Watch(RoomCode),
    Share,
    Nothing,
}

pub(super) fn of_tournament(bracket: &Bracket) -> Vec<Item<Choice>> {
    use TournamentAction::{Cancel, CheckIn, Start, Withdraw};
    let (tournament, mut items) = (&bracket.tournament, Vec::new());
    let is_check_in = tournament.progress == TournamentStage::CheckIn;
    let mut offer = |choice, label, about| items.push(Item::new(choice, label).about(about));
    if is_check_in && tournament.own.is_none() {
        let about = "You are taken to each of your matches, from any screen.";
        offer(Choice::Request(CheckIn), "CHECK IN", about);
    }
    offer(Choice::Share, "SHARE THE LINK", "It opens in a browser, to play or to watch.");
    if is_check_in && tournament.own.is_some() {
        offer(Choice::Request(Withdraw), "WITHDRAW", "Gives up your place.");
    }
    if is_check_in && bracket.may_organise {
        offer(Choice::Confirm(Start), "START", "Closes the check-in, and seeds by rating.");
    }
    if tournament.progress.is_open() && bracket.may_organise {
        offer(Choice::Confirm(Cancel), "CALL IT OFF", "Ends it with no champion.");
    }
    items
}

pub(super) fn of_match(bracket: &Bracket, fixture: &BracketMatch) -> Vec<Item<Choice>> {
    let mut items =
        Vec::from_iter(fixture.room.map(|room| match bracket.own_room() == Some(room) {
            true => Item::new(Choice::Play(room), "PLAY").about("Your seat is waiting."),
            false => Item::new(Choice::Watch(room), "WATCH"),
        }));
    let may_rule =
        bracket.may_organise && bracket.tournament.progress != TournamentStage::Cancelled;
    if may_rule && fixture.has_both() {
        let ruling =
            |action, label| Item::new(Choice::Confirm(action), label).about(VOIDS_LATER_MATCHES);
        let number = fixture.number;
        let names = fixture.sides.iter().filter_map(|&it| bracket.entrant(it)?.nickname.clone());
        for winner in names {
            let label = format!("GIVE IT TO {}", arcade_protocol::printable(&winner));
            items.push(ruling(TournamentAction::Award { number, winner }, label));
        }
        items.push(ruling(TournamentAction::Replay(number), "PLAY IT AGAIN".into()));
    }
    items
}

/// Shows `items` from the top of `area`, with what the selected one does under them.
pub(super) fn choose(
    ui: &mut Ui,
    menu: &mut Menu,
    area: Rect,
    items: &[Item<Choice>],
) -> Option<Choice> {
    let chosen = menu.choose(ui, area, items, ui.hues().green);
    let under_menu = area.below(Menu::height(items) + 6);
    ui.canvas.paragraph(under_menu, menu.about(items), Style::small(DIM).centred());
    chosen
}

/// A menu that lies over the page. Its items stay as they were when it opened, so that none moves
/// under the player's finger.
pub(super) struct Popup {
    heading: String,
    items: Vec<Item<Choice>>,
    menu: Menu,
    opened: Option<Duration>,
}

impl Popup {
    pub(super) fn new(heading: impl Into<String>, items: Vec<Item<Choice>>) -> Self {
        Self { heading: heading.into(), items, menu: Menu::default(), opened: None }
    }

    pub(super) fn confirming(action: TournamentAction) -> Self {
        let (heading, about) = match &action {
            TournamentAction::Start => ("START NOW?".into(), "Nobody can check in afterwards."),
            TournamentAction::Replay(number) => {
                (format!("REPLAY MATCH {number}?"), VOIDS_LATER_MATCHES)
            }
            TournamentAction::Award { number, .. } => {
                (format!("DECIDE MATCH {number}?"), VOIDS_LATER_MATCHES)
            }
            _ => ("CALL IT OFF?".into(), "It cannot be undone."),
        };
        let items = [Item::new(Choice::Nothing, "NO"), Item::new(Choice::Request(action), "YES")];
        Self::new(heading, items.map(|item| item.about(about)).into())
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Choice> {
        let is_new = ui.since(*self.opened.get_or_insert(ui.now)) < DOUBLE_CLICK_SECONDS;
        ui.event.take_if(|event| is_new && matches!(event, Event::Click(..)));
        let height = Menu::height(&self.items) + NOTE_HEIGHT;
        let area = dialog(ui, &self.heading, ui.hues().green, WIDTH, height);
        let chosen = choose(ui, &mut self.menu, area, &self.items);
        let closes = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "close");
        chosen.or(closes.then_some(Choice::Nothing))
    }
}

//! What can be done with a tournament, or with one of its matches.

use TournamentAction::{Cancel, CheckIn, Start, Withdraw};
use arcade_protocol::{Bracket, BracketMatch, RoomCode, TournamentAction, TournamentStage};

use crate::draw::{DIM, Rect, Style};
use crate::keys::Position;
use crate::ui::widgets::{Hints, Item, Menu, dialog};
use crate::ui::{Question, Ui};

const VOIDS_LATER_MATCHES: &str = "Later matches that followed from another winner are void.";

#[derive(Clone, Hash)]
pub(super) enum Choice {
    Request(TournamentAction),
    Play(RoomCode),
    Watch(RoomCode),
    Share,
}

/// An action that cannot be undone, and so asks first.
fn final_step(action: TournamentAction, label: &str, about: &str) -> Item<Choice> {
    let question = Question::new(format!("{label}?"), about, ["NO", "YES"]);
    Item::new(Choice::Request(action), label).about(about).asks(question)
}

pub(super) fn of_tournament(ui: &Ui, bracket: &Bracket) -> Vec<Item<Choice>> {
    let (tournament, mut items) = (&bracket.tournament, Vec::new());
    let is_check_in = tournament.progress == TournamentStage::CheckIn;
    if is_check_in && tournament.own.is_none() && ui.identity.is_some() {
        items.push(
            Item::new(Choice::Request(CheckIn), "CHECK IN")
                .about("You are taken to each of your matches, from any screen."),
        );
    }
    items.extend(bracket.own_room().map(|room| Item::new(Choice::Play(room), "PLAY YOUR MATCH")));
    items.push(
        Item::new(Choice::Share, "SHARE THE LINK")
            .about("It opens in a browser, to play or to watch."),
    );
    if is_check_in && tournament.own.is_some() {
        items.push(final_step(Withdraw, "WITHDRAW", "Gives up your place."));
    }
    if is_check_in && bracket.may_organise && bracket.entrants.len() > 1 {
        items.push(final_step(Start, "START", "Closes the check-in, and seeds by rating."));
    }
    if tournament.progress.is_open() && bracket.may_organise {
        items.push(final_step(Cancel, "CALL IT OFF", "Ends it with no champion."));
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
        let number = fixture.number;
        for winner in fixture.sides.iter().filter_map(|&it| bracket.entrant(it)?.nickname.clone()) {
            let label = format!("GIVE IT TO {}", arcade_protocol::printable(&winner));
            items.push(final_step(
                TournamentAction::Award { number, winner },
                &label,
                VOIDS_LATER_MATCHES,
            ));
        }
        items.push(final_step(
            TournamentAction::Replay(number),
            "PLAY IT AGAIN",
            VOIDS_LATER_MATCHES,
        ));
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
    ui.canvas.paragraph(
        area.below(Menu::height(items) + 6),
        menu.about(items),
        Style::small(DIM).centred().decoration(),
    );
    chosen
}

/// A menu that lies over the page. Its items stay as they were when it opened, so that none moves
/// under the player's finger.
pub(super) struct Popup {
    heading: String,
    items: Vec<Item<Choice>>,
    menu: Menu,
}

impl Popup {
    pub(super) fn new(heading: impl Into<String>, items: Vec<Item<Choice>>) -> Self {
        Self { heading: heading.into(), items, menu: Menu::default() }
    }

    /// `Some(None)` closes it, and does nothing else.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Option<Choice>> {
        let area = dialog(ui, &self.heading, ui.hues().green, 400, Menu::height(&self.items) + 28);
        let chosen = choose(ui, &mut self.menu, area, &self.items);
        let closes = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "close");
        chosen.map(Some).or(closes.then_some(None))
    }
}

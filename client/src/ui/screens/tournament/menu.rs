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
const VOID: &str = "Later matches that followed from another winner are void.";

#[derive(Clone)]
pub(super) enum Choice {
    Make(TournamentAction),
    /// Asks first, since it cannot be undone.
    Confirm(TournamentAction),
    Play(RoomCode),
    Watch(RoomCode),
    Share,
    Nothing,
}

/// Each with its label, and what it does in words.
pub(super) type Choices = Vec<(Choice, String, &'static str)>;

/// Those of the whole tournament.
pub(super) fn of_tournament(bracket: &Bracket) -> Choices {
    let (tournament, mut choices) = (&bracket.tournament, Choices::new());
    let is_check_in = tournament.progress == TournamentStage::CheckIn;
    let mut offer = |is_possible: bool, choice, label: &str, about| {
        choices.extend(is_possible.then(|| (choice, label.into(), about)));
    };
    let check_in = "You are taken to each of your matches, from any screen.";
    offer(
        is_check_in && tournament.own.is_none(),
        Choice::Make(TournamentAction::CheckIn),
        "CHECK IN",
        check_in,
    );
    offer(true, Choice::Share, "SHARE THE LINK", "It opens in a browser, to play or to watch.");
    offer(
        is_check_in && tournament.own.is_some(),
        Choice::Make(TournamentAction::Withdraw),
        "WITHDRAW",
        "Gives up your place.",
    );
    let start = Choice::Confirm(TournamentAction::Start);
    offer(
        is_check_in && bracket.may_organise,
        start,
        "START",
        "Closes the check-in, and seeds by rating.",
    );
    let cancel = Choice::Confirm(TournamentAction::Cancel);
    offer(
        tournament.progress.is_open() && bracket.may_organise,
        cancel,
        "CALL IT OFF",
        "Ends it with no champion.",
    );
    choices
}

pub(super) fn of_match(bracket: &Bracket, pairing: &BracketMatch) -> Choices {
    let mut choices =
        Choices::from_iter(pairing.room.map(|room| match bracket.own_room() == Some(room) {
            true => (Choice::Play(room), "PLAY".into(), "Your seat is waiting."),
            false => (Choice::Watch(room), "WATCH".into(), ""),
        }));
    let may_rule =
        bracket.may_organise && bracket.tournament.progress != TournamentStage::Cancelled;
    if may_rule && pairing.has_both() {
        let number = pairing.number;
        for winner in
            pairing.sides.iter().filter_map(|&side| bracket.entrant(side)?.nickname.clone())
        {
            let label = format!("GIVE IT TO {}", arcade_protocol::printable(&winner));
            choices.push((
                Choice::Confirm(TournamentAction::Award { number, winner }),
                label,
                VOID,
            ));
        }
        choices.push((
            Choice::Confirm(TournamentAction::Replay(number)),
            "PLAY IT AGAIN".into(),
            VOID,
        ));
    }
    choices
}

/// Shows `choices` from the top of `area`, with what the selected one does under them.
pub(super) fn choose(
    ui: &mut Ui,
    menu: &mut Menu,
    area: Rect,
    choices: &Choices,
) -> Option<Choice> {
    let item = |(index, (_, label, about)): (usize, &(Choice, String, &str))| {
        Item::new(index, label).about(*about)
    };
    let items: Vec<_> = choices.iter().enumerate().map(item).collect();
    let chosen = menu.choose(ui, area, &items, ui.hues().green);
    let about = menu.selected(&items).map_or("", |item| &item.about);
    ui.canvas.paragraph(area.below(Menu::height(&items) + 6), about, Style::small(DIM).centred());
    chosen.map(|index| choices[index].0.clone())
}

/// A choice that lies over the page. Its deeds stay as they were when it opened, so that none moves
/// under the player's finger.
pub(super) struct Popup {
    heading: String,
    choices: Choices,
    menu: Menu,
    opened: Option<Duration>,
}

impl Popup {
    pub(super) fn new(heading: impl Into<String>, choices: Choices) -> Self {
        Self { heading: heading.into(), choices, menu: Menu::default(), opened: None }
    }

    pub(super) fn confirming(step: TournamentAction) -> Self {
        let (heading, about) = match &step {
            TournamentAction::Start => ("START NOW?".into(), "Nobody can check in afterwards."),
            TournamentAction::Replay(number) => (format!("REPLAY MATCH {number}?"), VOID),
            TournamentAction::Award { number, .. } => (format!("DECIDE MATCH {number}?"), VOID),
            _ => ("CALL IT OFF?".into(), "It cannot be undone."),
        };
        Self::new(
            heading,
            vec![(Choice::Nothing, "NO".into(), about), (Choice::Make(step), "YES".into(), about)],
        )
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Choice> {
        let is_new = ui.since(*self.opened.get_or_insert(ui.now)) < DOUBLE_CLICK_SECONDS;
        ui.event.take_if(|event| is_new && matches!(event, Event::Click(..)));
        let height = Menu::ROW * self.choices.len() as i32 + NOTE_HEIGHT;
        let area = dialog(ui, &self.heading, ui.hues().green, WIDTH, height);
        let chosen = choose(ui, &mut self.menu, area, &self.choices);
        let closes = Hints::bar(ui).choosing(ui).offer(ui, Position::Escape, "close");
        chosen.or(closes.then_some(Choice::Nothing))
    }
}

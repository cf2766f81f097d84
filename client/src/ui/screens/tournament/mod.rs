//! A tournament's page: its check-in, and then its bracket.

mod list;
mod menu;
mod tree;

use std::time::Duration;

use arcade_protocol::{
    AS_A_GUEST, Bracket, Destination, Entry, Refusal, Request, Response, ServerAddress,
    TournamentAction, TournamentId, TournamentStage, printable,
};

pub(super) use self::list::Tournaments;
use self::menu::{Choice, Popup};
use self::tree::Tree;
use super::{NicknamePrompt, Share};
use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::Failure;
use crate::ui::auto_join::TournamentAutoJoin;
use crate::ui::bracket_poller::BracketPoller;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::remote::Query;
use crate::ui::widgets::{Hints, Menu, confetti, page, panel};
use crate::ui::{Screen, Ui, sounds};

const MENU_WIDTH: i32 = 204;
/// The check-in's names stand in columns of so many.
const NAME_ROWS: i32 = 16;
const NAME_HEIGHT: i32 = 15;
const CONFETTI_SECONDS: f32 = 4.0;

pub(crate) struct TournamentPage {
    poller: BracketPoller,
    /// The player's last action. Its own connection signs in with the nickname as it is by then.
    query: Query,
    menu: Menu,
    /// `None` until the player has moved it. It stays on their own match meanwhile.
    tree: Option<Tree>,
    popup: Option<Popup>,
    /// While the check-in waits for a nickname: the one that was refused, or `None` for a guest.
    rejected_nickname: Option<Option<String>>,
    /// When the champion was first shown.
    champion_shown_at: Option<Duration>,
}

impl TournamentPage {
    /// `None` is this computer.
    pub(crate) fn new(ui: &mut Ui, server: Option<ServerAddress>, id: TournamentId) -> Self {
        let (poller, (query, menu, tree, popup, champion_shown_at)) =
            (BracketPoller::new(ui, server, id), Default::default());
        Self { poller, query, menu, tree, popup, rejected_nickname: None, champion_shown_at }
    }

    fn carry_out(&mut self, ui: &mut Ui, choice: Choice, bracket: &Bracket) {
        let (server, id) = (self.poller.server.clone(), self.poller.id);
        self.popup = None;
        match choice {
            Choice::Request(TournamentAction::CheckIn) if ui.settings().nickname.is_none() => {
                self.ask_for_name(ui, None)
            }
            Choice::Request(action) => self.request(ui, action),
            Choice::Confirm(action) => self.popup = Some(Popup::confirming(action)),
            Choice::Play(room) => TournamentAutoJoin::join(ui, server, id, room),
            Choice::Watch(room) => {
                ui.push(MatchScreen::new(Launch::visit(Entry::Watch(room), server)))
            }
            Choice::Share => {
                let about = "Whoever opens the link can check in, and watch every match. In the program, \
                             JOIN under DUAL PLAY takes it.";
                let message =
                    format!("{}: a snake tournament\n", printable(&bracket.tournament.plan.title));
                let ending = Destination::Tournament(id).query();
                ui.push(Share::new(ui, "THE TOURNAMENT'S LINK", about, message, ending).on(server));
            }
            Choice::Nothing => {}
        }
    }

    fn request(&mut self, ui: &mut Ui, action: TournamentAction) {
        let request = Request::Tournament(self.poller.id, action);
        self.query = Query::at(ui, self.poller.server.clone(), &[request]);
    }

    fn ask_for_name(&mut self, ui: &mut Ui, refusal: Option<String>) {
        self.rejected_nickname = Some(ui.settings().nickname.clone());
        ui.push(NicknamePrompt::needed(ui, refusal));
    }

    fn show_check_in(&mut self, ui: &mut Ui, area: Rect, bracket: &Bracket) -> Option<Choice> {
        let board = Rect { x: area.x + MENU_WIDTH + 12, w: area.w - MENU_WIDTH - 12, ..area };
        draw_entrants(ui, board, bracket);
        let menu = Rect { w: MENU_WIDTH, ..area.below(4) };
        if bracket.tournament.own.is_some() && bracket.tournament.progress.is_open() {
            let words = "You are in. Wait here, or play alone: Arcade takes you to your match.";
            ui.canvas.paragraph(menu.below(170), words, Style::small(ui.hues().green).centred());
        }
        menu::choose(ui, &mut self.menu, menu, &menu::of_tournament(bracket))
    }

    fn show_bracket(&mut self, ui: &mut Ui, area: Rect, bracket: &Bracket, hints: &mut Hints) {
        let live = bracket.fixtures.iter().find(|fixture| fixture.room.is_some());
        let own = bracket.own_fixture().filter(|own| own.score.winner.is_none());
        let focus = own.or(live).or(bracket.fixtures.last());
        let mut tree = self.tree.or(focus.map(|it| Tree::at(bracket, it))).unwrap_or_default();
        let had_event = ui.event.is_some();
        if let Some(fixture) = tree.show(ui, area, bracket) {
            let items = menu::of_match(bracket, fixture);
            match &items[..] {
                [] => ui.tell(bracket.describe(fixture)),
                [only] => self.carry_out(ui, only.id.clone(), bracket),
                _ => self.popup = Some(Popup::new(format!("MATCH {}", fixture.number), items)),
            }
        }
        if hints.button(ui, "←→", "next round") {
            tree.next_round(bracket);
        }
        if had_event && ui.event.is_none() || self.tree.is_some() {
            self.tree = Some(tree);
        }
        hints.tell(ui, "Enter", if bracket.may_organise { "watch or rule" } else { "watch" });
        if hints.offer(ui, Position::Tab, "more") {
            self.popup = Some(Popup::new("TOURNAMENT", menu::of_tournament(bracket)));
        }
    }
}

fn draw_heading(ui: &mut Ui, bracket: &Bracket) {
    let (tournament, hues) = (&bracket.tournament, ui.hues());
    let (title, plan) = (printable(&tournament.plan.title), &tournament.plan);
    let is_running = tournament.progress == TournamentStage::Running;
    let (news, color) = match bracket.own_fixture().filter(|_| is_running) {
        _ if let Some(champion) = &tournament.champion => {
            (format!("Champion: {}", printable(champion)), hues.gold)
        }
        Some(own) if own.score.winner.is_some() => {
            ("You are out. Every match is open to watch.".into(), DIM)
        }
        Some(own) if own.room.is_some() => {
            (format!("Match {} is waiting for you!", own.number), hues.pink)
        }
        Some(own) => {
            (format!("You play next in match {}, and will be taken there.", own.number), hues.green)
        }
        None => (tournament.status(), DIM),
    };
    ui.output.title = format!("tournament - {title} - {}", tournament.status());
    ui.canvas.text(24, 12, &title, Style::name(hues.green).at_most(380));
    let rules = format!("Best of {} · no-show after {} s", plan.best_of, plan.wait_seconds);
    ui.canvas.text(616, 16, &rules, Style::small(DIM).right());
    ui.canvas.paragraph(Rect::new(24, 33, 592, 12), &news, Style::small(color));
    ui.canvas.fill(Rect::new(24, 46, 592, 1), hues.green.darker());
}

fn draw_entrants(ui: &mut Ui, board: Rect, bracket: &Bracket) {
    let (gold, canvas, inner) = (ui.hues().gold, &mut ui.canvas, board.inset(8));
    panel(canvas, board, EDGE);
    let count = bracket.entrants.len() as i32;
    let heading = match count {
        0 => "Nobody has checked in yet.".into(),
        _ => format!("CHECKED IN: {count}"),
    };
    canvas.text(inner.x, inner.y, &heading, Style::small(DIM));
    let columns = ((count + NAME_ROWS - 1) / NAME_ROWS).max(2);
    let (width, rows) = (inner.w / columns, (count + columns - 1) / columns);
    let pitch = ((inner.h - 18) / rows.max(1)).clamp(NAME_HEIGHT, 20);
    for (index, entrant) in (0..).zip(&bracket.entrants) {
        let color = if bracket.tournament.own.map(i32::from) == Some(index) { gold } else { TEXT };
        let (x, y) = (inner.x + index / rows * width, inner.y + 18 + index % rows * pitch);
        canvas.text(x, y, &entrant.label(), Style::name(color).at_most(width - 6));
    }
    let names: Vec<_> = bracket.entrants.iter().map(|it| it.label()).collect();
    canvas.content.describe((0, 0), &names.join(", "));
}

impl Screen for TournamentPage {
    fn appear(&mut self, ui: &mut Ui) {
        let name = &ui.settings().nickname;
        if self.rejected_nickname.take().is_some_and(|before| name.is_some() && *name != before) {
            self.request(ui, TournamentAction::CheckIn);
        }
    }

    fn closes_for_tournament(&self) -> bool {
        true
    }

    fn update(&mut self, ui: &mut Ui) {
        self.poller.update(ui);
        if let Some(Response::Bracket(bracket)) = self.query.answer(ui) {
            (self.poller.bracket, self.menu) = (Some(*bracket), Menu::default());
        }
        match self.query.failure.take() {
            // The sign-in has said what is wrong with the nickname.
            Some(Failure::Refused(why @ Refusal::Nickname(_))) => {
                let why = self.query.warnings.pop().unwrap_or(why.to_string());
                self.ask_for_name(ui, Some(why.trim_start_matches(AS_A_GUEST).into()));
            }
            Some(why) => ui.warn(why.to_string()),
            None => {}
        }
        if let Some(bracket) = self.poller.bracket.as_ref().filter(|_| self.poller.error.is_none())
        {
            TournamentAutoJoin::register(ui, &self.poller.server, &bracket.tournament);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let Some(bracket) = self.poller.bracket.clone() else {
            let area = page(ui, "TOURNAMENT", ui.hues().green).centred(420, 64);
            let words = self.poller.error.as_deref().unwrap_or("Asking the server…");
            ui.canvas.paragraph(area, words, Style::small(TEXT).centred());
            return Hints::bar(ui).back(ui);
        };
        let area = page(ui, "", ui.hues().green).below(2);
        ui.output.tune = Some(sounds::MENU);
        draw_heading(ui, &bracket);
        // The page under a popup is drawn, but takes nothing and offers nothing.
        let event = ui.event.take_if(|_| self.popup.is_some());
        let (has_popup, mut hints, mut choice) = (self.popup.is_some(), Hints::bar(ui), None);
        if bracket.fixtures.is_empty() {
            choice = self.show_check_in(ui, area, &bracket);
            hints = hints.choosing(ui);
        } else {
            self.show_bracket(ui, area, &bracket, &mut hints);
        }
        if bracket.tournament.champion.is_some() {
            let age = ui.since(*self.champion_shown_at.get_or_insert(ui.now));
            ui.output.is_animating |= age < CONFETTI_SECONDS;
            confetti(ui, age);
        }
        if hints.offer(ui, Position::Escape, "back") {
            ui.pop();
        }
        match &self.poller.error {
            Some(error) => hints.aside(ui, &format!("! {error}"), Style::small(ui.hues().orange)),
            None => hints.server(ui, self.poller.remote.as_ref().map_or("", |it| &it.server)),
        }
        if let Some(popup) = self.popup.as_mut().filter(|_| has_popup) {
            (ui.event, ui.output.targets) = (event, Vec::new());
            choice = popup.show(ui);
        }
        choice.into_iter().for_each(|choice| self.carry_out(ui, choice, &bracket));
    }
}

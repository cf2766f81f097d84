//! A tournament's page: its check-in, and then its bracket.

use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{
    Bracket, Destination, Entry, Refusal, TournamentAction, TournamentId, TournamentStage,
    printable,
};

use super::menu;
use super::menu::{Choice, Popup};
use super::tree::Tree;
use crate::draw::{DIM, EDGE, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::session::Failure;
use crate::ui::play::{Launch, MatchScreen};
use crate::ui::screens::nickname::NicknamePrompt;
use crate::ui::screens::share::Share;
use crate::ui::widgets::{Hints, Menu, confetti, notice, page, panel, status};
use crate::ui::{BracketPoller, Query, Route, Screen, Server, Ui, requests, sounds};

const MENU_WIDTH: i32 = 204;
/// The check-in's names stand in columns of so many.
const NAME_ROWS: i32 = 16;
const NAME_HEIGHT: i32 = 15;
const CONFETTI_SECONDS: f32 = 4.0;

pub(crate) struct TournamentPage {
    poller: BracketPoller,
    /// The player's last action.
    action: Query<Box<Bracket>>,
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
    pub(crate) fn new(server: Rc<Server>, id: TournamentId) -> Self {
        let (action, menu, tree, popup, rejected_nickname, champion_shown_at) = Default::default();
        Self {
            poller: BracketPoller::new(server, id),
            action,
            menu,
            tree,
            popup,
            rejected_nickname,
            champion_shown_at,
        }
    }

    fn carry_out(&mut self, ui: &mut Ui, choice: Choice, bracket: &Bracket) {
        let (server, id) = (self.poller.server.clone(), self.poller.id);
        match choice {
            Choice::Request(TournamentAction::CheckIn) if ui.settings().nickname.is_none() => {
                self.ask_for_name(ui, None)
            }
            Choice::Request(action) => self.request(action),
            Choice::Play(room) => ui.go(Route::TournamentMatch(server, id, room)),
            Choice::Watch(room) => {
                ui.push(MatchScreen::new(Launch::visit(Entry::Watch(room), server.address.clone())))
            }
            Choice::Share => {
                let about = "Whoever opens the link can check in, and watch every match. In the program, \
                             JOIN under PLAY TOGETHER takes it.";
                let message =
                    format!("{}: a snake tournament\n", printable(&bracket.tournament.plan.title));
                let ending = Destination::Tournament(id).query();
                ui.push(Share::new(server, "THE TOURNAMENT'S LINK", about, message, ending));
            }
        }
    }

    fn request(&mut self, action: TournamentAction) {
        self.action = self.poller.server.ask(requests::act_on_tournament(self.poller.id, action));
    }

    fn ask_for_name(&mut self, ui: &mut Ui, refusal: Option<String>) {
        self.rejected_nickname = Some(ui.settings().nickname.clone());
        ui.push(NicknamePrompt::needed(self.poller.server.clone(), ui, refusal));
    }

    fn show_check_in(&mut self, ui: &mut Ui, area: Rect, bracket: &Bracket) -> Option<Choice> {
        let board = Rect { x: area.x + MENU_WIDTH + 12, w: area.w - MENU_WIDTH - 12, ..area };
        let menu = Rect { w: MENU_WIDTH, ..area.below(4) };
        if bracket.tournament.own.is_some() && bracket.tournament.progress.is_open() {
            let words = "You are in. Wait here, or play alone: Arcade takes you to your match.";
            status(ui, menu.below(170), words, Style::small(ui.hues().green).centred());
        }
        let chosen = menu::choose(ui, &mut self.menu, menu, &menu::of_tournament(ui, bracket));
        draw_entrants(ui, board, bracket);
        chosen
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
                [only] if !matches!(only.id, Choice::Request(_)) => {
                    self.carry_out(ui, only.id.clone(), bracket)
                }
                _ => self.popup = Some(Popup::new(format!("MATCH {}", fixture.number), items)),
            }
        }
        hints.tell(ui, "←→", "round");
        if had_event && ui.event.is_none() || self.tree.is_some() {
            self.tree = Some(tree);
        }
        hints.tell(ui, "Enter", if bracket.may_organise { "watch or rule" } else { "watch" });
        if hints.letter(ui, 'o', "options") {
            self.popup = Some(Popup::new("TOURNAMENT", menu::of_tournament(ui, bracket)));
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
    ui.canvas.block(Role::Heading, |canvas| {
        canvas.text(24, 12, &title, Style::name(hues.green).at_most(380))
    });
    let rules = format!("Best of {} · no-show after {} s", plan.best_of, plan.wait_seconds);
    ui.canvas.text(616, 16, &rules, Style::small(DIM).right());
    status(ui, Rect::new(24, 33, 592, 12), &news, Style::small(color));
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
        canvas.block(Role::Figure, |canvas| {
            canvas.text(x, y, &entrant.label(), Style::name(color).at_most(width - 6))
        });
    }
}

impl Screen for TournamentPage {
    fn appear(&mut self, ui: &mut Ui) {
        let name = &ui.settings().nickname;
        if self.rejected_nickname.take().is_some_and(|before| name.is_some() && *name != before) {
            self.request(TournamentAction::CheckIn);
        }
    }

    fn closes_for_tournament(&self) -> bool {
        true
    }

    fn update(&mut self, ui: &mut Ui) {
        let BracketPoller { server, bracket, .. } = &mut self.poller;
        let mut is_new = bracket.update(ui.now);
        let action = self.action.take();
        if let Some(Ok(changed)) = &action {
            (bracket.latest, self.menu, is_new) = (Some(changed.clone()), Menu::default(), true);
        }
        if let Some(bracket) = bracket.latest.as_ref().filter(|_| is_new) {
            ui.follow_tournament(server, &bracket.tournament);
        }
        match action {
            Some(Err(Failure::Refused(why @ Refusal::Nickname(_)))) => {
                self.ask_for_name(ui, Some(why.to_string()))
            }
            Some(Err(why)) => ui.warn(why.to_string()),
            _ => {}
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let (poller, failure) =
            (&self.poller.bracket, self.poller.bracket.failure.as_ref().map(Failure::to_string));
        let Some(bracket) = poller.latest.clone().filter(|_| !poller.has_stopped()) else {
            let area = page(ui, "TOURNAMENT", ui.hues().green);
            notice(ui, area, failure.as_deref().unwrap_or("Asking the server…"), None);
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
        match failure {
            Some(why) => hints.warning(ui, &format!("! {why}")),
            None => hints.server(ui, &self.poller.server.name()),
        }
        if let Some(popup) = self.popup.as_mut().filter(|_| has_popup) {
            ui.event = event;
            if let Some(answer) = popup.show(ui) {
                (self.popup, choice) = (None, answer);
            }
        }
        choice.into_iter().for_each(|choice| self.carry_out(ui, choice, &bracket));
    }
}

//! A solo game's result: the nickname first, then the figures, the rank and the table.

use std::time::Duration;

use arcade_games::{Medal, Record};
use arcade_protocol::{Nickname, Request, Response, RunRank, Table, TableQuery, Token};

use super::RunTargets;
use crate::draw::{Color, DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::{Play, Purpose};
use crate::ui::remote::{CallError, Remote, Reply};
use crate::ui::widgets::{Field, Hints, TableRows, confetti, dialog, draw_medal, draw_target};
use crate::ui::{Ui, Verdict, sounds};

const FIGURES_HEIGHT: i32 = 30;
const NEWS_HEIGHT: i32 = 15;
const ROW_HEIGHT: i32 = 16;
const TARGET_HEIGHT: i32 = 22;
const NAMING_WIDTH: i32 = 374;
const OFFLINE: &str = "Reconnecting… The server keeps the score, so you can also enter it later.";

#[derive(Default)]
pub(crate) struct Scorecard {
    verdict: Verdict,
    targets: Option<RunTargets>,
    /// The run's record, if it counts.
    record: Option<Record>,
    naming: Option<Naming>,
    run_rank: Option<RunRank>,
    /// When the run turned out to deserve confetti.
    celebrated_at: Option<Duration>,
    table: Option<Table>,
}

struct Naming {
    run: Token,
    field: Field,
    is_sent: bool,
    /// Whether the last nickname was sent without asking the player, and has not been refused.
    is_automatic: bool,
}

impl Scorecard {
    /// With `run`, the card starts by asking for a nickname.
    pub(crate) fn new(
        ui: &mut Ui,
        remote: &mut Remote,
        verdict: Verdict,
        targets: Option<RunTargets>,
        record: Option<Record>,
        run: Option<Token>,
    ) -> Self {
        let last = ui.settings().nickname.as_deref().unwrap_or_default();
        let field = Field::offering(last);
        let naming = run.map(|run| Naming { run, field, is_sent: false, is_automatic: false });
        let mut card = Self { verdict, targets, record, naming, ..Self::default() };
        if card.naming.is_none() {
            card.ask_table(remote);
        }
        if card.targets.as_ref().is_some_and(|targets| targets.board.is_none()) && card.beats_best()
        {
            card.start_celebration(ui);
        }
        card
    }

    /// Enters the run under the last nickname, if there is one.
    pub(super) fn submit_last_nickname(&mut self, ui: &mut Ui, remote: &mut Remote) {
        if let Some(naming) = self.naming.as_mut().filter(|it| !it.field.text().is_empty()) {
            naming.is_automatic = true;
            naming.send(ui, remote);
        }
    }

    pub(crate) fn is_naming(&self) -> bool {
        self.naming.as_ref().is_some_and(|naming| !naming.is_automatic)
    }

    fn ask_table(&self, remote: &mut Remote) {
        if let Some(board) = self.targets.as_ref().and_then(|targets| targets.board) {
            remote.session.request(Request::Table(TableQuery::top(&board.to_string())));
        }
    }

    fn medal(&self) -> Option<Medal> {
        self.targets.as_ref()?.contest.medal(self.record.as_ref()?)
    }

    fn best(&self) -> Option<&Record> {
        self.targets.as_ref()?.best.as_ref()
    }

    /// A first run has no best to beat, so it counts only if it wins a medal.
    fn beats_best(&self) -> bool {
        match self.best().zip(self.record.as_ref()) {
            Some((best, record)) => record.merit > best.merit,
            None => self.medal().is_some(),
        }
    }

    fn start_celebration(&mut self, ui: &mut Ui) {
        self.celebrated_at = Some(ui.now);
        ui.sound(sounds::NEW_BEST);
    }

    fn set_rank(&mut self, ui: &mut Ui, remote: &mut Remote, run_rank: RunRank) {
        if let Ok(nickname) = run_rank.nickname.parse::<Nickname>() {
            ui.set_nickname(Some(nickname.to_string()));
        }
        if let Some(targets) = &mut self.targets {
            if targets.nickname.as_ref() != Some(&run_rank.nickname) {
                targets.best = None;
            }
            // If this run is the best, the table no longer has the one before it.
            if targets.best.is_none() && !run_rank.is_best {
                targets.ask(remote, &run_rank.nickname);
            }
        }
        if run_rank.is_best && self.beats_best() {
            self.start_celebration(ui);
        }
        (self.naming, self.run_rank) = (None, Some(run_rank));
        self.ask_table(remote);
    }

    pub(crate) fn receive(&mut self, ui: &mut Ui, remote: &mut Remote, reply: Reply) {
        let reply = match &mut self.targets {
            Some(targets) => targets.receive(reply),
            None => Some(reply),
        };
        match (reply, &mut self.naming) {
            (Some(Ok(Response::Placed(run_rank))), _) => self.set_rank(ui, remote, run_rank),
            (Some(Ok(Response::Table(table))), _) => self.table = Some(table),
            (
                Some(Err(CallError { purpose: Some(Purpose::Request(Request::Name { .. })), why })),
                Some(naming),
            ) => naming.refuse(ui, why.to_string()),
            (Some(Err(error)), _) => ui.warn(error.why.to_string()),
            _ => {}
        }
    }

    /// How the run stands against the player's best.
    fn news(&self) -> Option<String> {
        let targets = self.targets.as_ref()?;
        let (best, rank) = (self.best().map(|best| targets.describe(best)), self.run_rank.as_ref());
        if let Some(ghost) = &targets.ghost {
            let Some((theirs, own)) = self.best().zip(self.record.as_ref()) else {
                return Some(format!("The ghost wins: {ghost}."));
            };
            return Some(match i64::from(own.score) - i64::from(theirs.score) {
                0 => format!("A dead heat with the ghost: {ghost}."),
                lead @ 1.. => format!("★ {lead} ahead of the ghost: {ghost} ★"),
                lead => format!("{} behind the ghost: {ghost}.", -lead),
            });
        }
        if targets.is_daily() {
            let counted =
                rank.map(|run_rank| format!("Your try at the daily: rank {}.", run_rank.rank));
            return counted
                .or(best.map(|best| format!("That was practice. Your try stands: {best}.")));
        }
        let is_best = rank.map_or(self.celebrated_at.is_some(), |run_rank| run_rank.is_best);
        let rank = rank.map(|run_rank| format!(": rank {}", run_rank.rank)).unwrap_or_default();
        Some(match (is_best, best) {
            (true, Some(best)) => format!("★ New best{rank}. It was {best}. ★"),
            (true, None) if self.celebrated_at.is_some() => format!("★ Your best yet{rank} ★"),
            (true, None) => format!("Your best so far{rank}."),
            (false, Some(best)) => format!("Your best stands: {best}."),
            (false, None) => return None,
        })
    }

    /// The width that it needs inside its dialog.
    pub(super) fn width(&self) -> i32 {
        let board = self.targets.as_ref().and_then(|it| it.board).filter(|_| !self.is_naming());
        board.map_or(NAMING_WIDTH, |board| 312 + 62 * board.layout.columns.len() as i32)
    }

    /// Shows the card. Once no nickname is needed, it gives an area of `menu_height` for a menu.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        remote: &mut Remote,
        accent: Color,
        menu_height: i32,
    ) -> Option<Rect> {
        if self.is_naming() {
            self.show_naming(ui, remote, accent);
            return None;
        }
        let body = self.targets.as_ref().map_or(4, |targets| match targets.board {
            Some(board) => NEWS_HEIGHT + TableRows::height(board.layout.top.into(), ROW_HEIGHT) + 3,
            None => NEWS_HEIGHT + TARGET_HEIGHT * targets.medals.len() as i32 + 6,
        });
        let height = FIGURES_HEIGHT + body + menu_height - 6;
        let area = dialog(ui, &self.verdict.headline, accent, self.width(), height);
        self.draw_figures(ui, area);
        let rest = Rect { h: body, ..area.below(FIGURES_HEIGHT) };
        if let Some(news) = self.news() {
            let style = Style::small(self.celebrated_at.map_or(TEXT, |_| ui.hues().gold)).centred();
            ui.canvas.paragraph(Rect { h: NEWS_HEIGHT, ..rest.below(2) }, &news, style);
        }
        self.draw_rows(ui, rest.below(NEWS_HEIGHT));
        Some(area.below(FIGURES_HEIGHT + body))
    }

    /// The table, or for a level its medals.
    fn draw_rows(&self, ui: &mut Ui, area: Rect) {
        if let Some(table) = &self.table {
            let (nickname, row_height) = (ui.settings().nickname.clone(), ROW_HEIGHT);
            let rows =
                TableRows { table, area, nickname, row_height, has_dates: false, selected: None };
            rows.draw(&mut ui.canvas);
        } else if let Some(targets) =
            self.targets.as_ref().filter(|targets| targets.board.is_none())
        {
            let won = self.medal().max(self.best().and_then(|best| targets.contest.medal(best)));
            for (index, target) in (0..).zip(targets.medals.iter().rev()) {
                let row = Rect { h: TARGET_HEIGHT - 2, ..area.below(TARGET_HEIGHT * index) };
                draw_target(&mut ui.canvas, row, target, Some(target.medal) <= won);
            }
        }
    }

    /// Showers a new best with confetti.
    pub(crate) fn celebrate(&self, ui: &mut Ui) {
        self.celebrated_at.into_iter().for_each(|since| confetti(ui, ui.since(since)));
    }

    fn draw_figures(&self, ui: &mut Ui, area: Rect) {
        let count = (self.verdict.figures.len() + usize::from(self.medal().is_some())) as i32;
        let column =
            |index: i32| area.middle() + (2 * index + 1 - count) * (area.w / count).min(110) / 2;
        for (index, (name, value)) in (0..).zip(&self.verdict.figures) {
            let x = column(index);
            ui.canvas.text(x, area.y, &name.to_uppercase(), Style::small(DIM).centred());
            ui.canvas.text(x, area.y + 11, value, Style::heading(TEXT, 2).centred());
        }
        if let Some((medal, x)) = self.medal().map(|medal| (medal, column(count - 1))) {
            ui.canvas.text(x, area.y, &medal.name().to_uppercase(), Style::small(DIM).centred());
            draw_medal(&mut ui.canvas, (x, area.y + 18), medal, true);
        }
    }

    fn show_naming(&mut self, ui: &mut Ui, remote: &mut Remote, accent: Color) {
        let area = dialog(ui, &self.verdict.headline, accent, NAMING_WIDTH, FIGURES_HEIGHT + 96);
        self.draw_figures(ui, area);
        let Some(naming) = &mut self.naming else { return };
        let area = area.below(FIGURES_HEIGHT + 10);
        let prompt = format!("Your nickname, for the table on {}:", remote.server);
        let style = Style::small(TEXT).centred().at_most(area.w);
        ui.canvas.text(area.middle(), area.y, &prompt, style);
        naming.field.show(ui, Rect { y: area.y + 14, ..area.centred(280, 0) }, "", accent);
        let (tip, color) = match remote.session.play().is_some_and(Play::is_reconnecting) {
            true => (OFFLINE, ui.hues().orange),
            false if naming.is_sent => ("Storing…", DIM),
            false => ("Up to 16 characters, in any script.", DIM),
        };
        naming.field.draw_note(ui, area.below(50), tip, color);

        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "enter the table") && !naming.is_sent {
            naming.send(ui, remote);
        }
        // A day has only one score, which a slip of the finger must not cost.
        let is_daily = self.targets.as_ref().is_some_and(RunTargets::is_daily);
        let can_skip = !naming.is_sent && !is_daily;
        if hints.offer(ui, Position::Escape, "later") {
            if !naming.is_sent {
                ui.tell("The score waits under ENTER NAME, in the arcade's menu.");
            }
        } else if can_skip && hints.offer(ui, Position::Tab, "throw the score away") {
            remote.session.request(Request::SkipName(naming.run));
        } else {
            return;
        }
        self.naming = None;
        self.ask_table(remote);
    }
}

impl Naming {
    fn send(&mut self, ui: &mut Ui, remote: &mut Remote) {
        match self.field.text().parse::<Nickname>() {
            Ok(nickname) => {
                let nickname = nickname.to_string();
                remote.session.request(Request::Name { run: self.run, nickname });
                (self.is_sent, self.field.error) = (true, None);
            }
            Err(error) => self.refuse(ui, error.to_string()),
        }
    }

    fn refuse(&mut self, ui: &mut Ui, why: String) {
        (self.is_sent, self.is_automatic) = (false, false);
        self.field.refuse(ui, why);
    }
}

//! A solo game's result: the nickname first, then the figures, the rank and the ranking.

use std::rc::Rc;
use std::time::Duration;

use arcade_games::{Medal, Record};
use arcade_protocol::{Nickname, RunRank, Table, TableQuery, Token};

use super::targets::RunTargets;
use crate::draw::{Color, DIM, Rect, Role, Style, TEXT};
use crate::keys::Position;
use crate::ui::widgets::{
    Field, Hints, Item, Menu, Prompt, TableRows, confetti, dialog, draw_medal, draw_target, figure,
    status,
};
use crate::ui::{Query, Question, Server, Ui, Verdict, requests, sounds};

const FIGURES_HEIGHT: i32 = 30;
const NEWS_HEIGHT: i32 = 15;
const ROW_HEIGHT: i32 = 16;
const TARGET_HEIGHT: i32 = 22;
const NAMING_WIDTH: i32 = 374;
const OFFLINE: &str = "Reconnecting… The server keeps the score, so you can also enter it later.";

#[derive(Clone, Copy, Hash)]
enum Choice {
    Enter,
    ThrowAway,
}

pub(crate) struct Scorecard {
    server: Rc<Server>,
    verdict: Verdict,
    targets: Option<RunTargets>,
    /// The run's record, if it counts.
    record: Option<Record>,
    naming: Option<Naming>,
    run_rank: Option<RunRank>,
    /// When the run turned out to deserve confetti.
    celebrated_at: Option<Duration>,
    table: Query<Table>,
}

struct Naming {
    run: Token,
    field: Field,
    query: Query<RunRank>,
    /// Whether the last nickname was sent without asking the player, and has not been refused.
    is_automatic: bool,
}

impl Scorecard {
    /// With `run`, the card starts by asking for a nickname.
    pub(crate) fn new(
        ui: &mut Ui,
        server: &Rc<Server>,
        verdict: Verdict,
        targets: Option<RunTargets>,
        record: Option<Record>,
        run: Option<Token>,
    ) -> Self {
        let last = ui.settings().nickname.as_deref().unwrap_or_default();
        let field = Field::offering(last);
        let naming =
            run.map(|run| Naming { run, field, query: Query::default(), is_automatic: false });
        let (server, (run_rank, celebrated_at, table)) = (server.clone(), Default::default());
        let mut card =
            Self { server, verdict, targets, record, naming, run_rank, celebrated_at, table };
        if card.naming.is_none() {
            card.ask_table();
        }
        if card.targets.as_ref().is_some_and(|targets| targets.board.is_none()) && card.beats_best()
        {
            card.start_celebration(ui);
        }
        card
    }

    /// Enters the run under the last nickname, if there is one.
    pub(super) fn submit_last_nickname(&mut self, ui: &mut Ui) {
        if let Some(naming) = self.naming.as_mut().filter(|it| !it.field.text().is_empty()) {
            naming.is_automatic = true;
            naming.send(ui, &self.server);
        }
    }

    pub(crate) fn is_naming(&self) -> bool {
        self.naming.as_ref().is_some_and(|naming| !naming.is_automatic)
    }

    fn ask_table(&mut self) {
        if let Some(board) = self.targets.as_ref().and_then(|targets| targets.board) {
            self.table = self.server.ask(requests::table(TableQuery::top(&board.to_string())));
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

    fn set_rank(&mut self, ui: &mut Ui, run_rank: RunRank) {
        if let Ok(nickname) = run_rank.nickname.parse::<Nickname>() {
            ui.set_nickname(Some(nickname.to_string()));
        }
        if let Some(targets) = &mut self.targets {
            if targets.nickname.as_ref() != Some(&run_rank.nickname) {
                targets.best = None;
            }
            // If this run is the best, the table no longer has the one before it.
            if targets.best.is_none() && !run_rank.is_best {
                targets.ask(&run_rank.nickname);
            }
        }
        if run_rank.is_best && self.beats_best() {
            self.start_celebration(ui);
        }
        (self.naming, self.run_rank) = (None, Some(run_rank));
        self.ask_table();
    }

    pub(crate) fn update(&mut self, ui: &mut Ui) {
        self.targets.iter_mut().for_each(RunTargets::update);
        let Some(naming) = &mut self.naming else { return };
        match naming.query.take() {
            Some(Ok(run_rank)) => self.set_rank(ui, run_rank),
            Some(Err(why)) => naming.refuse(ui, why.to_string()),
            None => {}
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
        is_offline: bool,
        accent: Color,
        menu_height: i32,
    ) -> Option<Rect> {
        if self.is_naming() {
            self.show_naming(ui, is_offline, accent);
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
            status(ui, Rect { h: NEWS_HEIGHT, ..rest.below(2) }, &news, style);
        }
        self.draw_rows(ui, rest.below(NEWS_HEIGHT));
        Some(area.below(FIGURES_HEIGHT + body))
    }

    /// The table, or for a level its medals.
    fn draw_rows(&self, ui: &mut Ui, area: Rect) {
        if let Some(why) = self.table.failure() {
            status(
                ui,
                area.below(ROW_HEIGHT),
                &why.to_string(),
                Style::small(ui.hues().orange).centred(),
            );
        } else if let Some(table) = self.table.answer() {
            let (nickname, row_height) = (ui.settings().nickname.clone(), ROW_HEIGHT);
            let rows = TableRows { table, area, nickname, row_height, has_dates: false };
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
            figure(&mut ui.canvas, (column(index), area.y), name, value, 2);
        }
        if let Some((medal, x)) = self.medal().map(|medal| (medal, column(count - 1))) {
            ui.canvas.block(Role::Figure, |canvas| {
                canvas.text(x, area.y, &medal.name().to_uppercase(), Style::small(DIM).centred());
                draw_medal(canvas, (x, area.y + 18), medal, true);
                canvas.content.describe((x, area.y + 11), "medal");
            });
        }
    }

    fn show_naming(&mut self, ui: &mut Ui, is_offline: bool, accent: Color) {
        let mut items = vec![Item::new(Choice::Enter, "ENTER THE RANKING")];
        // A day has only one score.
        if !self.targets.as_ref().is_some_and(RunTargets::is_daily) {
            let question = Question::new(
                "THROW IT AWAY?",
                "This score can then never enter the ranking.",
                ["KEEP IT", "THROW IT AWAY"],
            );
            items.push(Item::new(Choice::ThrowAway, "THROW THE SCORE AWAY").asks(question));
        }
        let height = FIGURES_HEIGHT + Field::HEIGHT + Menu::height(&items) - 10;
        let area = dialog(ui, &self.verdict.headline, accent, NAMING_WIDTH, height);
        self.draw_figures(ui, area);
        let Some(naming) = &mut self.naming else { return };
        let (is_sent, ranking) = (
            naming.query.is_open(),
            format!(
                "For the ranking on {}. Up to 16 characters, in any script.",
                self.server.name()
            ),
        );
        let tip = if is_offline {
            OFFLINE
        } else if is_sent {
            "Storing…"
        } else {
            &ranking
        };
        let prompt = Prompt { label: "Your nickname", example: "", tip };
        let chosen = naming.field.show(ui, area.below(FIGURES_HEIGHT + 8), prompt, &items, accent);
        // A server that is connected answers in a moment, and its answer must be seen.
        let mut hints = Hints::bar(ui).choosing(ui);
        let is_put_off = (is_offline || !is_sent) && hints.offer(ui, Position::Escape, "later");
        match chosen.filter(|_| !is_sent) {
            Some(Choice::Enter) => return naming.send(ui, &self.server),
            Some(Choice::ThrowAway) => _ = self.server.ask(requests::skip_name(naming.run)),
            None if !is_put_off => return,
            None if is_sent => {}
            None => ui.tell("The score waits under ENTER NICKNAME, in the arcade's menu."),
        }
        self.naming = None;
        self.ask_table();
    }
}

impl Naming {
    fn send(&mut self, ui: &mut Ui, server: &Rc<Server>) {
        match self.field.text().parse::<Nickname>() {
            Ok(nickname) => {
                self.query = server.ask(requests::name_run(self.run, nickname.to_string()));
                self.field.error = None;
            }
            Err(error) => self.refuse(ui, error.to_string()),
        }
    }

    fn refuse(&mut self, ui: &mut Ui, why: String) {
        self.is_automatic = false;
        self.field.refuse(ui, why);
    }
}

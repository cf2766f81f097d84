//! What a solo run is measured against: the game's medals, and the player's own best.

use std::rc::Rc;

use arcade_games::{Achievement, Column, Contest, Game, Record, Target};
use arcade_protocol::{BoardId, Occasion, Table, TableQuery};

use super::launch::Launch;
use crate::logbook::Logbook;
use crate::session::Play;
use crate::ui::{Query, Server, Ui, requests};

pub(crate) struct RunTargets {
    pub(super) contest: Contest,
    pub(super) board: Option<BoardId>,
    pub(super) medals: Vec<Target>,
    /// The best before this run: the row of `nickname`, or for a level the logbook's.
    pub(super) best: Option<Record>,
    pub(super) nickname: Option<String>,
    /// In a race: whose run `best` is.
    pub(super) ghost: Option<String>,
    server: Rc<Server>,
    /// For that row.
    query: Query<Table>,
}

impl RunTargets {
    pub(crate) fn new(
        ui: &Ui,
        server: &Rc<Server>,
        contest: Contest,
        board: Option<BoardId>,
    ) -> Self {
        let best = ui.logbook.bests.get(contest.0).filter(|_| board.is_none()).cloned();
        let medals = contest.targets();
        Self {
            contest,
            board,
            medals,
            best,
            nickname: None,
            ghost: None,
            server: server.clone(),
            query: Query::default(),
        }
    }

    /// Those of the player's own run, if anything is at stake.
    pub(super) fn of(ui: &Ui, play: &Play, server: &Rc<Server>, launch: &Launch) -> Option<Self> {
        let contest = Contest::of(play.setup()).filter(|_| !play.seat_ids().is_empty())?;
        if let Some(run) = &launch.ghost {
            let (best, ghost) = (Some(run.record.clone()), Some(run.name.clone()));
            return Some(Self { best, ghost, ..Self::new(ui, server, contest, None) });
        }
        let daily = if let Occasion::Daily(day) = play.state().occasion { Some(day) } else { None };
        let mut targets = Self::new(
            ui,
            server,
            contest,
            play.spec().board.map(|layout| BoardId { layout, daily }),
        );
        ui.settings().nickname.iter().for_each(|nickname| targets.ask(nickname));
        Some(targets)
    }

    /// Asks for the best of `nickname`.
    pub(super) fn ask(&mut self, nickname: &str) {
        let Some(board) = self.board else { return };
        let query = TableQuery {
            around: Some(nickname.into()),
            limit: Some(1),
            ..TableQuery::top(&board.to_string())
        };
        (self.best, self.nickname) = (None, Some(nickname.into()));
        self.query = self.server.ask(requests::table(query));
    }

    pub(super) fn update(&mut self) {
        // A nickname with no row is refused.
        if let Some(Ok(table)) = self.query.take() {
            self.best = table.rows.into_iter().find(|row| row.is_own).map(|row| row.record);
        }
    }

    /// A run by its leading figures, as in "level 2, time 1:05.0".
    pub(super) fn describe(&self, record: &Record) -> String {
        let columns = self.board.map_or(&[Column::Score][..], |board| board.layout.columns);
        let figure = |column: &Column| format!("{} {}", column.heading(), column.cell(record));
        columns.iter().take(2).map(figure).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn is_daily(&self) -> bool {
        self.board.is_some_and(|board| board.daily.is_some())
    }

    fn best_name(&self) -> &'static str {
        match &self.ghost {
            Some(_) => "the ghost",
            None if self.is_daily() => "your try",
            None => "your best",
        }
    }

    /// The player's best while a run is behind it, and then the next medal.
    pub(super) fn to_beat(&self, record: &Record) -> Option<String> {
        let best = self.best.as_ref().filter(|best| best.merit >= record.merit && best.merit > 0);
        let medal = self.medals.iter().find(|target| target.merit > record.merit);
        (best.map(|best| format!("{}: {}", self.best_name(), best.score)))
            .or(medal.map(|target| format!("{}: {}", target.medal.name(), target.words)))
    }
}

/// The counts that `game` has reached towards achievements, where a server would award them.
pub(super) fn progress(play: &Play, game: &Game, logbook: &mut Logbook) {
    let has_course = play.spec().has_course && play.state().occasion != Occasion::Race;
    let counts = play.state().ranked || has_course || play.real_time_seat().is_some();
    let Some(&seat) = play.seat_ids().first().filter(|_| counts) else { return };
    game.progress(seat, &mut |&Achievement { id, .. }, count| {
        if count > logbook.counts.get(id).copied().unwrap_or(0) {
            logbook.counts.insert(id.into(), count);
        }
    });
}

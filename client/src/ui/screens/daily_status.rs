//! A day's challenge as the server has told it, for the arcade's menu and for DAILY.

use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::{BoardId, Daily, DailyAttempt, DailyCourse, Day};

use crate::draw::{Color, DIM, Rect, Role, Style, TEXT};
use crate::ui::widgets::panel;
use crate::ui::{Query, Ui, requests};

/// One of a day's courses, with what this build knows of it.
pub(super) struct Course<'a> {
    pub(super) state: &'a DailyCourse,
    pub(super) board: BoardId,
    pub(super) setup: Setup,
}

pub(super) fn courses(daily: &Daily) -> impl Iterator<Item = Course<'_>> {
    daily.courses.iter().take(3).filter_map(|state| {
        let board = BoardId::find(&state.board)?;
        Some(Course { state, board, setup: board.course()? })
    })
}

impl Course<'_> {
    pub(super) fn title(&self) -> String {
        self.setup.rules().0.to_uppercase()
    }

    pub(super) fn accent(&self, ui: &Ui) -> Color {
        ui.accent(ui.cabinets.of(&self.setup))
    }

    /// The player's own result, in a few words.
    pub(super) fn result(&self) -> String {
        match &self.state.own {
            DailyAttempt::Open => "not played".into(),
            DailyAttempt::Spent => "not finished".into(),
            DailyAttempt::Finished { record, rank: None } => {
                format!("{} points, no rank", record.score)
            }
            DailyAttempt::Finished { record, rank: Some(rank) } => {
                format!("{} points, rank {rank} of {}", record.score, self.state.players)
            }
        }
    }
}

/// It asks again when its day has ended.
#[derive(Default)]
pub(super) struct DailyStatus {
    pub(super) query: Query<Daily>,
    received_at: Option<Duration>,
}

impl DailyStatus {
    /// `None` is today.
    pub(super) fn ask(ui: &mut Ui, day: Option<Day>) -> Self {
        Self { query: ui.ask(requests::daily(day)), received_at: None }
    }

    pub(super) fn update(&mut self, ui: &Ui) {
        let Some(daily) = self.query.answer() else { return };
        let age = ui.since(*self.received_at.get_or_insert(ui.now));
        if daily.seconds_left > 0 && age > daily.seconds_left as f32 {
            self.received_at = None;
            self.query.ask_again();
        }
    }

    pub(super) fn time_left(&self, ui: &Ui, daily: &Daily) -> String {
        format!("{} left", daily.time_left(self.received_at.map_or(0, |at| ui.since(at) as u32)))
    }

    /// Draws it in brief, for the arcade's menu. False if it has not come.
    pub(super) fn draw_brief(&self, ui: &mut Ui, area: Rect, border: Color) -> bool {
        let Some(daily) = self.query.answer() else { return false };
        let (gold, left, inner) = (ui.hues().gold, self.time_left(ui, daily), area.inset(10));
        panel(&mut ui.canvas, area, border);
        ui.block(Role::Text, |ui| {
            ui.canvas.text(inner.x, inner.y, "DAILY", Style::heading(gold, 2));
            ui.canvas.text(inner.right(), inner.y + 5, &left, Style::small(TEXT).right());
            for (index, course) in (0..).zip(courses(daily)) {
                let (y, accent) = (inner.y + 24 + 14 * index, course.accent(ui));
                let color = if course.state.own == DailyAttempt::Open { gold } else { TEXT };
                ui.canvas.text(inner.x, y, &course.title(), Style::small(accent));
                ui.canvas.text(inner.right(), y, &course.result(), Style::small(color).right());
            }
            let color = if daily.streak > 0 { gold } else { DIM };
            ui.canvas.text(inner.x, inner.bottom() - 7, &streak(daily), Style::small(color));
        });
        true
    }
}

pub(super) fn streak(daily: &Daily) -> String {
    match daily.streak {
        0 => "No streak yet".into(),
        1 => "★ Streak: 1 day".into(),
        days => format!("★ Streak: {days} days"),
    }
}

//! The home server's tournaments, and opening a new one.

use arcade_protocol::{Request, Response, Tournament, TournamentPlan, printable};

use super::TournamentPage;
use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Query;
use crate::ui::widgets::{
    Cursor, Field, Hints, Item, ListRow, Menu, cycled, notice, page, show_list,
};
use crate::ui::{Screen, Ui};

const WAITS: [u16; 5] = [30, 60, 120, 300, 600];

#[derive(Default)]
pub(in crate::ui::screens) struct Tournaments {
    query: Query,
    tournaments: Vec<Tournament>,
    may_organise: bool,
    cursor: Cursor,
}

impl Screen for Tournaments {
    fn appear(&mut self, ui: &mut Ui) {
        self.query = Query::new(ui, &[Request::About, Request::Tournaments]);
    }

    fn update(&mut self, ui: &mut Ui) {
        while let Some(answer) = self.query.answer(ui) {
            match answer {
                Response::About(about) => self.may_organise = about.may_organise,
                Response::Tournaments(tournaments) => self.tournaments = tournaments,
                _ => {}
            }
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let hues = ui.hues();
        let area = page(ui, "TOURNAMENTS", hues.green);
        let row = |it: &Tournament| ListRow {
            color: if it.progress.is_open() { hues.gold } else { TEXT },
            ..ListRow::new(it.opened.date(), printable(&it.plan.title), it.status())
        };
        let new = ListRow::new("", "OPEN A TOURNAMENT".into(), "a knockout of snake duels".into());
        let new = self.may_organise.then_some(ListRow { color: hues.green, ..new });
        let rows: Vec<ListRow> = self.tournaments.iter().map(row).chain(new).collect();
        let chosen = show_list(ui, &mut self.cursor, area, &rows, hues.green);
        match chosen.map(|index| self.tournaments.get(index)) {
            Some(Some(chosen)) => ui.open(|ui| TournamentPage::new(ui, ui.home.clone(), chosen.id)),
            Some(None) => ui.push(NewTournament::new()),
            None => {}
        }
        if self.tournaments.is_empty() {
            let mut empty = "There has been no tournament yet.".to_owned();
            if !self.may_organise {
                empty += " The server's operator says who may open one.";
            }
            notice(ui, area, &self.query, &empty);
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

#[derive(Clone, Copy)]
enum Choice {
    BestOf,
    Wait,
    Open,
}

struct NewTournament {
    plan: TournamentPlan,
    /// Until the title has been entered.
    field: Option<Field>,
    menu: Menu,
    query: Query,
}

impl NewTournament {
    fn new() -> Self {
        let (plan, menu, query): (TournamentPlan, _, _) = Default::default();
        Self { field: Some(Field::offering(&plan.title)), plan, menu, query }
    }

    fn show_choices(&mut self, ui: &mut Ui, area: Rect) {
        let TournamentPlan { best_of, wait_seconds, .. } = &mut self.plan;
        let items = [
            Item::new(Choice::Open, "OPEN THE CHECK-IN"),
            Item::new(Choice::BestOf, "BEST OF").value(best_of.to_string()),
            Item::new(Choice::Wait, "NO-SHOW AFTER").value(format!("{wait_seconds} s")),
        ];
        match self.menu.show(ui, area.centred(340, area.h), &items, ui.hues().green) {
            Some((Choice::BestOf, step)) => {
                *best_of = cycled(&TournamentPlan::BEST_OF, *best_of, step)
            }
            Some((Choice::Wait, step)) => *wait_seconds = cycled(&WAITS, *wait_seconds, step),
            Some((Choice::Open, _)) => {
                self.query = Query::new(ui, &[Request::OpenTournament(self.plan.clone())])
            }
            None => {}
        }
    }
}

impl Screen for NewTournament {
    fn show(&mut self, ui: &mut Ui) {
        let green = ui.hues().green;
        let area = page(ui, "A NEW TOURNAMENT", green).centred(440, 220);
        if let Some(Response::Bracket(opened)) = self.query.answer(ui) {
            ui.pop();
            return ui.open(|ui| TournamentPage::new(ui, ui.home.clone(), opened.tournament.id));
        }
        if self.query.error.is_some() {
            self.field.get_or_insert_with(|| Field::offering(&self.plan.title));
        }
        let about = "Up to 64 check in by a link. They are seeded by rating, and play a knockout of snake duels.";
        notice(ui, area.below(140), &self.query, about);
        ui.canvas.text(area.middle(), area.y, "Its title", Style::small(DIM).centred());
        let mut hints = Hints::bar(ui);
        if let Some(field) = &mut self.field {
            field.show(ui, area.below(16), "", green);
            if hints.offer(ui, Position::Enter, "go on") {
                self.plan.title = field.text().into();
                (self.field, self.query.error) = (None, None);
            }
        } else {
            let style = Style::name(TEXT).centred().at_most(area.w);
            ui.canvas.text(area.middle(), area.y + 22, &self.plan.title, style);
            self.show_choices(ui, area.below(62));
            hints = hints.choosing(ui);
        }
        hints.back(ui);
    }
}

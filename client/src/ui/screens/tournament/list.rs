//! The home server's tournaments, and opening a new one.

use arcade_protocol::{About, Bracket, Tournament, TournamentPlan, printable};

use super::page::TournamentPage;
use crate::draw::{Rect, Style, TEXT};
use crate::ui::widgets::{
    Field, Hints, Item, ListRow, Menu, Prompt, answer_or_notice, cycled, notice, page, show_list,
};
use crate::ui::{Query, Screen, Ui, requests};

const WAITS: [u16; 5] = [30, 60, 120, 300, 600];

#[derive(Default)]
pub(crate) struct Tournaments {
    about: Query<Box<About>>,
    tournaments: Query<Vec<Tournament>>,
    menu: Menu,
}

impl Screen for Tournaments {
    fn appear(&mut self, ui: &mut Ui) {
        (self.about, self.tournaments) =
            (ui.ask(requests::about()), ui.ask(requests::tournaments()));
    }

    fn show(&mut self, ui: &mut Ui) {
        let hues = ui.hues();
        let area = page(ui, "TOURNAMENTS", hues.green);
        let Some(tournaments) = answer_or_notice(ui, area, &mut self.tournaments) else {
            return Hints::bar(ui).back(ui);
        };
        let row = |it: &Tournament| ListRow {
            lead: it.opened.date(),
            color: if it.progress.is_open() { hues.gold } else { TEXT },
            ..ListRow::new(Some(it.id), printable(&it.plan.title), it.status())
        };
        let new = ListRow {
            color: hues.green,
            ..ListRow::new(None, "OPEN A TOURNAMENT", "a knockout of snake duels")
        };
        let new = self.about.answer().is_some_and(|about| about.may_organise).then_some(new);
        let rows: Vec<_> = tournaments.iter().map(row).chain(new).collect();
        match show_list(ui, &mut self.menu, area, &rows, hues.green) {
            Some(Some(id)) => ui.open(|ui| TournamentPage::new(ui.home_server(), id)),
            Some(None) => ui.push(NewTournament::new()),
            None => {}
        }
        if tournaments.is_empty() {
            notice(ui, area, "There has been no tournament yet.", None);
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

#[derive(Clone, Copy, Hash)]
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
    query: Query<Box<Bracket>>,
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
            Some((Choice::Open, _)) if self.query.is_open() => {}
            Some((Choice::Open, _)) => {
                self.query = ui.ask(requests::open_tournament(self.plan.clone()))
            }
            None => {}
        }
    }
}

impl Screen for NewTournament {
    fn show(&mut self, ui: &mut Ui) {
        let green = ui.hues().green;
        let area = page(ui, "A NEW TOURNAMENT", green).centred(440, 220);
        match self.query.take() {
            Some(Ok(opened)) => {
                ui.pop();
                ui.open(|ui| TournamentPage::new(ui.home_server(), opened.tournament.id));
            }
            Some(Err(why)) => self.field.insert(Field::offering(&self.plan.title)).refuse(ui, why),
            None => {}
        }
        let tip = "Up to 64 check in by a link. They are seeded by rating, and play a knockout of snake duels.";
        if let Some(field) = &mut self.field {
            if field.submit(
                ui,
                area,
                Prompt { label: "Its title", example: "", tip },
                "GO ON",
                green,
            ) {
                self.plan.title = field.text().into();
                self.field = None;
            }
        } else {
            ui.canvas.text(
                area.middle(),
                area.y + 22,
                &self.plan.title,
                Style::name(TEXT).centred().at_most(area.w),
            );
            self.show_choices(ui, area.below(62));
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

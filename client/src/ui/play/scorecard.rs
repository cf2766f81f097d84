//! A solo game's result: the nickname first, then the figures, the rank and the table.

use std::time::Duration;

use arcade_games::Board;
use arcade_protocol::v2::Response;
use arcade_protocol::{Nickname, Placing, Request, Table, TableQuery, Token};

use crate::draw::{Color, DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::session::{Play, Purpose};
use crate::ui::Ui;
use crate::ui::Verdict;
use crate::ui::remote::{CallError, Remote, Reply};
use crate::ui::sounds;
use crate::ui::widgets::{Field, Hints, TableRows, confetti, dialog};

const FIGURES_HEIGHT: i32 = 34;
const PLACING_HEIGHT: i32 = 18;
const ROW_HEIGHT: i32 = 17;
const NAMING_WIDTH: i32 = 360;
const OFFLINE: &str = "Reconnecting… The server keeps the score, so you can also enter it later.";

pub(crate) struct Scorecard {
    verdict: Verdict,
    board: Option<&'static Board>,
    naming: Option<Naming>,
    placing: Option<(Placing, Duration)>,
    table: Option<Table>,
}

struct Naming {
    run: Token,
    field: Field,
    refusal: Option<String>,
    is_sent: bool,
}

impl Scorecard {
    /// With `run`, the card starts by asking for a nickname.
    pub(crate) fn new(
        ui: &Ui,
        remote: &mut Remote,
        verdict: Verdict,
        board: Option<&'static Board>,
        run: Option<Token>,
    ) -> Self {
        let last = ui.settings().nickname.as_deref().unwrap_or_default();
        let naming = run.map(|run| Naming {
            run,
            field: Field::offering(last),
            refusal: None,
            is_sent: false,
        });
        let card = Self { verdict, board, naming, placing: None, table: None };
        if card.naming.is_none() {
            card.ask_table(remote);
        }
        card
    }

    pub(crate) fn is_naming(&self) -> bool {
        self.naming.is_some()
    }

    fn ask_table(&self, remote: &mut Remote) {
        if let Some(board) = self.board {
            remote.session.request(Request::Table(TableQuery::top(board.id)));
        }
    }

    pub(crate) fn receive(&mut self, ui: &mut Ui, remote: &mut Remote, reply: Reply) {
        match (reply, &mut self.naming) {
            (Ok(Response::Placed(placing)), _) => {
                if let Ok(nickname) = placing.nickname.parse::<Nickname>() {
                    ui.change_settings(move |settings| {
                        settings.nickname = Some(nickname.to_string())
                    });
                }
                if placing.is_best {
                    ui.sound(sounds::NEW_BEST);
                }
                (self.naming, self.placing) = (None, Some((placing, ui.now)));
                self.ask_table(remote);
            }
            (Ok(Response::Table(table)), _) => self.table = Some(table),
            (
                Err(CallError { purpose: Some(Purpose::Request(Request::Name { .. })), why }),
                Some(naming),
            ) => naming.refuse(ui, why.to_string()),
            (Err(error), _) => ui.warn(error.why.to_string()),
            (Ok(_), _) => {}
        }
    }

    /// Shows the card. Once no nickname is needed, it gives an area of `menu_height` for a menu.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        remote: &mut Remote,
        accent: Color,
        menu_height: i32,
    ) -> Option<Rect> {
        if self.naming.is_some() {
            self.show_naming(ui, remote, accent);
            return None;
        }
        let (width, table_height) = self.board.map_or((NAMING_WIDTH, 0), |board| {
            let width = 340 + 55 * board.columns.len() as i32;
            (width.min(580), PLACING_HEIGHT + TableRows::height(board.top.into(), ROW_HEIGHT) + 4)
        });
        let area = dialog(
            ui,
            &self.verdict.headline,
            accent,
            width,
            FIGURES_HEIGHT + table_height + menu_height - 4,
        );
        self.draw_figures(ui, area);
        let rest = Rect { h: table_height, ..area.below(FIGURES_HEIGHT) };
        if let Some((placing, _)) = &self.placing {
            let rank = placing.rank;
            let news = match placing.is_best {
                true => format!("★ Your best yet: rank {rank} ★"),
                false => format!("This run would be rank {rank}. The table keeps your best."),
            };
            let color = if placing.is_best { ui.hues().gold } else { TEXT };
            ui.canvas.text(
                rest.middle(),
                rest.y + 2,
                &news,
                Style::small(color).centred().at_most(width),
            );
        }
        if let Some(table) = &self.table {
            let (area, nickname) = (rest.below(PLACING_HEIGHT), ui.settings().nickname.clone());
            TableRows {
                table,
                area,
                nickname,
                row_height: ROW_HEIGHT,
                has_dates: false,
                selected: None,
            }
            .draw(&mut ui.canvas);
        }
        Some(area.below(FIGURES_HEIGHT + table_height))
    }

    /// Showers a new best with confetti.
    pub(crate) fn celebrate(&self, ui: &mut Ui) {
        if let Some((_, since)) = self.placing.as_ref().filter(|(placing, _)| placing.is_best) {
            confetti(ui, ui.since(*since));
        }
    }

    fn draw_figures(&self, ui: &mut Ui, area: Rect) {
        let count = self.verdict.figures.len() as i32;
        for (index, (name, value)) in (0..).zip(&self.verdict.figures) {
            let x = area.middle() + (2 * index + 1 - count) * (area.w / count).min(110) / 2;
            ui.canvas.text(x, area.y, &name.to_uppercase(), Style::small(DIM).centred());
            ui.canvas.text(x, area.y + 11, value, Style::heading(TEXT, 2).centred());
        }
    }

    fn show_naming(&mut self, ui: &mut Ui, remote: &mut Remote, accent: Color) {
        let area = dialog(ui, &self.verdict.headline, accent, NAMING_WIDTH, FIGURES_HEIGHT + 92);
        self.draw_figures(ui, area);
        let Some(naming) = &mut self.naming else { return };
        let area = area.below(FIGURES_HEIGHT + 6);
        let prompt = format!("Your nickname, for the table on {}:", remote.server);
        ui.canvas.text(
            area.middle(),
            area.y,
            &prompt,
            Style::small(TEXT).centred().at_most(area.w),
        );
        if naming.field.show(ui, Rect { y: area.y + 14, ..area.centred(280, 0) }, "", accent) {
            naming.refusal = None;
        }
        let is_offline = remote.session.play().is_some_and(Play::is_reconnecting);
        let (note, color) = match &naming.refusal {
            Some(refusal) => (refusal.as_str(), ui.hues().red.lighter()),
            None if is_offline => (OFFLINE, ui.hues().orange),
            None if naming.is_sent => ("Storing…", DIM),
            None => ("Up to 16 characters, in any script.", DIM),
        };
        ui.canvas.paragraph(area.below(50), note, Style::small(color).centred());

        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "enter the table") && !naming.is_sent {
            match naming.field.text().parse::<Nickname>() {
                Ok(nickname) => {
                    remote
                        .session
                        .request(Request::Name { run: naming.run, nickname: nickname.to_string() });
                    (naming.is_sent, naming.refusal) = (true, None);
                }
                Err(error) => naming.refuse(ui, error.to_string()),
            }
        }
        if hints.offer(ui, Position::Escape, "later") {
            if !naming.is_sent {
                ui.tell("The score waits under ENTER NAME, in the arcade's menu.");
            }
        } else if !naming.is_sent && hints.offer(ui, Position::Tab, "throw the score away") {
            remote.session.request(Request::SkipName(naming.run));
        } else {
            return;
        }
        self.naming = None;
        self.ask_table(remote);
    }
}

impl Naming {
    fn refuse(&mut self, ui: &mut Ui, why: String) {
        (self.refusal, self.is_sent) = (Some(why), false);
        ui.sound(sounds::REFUSE);
    }
}

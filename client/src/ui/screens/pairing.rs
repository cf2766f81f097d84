//! Being one player on several devices: one shows a code, and the other enters it.

use std::time::Duration;

use arcade_protocol::{Nickname, PairingCode, Request, Response, ServerAddress};

use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Query;
use crate::ui::widgets::{Field, Hints, Item, Menu, notice, page};
use crate::ui::{Screen, Ui, sounds};

const ABOUT: &str = "Each device has a key of its own. Show a code on one and enter it on the \
    other, and they are one player on this server, with the nicknames, saves and achievements of \
    both. This cannot be undone, so use it for your own devices only.";
const NO_SERVER: &str = "Devices meet on a shared server. Choose one under SERVER first.";

#[derive(Default)]
enum Step {
    #[default]
    Choosing,
    /// With the code once it has come, and when that was.
    Showing(Option<(PairingCode, Duration)>),
    Entering(Field),
}

#[derive(Default)]
pub(super) struct Pairing {
    step: Step,
    menu: Menu,
    query: Query,
}

impl Pairing {
    fn choose(&mut self, ui: &mut Ui, area: Rect) {
        let items = [Item::new(true, "SHOW A CODE"), Item::new(false, "ENTER A CODE")];
        match self.menu.choose(ui, area.centred(260, area.h), &items, ui.hues().violet) {
            Some(true) => {
                self.query = Query::new(ui, &[Request::PairingCode]);
                self.step = Step::Showing(None);
            }
            Some(false) => self.step = Step::Entering(Field::default()),
            None => {}
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }

    fn take_answer(&mut self, ui: &mut Ui) {
        match self.query.answer(ui) {
            Some(Response::PairingCode(code)) => self.step = Step::Showing(Some((code, ui.now))),
            Some(Response::Paired { nickname }) => {
                if let Some(nickname) = nickname.and_then(|name| name.parse::<Nickname>().ok()) {
                    ui.set_nickname(Some(nickname.to_string()));
                }
                ui.tell("Both devices are now one player.");
                ui.pop();
            }
            _ => {}
        }
    }
}

fn draw_code(ui: &mut Ui, area: Rect, code: PairingCode, seconds_left: i64) {
    ui.output.title = format!("other devices - code {code}");
    let style = Style::heading(ui.hues().gold, 5).centred();
    ui.canvas.text(area.middle(), area.y, &code.to_string(), style);
    let how = format!(
        "On the other device, open {}play and choose SETTINGS, OTHER DEVICES, ENTER A CODE. It works \
         once, for {} more minutes.",
        ui.home.as_ref().map(ServerAddress::site_url).unwrap_or_default(),
        (seconds_left + 59) / 60
    );
    ui.canvas.paragraph(area.below(54), &how, Style::small(TEXT).centred());
}

fn enter_code(ui: &mut Ui, area: Rect, field: &mut Field, query: &mut Query) {
    if field.show(ui, area.centred(240, area.h), "K7M3X-9ADEF", ui.hues().violet) {
        query.error = None;
    }
    notice(ui, Rect { h: 64, ..area.below(40) }, query, "The code that your other device shows.");
    let mut hints = Hints::bar(ui);
    if hints.offer(ui, Position::Enter, "pair") && !query.is_open() {
        match field.text().parse() {
            Ok(code) => *query = Query::new(ui, &[Request::Pair(code)]),
            Err(error) => {
                query.error = Some(error);
                ui.sound(sounds::REFUSE);
            }
        }
    }
    hints.back(ui);
}

impl Screen for Pairing {
    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, "OTHER DEVICES", ui.hues().violet).centred(480, 230);
        ui.canvas.paragraph(area, ABOUT, Style::small(DIM).centred());
        self.take_answer(ui);
        let area = area.below(80);
        match &mut self.step {
            _ if ui.home.is_none() => notice(ui, area, &self.query, NO_SERVER),
            Step::Choosing => return self.choose(ui, area),
            Step::Entering(field) => return enter_code(ui, area, field, &mut self.query),
            Step::Showing(None) => notice(ui, area, &self.query, ""),
            &mut Step::Showing(Some((code, came))) => {
                match 60 * PairingCode::MINUTES - ui.since(came) as i64 {
                    ..=0 => self.step = Step::Choosing,
                    seconds_left => draw_code(ui, area, code, seconds_left),
                }
            }
        }
        Hints::bar(ui).back(ui);
    }
}

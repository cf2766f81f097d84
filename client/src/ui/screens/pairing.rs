//! Being one player on several devices: one shows a code, and the other enters it.

use std::time::Duration;

use arcade_protocol::{Nickname, PairingCode, Refusal, ServerAddress};

use crate::draw::{DIM, Rect, Style, TEXT};
use crate::session::Failure;
use crate::ui::widgets::{
    Field, Hints, Item, Menu, Prompt, answer_or_notice, notice, page, status,
};
use crate::ui::{Poller, Query, Question, Screen, Ui, requests};

const ABOUT: &str = "Each device has a key of its own. Show a code on one and enter it on the \
    other, and they are one player on this server, with the nicknames, saves and achievements of both.";
/// How often the server is asked whether a code still works.
const PERIOD: Duration = Duration::from_secs(2);

#[derive(Default)]
enum Step {
    #[default]
    Choosing,
    Asking(Query<PairingCode>),
    /// With the time at which it came.
    Showing(PairingCode, Duration, Poller<()>),
    Entering(Field, Query<Option<String>>),
}

#[derive(Default)]
pub(super) struct Pairing {
    step: Step,
    menu: Menu,
}

fn draw_code(ui: &mut Ui, area: Rect, code: PairingCode, seconds_left: i64) {
    ui.output.title = format!("other devices - code {code}");
    status(ui, area, &code.to_string(), Style::heading(ui.hues().gold, 5).centred());
    let how = format!(
        "On the other device, open {}play and choose SETTINGS, OTHER DEVICES, ENTER A CODE. It works \
         once, for {} more minutes. Give it to nobody else: whoever enters it becomes you.",
        ui.home.as_ref().map(ServerAddress::site_url).unwrap_or_default(),
        (seconds_left + 59) / 60
    );
    ui.canvas.paragraph(area.below(54), &how, Style::small(TEXT).centred());
}

fn enter_code(ui: &mut Ui, area: Rect, field: &mut Field, query: &mut Query<Option<String>>) {
    match query.take() {
        Some(Ok(nickname)) => {
            if let Some(nickname) = nickname.and_then(|name| name.parse::<Nickname>().ok()) {
                ui.set_nickname(Some(nickname.to_string()));
            }
            ui.tell("Both devices are now one player.");
            ui.pop();
        }
        Some(Err(why)) => field.refuse(ui, why),
        None => {}
    }
    let code = field.text().parse::<PairingCode>();
    let words = "This cannot be undone, so do it for your own devices only.";
    let question =
        code.is_ok().then(|| Question::new("BECOME ONE PLAYER?", words, ["CANCEL", "PAIR"]));
    let tip = if query.is_open() { "Asking the server…" } else { "" };
    let prompt = Prompt { label: "Your other device's code", example: "K7M3X-9ADEF", tip };
    let items = [Item::new((), "PAIR").asks(question)];
    match field.show(ui, area.centred(320, area.h), prompt, &items, ui.hues().violet).map(|()| code)
    {
        Some(Ok(code)) if !query.is_open() => *query = ui.ask(requests::pair(code)),
        Some(Err(why)) => field.refuse(ui, why),
        _ => {}
    }
}

impl Screen for Pairing {
    fn show(&mut self, ui: &mut Ui) {
        let violet = ui.hues().violet;
        let area = page(ui, "OTHER DEVICES", violet).centred(480, 230);
        ui.canvas.paragraph(area, ABOUT, Style::small(DIM).centred());
        let area = area.below(66);
        match &mut self.step {
            Step::Choosing => {
                let items = [Item::new(true, "SHOW A CODE"), Item::new(false, "ENTER A CODE")];
                match self.menu.choose(ui, area.centred(260, area.h), &items, violet) {
                    Some(true) => self.step = Step::Asking(ui.ask(requests::pairing_code())),
                    Some(false) => self.step = Step::Entering(Field::default(), Query::default()),
                    None => {}
                }
            }
            Step::Asking(query) => {
                if let Some(&code) = answer_or_notice(ui, area, query) {
                    self.step = Step::Showing(
                        code,
                        ui.now,
                        Poller::new(ui.ask(requests::check_pairing(code)), PERIOD),
                    );
                }
            }
            Step::Showing(code, came, check) => {
                check.update(ui.now);
                let seconds_left = 60 * PairingCode::MINUTES - ui.since(*came) as i64;
                let is_gone = matches!(check.failure, Some(Failure::Refused(Refusal::NotFound(_))));
                let words = "The code no longer works. If you have entered it on your other device, both are now one player.";
                if seconds_left > 0 && !is_gone {
                    draw_code(ui, area, *code, seconds_left);
                } else if notice(ui, area, words, Some("CARRY ON")) {
                    ui.pop();
                }
            }
            Step::Entering(field, query) => enter_code(ui, area, field, query),
        }
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

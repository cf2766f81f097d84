//! A link into the browser client, to copy or to scan. A browser needs a server for its page, so with
//! no shared one this computer listens for as long as the link shows.

use std::rc::Rc;

use crate::draw::{DIM, EDGE, Rect, Role, Style, TEXT};
use crate::ui::widgets::{Hints, Qr, button, page, panel};
use crate::ui::{Device, Effect, Port, Screen, Server, Ui, requests};

pub(crate) struct Share {
    server: Rc<Server>,
    heading: &'static str,
    about: &'static str,
    /// The lines that are copied before the link.
    message: String,
    /// What follows the page's address.
    ending: String,
    listening: Option<Port>,

    qr: Qr,
}

impl Share {
    pub(crate) fn new(
        server: Rc<Server>,
        heading: &'static str,
        about: &'static str,
        message: String,
        ending: String,
    ) -> Self {
        Self { server, heading, about, message, ending, listening: None, qr: Qr::default() }
    }
}

impl Screen for Share {
    fn appear(&mut self, ui: &mut Ui) {
        match self.server.address {
            // As it answers, the server tells the address that friends know it by.
            Some(_) => _ = self.server.ask(requests::about()),
            None => self.listening = Some(ui.listen()),
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let violet = ui.hues().violet;
        let area = page(ui, self.heading, violet);
        let address = match &self.listening {
            Some(port) => port.borrow().clone().and_then(Result::ok).map(|it| it.address),
            None => self.server.session().best_address().or(self.server.address.clone()),
        };
        let link =
            address.as_ref().map(|it| it.site_url() + "play").unwrap_or_default() + &self.ending;
        let browser = match (&address, &self.listening) {
            (None, _) => "For a browser it needs a shared server: SERVER under SETTINGS.",
            (_, Some(_)) => {
                "A browser on your own network can open it while this screen shows, or a tournament \
is open. With a shared server it would work anywhere."
            }
            _ => "A friend can open it in a browser.",
        };
        let (words, copied) =
            (format!("{}\n\n{browser}", self.about), self.message.clone() + &link);
        let left = Rect { w: 300, ..area };
        ui.canvas.paragraph(left.below(4), &words, Style::small(TEXT));
        let label = if ui.device == Device::Touch { "SEND IT" } else { "COPY IT" };
        if button(ui, left.below(116), label, violet) {
            ui.effects.push(Effect::Copy(copied.clone()));
        }
        let frame = left.below(146);
        panel(&mut ui.canvas, frame, EDGE);
        ui.canvas.block(Role::Text, |canvas| {
            canvas.paragraph(frame.inset(6), &copied, Style::small(DIM.lighter()));
            self.qr.draw(canvas, area.indented(312), link);
        });
        Hints::bar(ui).choosing(ui).back(ui);
    }
}

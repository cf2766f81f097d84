//! A link into the browser client, to copy or to scan. A browser needs a server for its page, so with
//! no shared one this computer listens for as long as the link shows.

use arcade_protocol::{Request, ServerAddress};

use crate::draw::{DIM, EDGE, Rect, Style, TEXT};
use crate::keys::Position;
use crate::ui::remote::Remote;
use crate::ui::widgets::{Hints, Qr, page, panel};
use crate::ui::{Effect, Port, Screen, Ui};

pub(crate) struct Share {
    server: Option<ServerAddress>,
    heading: &'static str,
    about: &'static str,
    /// The lines that are copied before the link.
    message: String,
    /// What follows the page's address.
    ending: String,
    listening: Option<Port>,
    /// Asks the server for the address that friends know it by.
    remote: Option<Remote>,
    qr: Qr,
}

impl Share {
    /// A link to the home server.
    pub(crate) fn new(
        ui: &Ui,
        heading: &'static str,
        about: &'static str,
        message: String,
        ending: String,
    ) -> Self {
        let server = ui.home.clone();
        let (listening, remote, qr) = Default::default();
        Self { server, heading, about, message, ending, listening, remote, qr }
    }

    /// The same link to another server. `None` is this computer.
    pub(super) fn on(self, server: Option<ServerAddress>) -> Self {
        Self { server, ..self }
    }
}

impl Screen for Share {
    fn appear(&mut self, ui: &mut Ui) {
        self.listening = self.server.is_none().then(|| ui.listen());
    }

    fn update(&mut self, ui: &mut Ui) {
        let own = self.listening.as_ref().and_then(|answer| answer.borrow().clone()?.ok());
        if self.remote.is_none() && (own.is_some() || self.server.is_some()) {
            let mut remote = Remote::new(ui, own.map(|it| it.address).or(self.server.clone()));
            remote.session.request(Request::Matches);
            self.remote = Some(remote);
        }
        self.remote.iter_mut().for_each(|remote| _ = remote.pump(ui));
    }

    fn show(&mut self, ui: &mut Ui) {
        let area = page(ui, self.heading, ui.hues().violet);
        let server =
            self.remote.as_ref().and_then(|it| it.session.best_address()).or(self.server.clone());
        let page = server.as_ref().map(|server| server.site_url() + "play");
        let link = page.unwrap_or_default() + &self.ending;
        let browser = match (&server, &self.server) {
            (None, _) => "For a browser it needs a shared server: SERVER in the arcade's menu.",
            (_, None) => {
                "A browser on your own network can open it while this screen shows, or a tournament \
                 is open. With a shared server it would work anywhere."
            }
            _ => "A friend can open it in a browser.",
        };
        let (words, copied) =
            (format!("{}\n\n{browser}", self.about), self.message.clone() + &link);
        let (text, frame) = (Rect { w: 300, ..area.below(8) }, Rect { w: 300, ..area.below(150) });
        ui.canvas.paragraph(text, &words, Style::small(TEXT));
        panel(&mut ui.canvas, frame, EDGE);
        ui.canvas.paragraph(frame.inset(6), &copied, Style::small(DIM.lighter()));
        ui.canvas.content.blocks.pop();
        self.qr.draw(&mut ui.canvas, Rect { x: area.x + 312, w: area.w - 312, ..area }, link);
        ui.output.is_animating |= server.is_none();
        let mut hints = Hints::bar(ui);
        let label = if self.message.is_empty() { "copy the link" } else { "copy the text" };
        if hints.offer(ui, Position::Enter, label) {
            ui.effects.push(Effect::Copy(copied));
        }
        hints.back(ui);
    }
}

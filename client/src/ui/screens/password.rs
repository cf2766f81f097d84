//! Asking for the password of a private server. It covers every screen, and the server's session
//! only sees that connecting takes longer.

use std::rc::Rc;

use arcade_protocol::Password;

use crate::draw::{DIM, Style};
use crate::keys::Position;
use crate::ui::widgets::{Field, Hints, PASTE_KEYS, Prompt, page};
use crate::ui::{Effect, Server, Ui};

pub(crate) struct PasswordPrompt {
    server: Rc<Server>,
    /// The URL of the server's socket.
    socket: String,
    field: Field,
}

impl PasswordPrompt {
    /// The prompt for `server`, if it has just asked for its password.
    pub(crate) fn wanted_by(server: &Rc<Server>) -> Option<Self> {
        let (socket, why) = server.mailbox.borrow_mut().take_password_request()?;
        let mut field = Field::secret();
        field.error = Some(why);
        Some(Self { server: server.clone(), socket, field })
    }

    /// True once it is answered.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> bool {
        let accent = ui.hues().gold;
        let area = page(ui, "PASSWORD", accent).centred(440, 200);
        ui.canvas.text(
            area.middle(),
            area.y,
            &self.server.name(),
            Style::medium(accent).centred().at_most(580),
        );
        let prompt = Prompt { label: "Its password", ..Prompt::default() };
        let is_entered = self.field.submit(ui, area.below(28), prompt, "GO IN", accent);
        let kept = "Arcade remembers it, and gives it to this server alone.";
        ui.canvas.paragraph(area.below(160), kept, Style::small(DIM).centred());
        let mut hints = Hints::bar(ui);
        hints.tell(ui, PASTE_KEYS, "paste");
        if hints.offer(ui, Position::Escape, "cancel") {
            let why = "This server is private, and needs its password.".into();
            self.server.mailbox.borrow_mut().give_up(self.socket.clone(), why);
            return true;
        }
        match is_entered.then(|| self.field.text().parse::<Password>()) {
            Some(Ok(password)) => {
                ui.effects.push(Effect::StorePassword(self.socket.clone(), password));
                self.server.mailbox.borrow_mut().redial();
                return true;
            }
            Some(Err(why)) => self.field.refuse(ui, why),
            None => {}
        }
        false
    }
}

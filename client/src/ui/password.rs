//! Asking for the password of a private server. It covers whichever screen has dialled, and that
//! screen's session only sees that connecting takes longer.

use arcade_protocol::Password;

use super::effect::{Mailbox, Shared};
use super::widgets::{Field, Hints, page};
use super::{Effect, Ui, sounds};
use crate::draw::{DIM, Rect, Style, TEXT};
use crate::keys::Position;

pub(super) struct PasswordPrompt {
    /// What the screens call the server, and the URL of its socket.
    pub(super) server: String,
    pub(super) socket: String,
    /// What the server said, or what is wrong with the field.
    pub(super) why: String,
    pub(super) waiting: Vec<Shared<Mailbox>>,
    pub(super) field: Field,
}

impl PasswordPrompt {
    /// False once it is answered.
    pub(super) fn show(&mut self, ui: &mut Ui) -> bool {
        let accent = ui.hues().gold;
        let area = page(ui, "PASSWORD", accent).centred(440, 170);
        ui.canvas.text(
            area.middle(),
            area.y,
            &self.server,
            Style::medium(TEXT).centred().at_most(580),
        );
        self.field.show(ui, area.below(28), "Password", accent);
        let style = Style::small(ui.hues().orange).centred();
        ui.canvas.paragraph(Rect { h: 36, ..area.below(68) }, &self.why, style);
        let kept = "Arcade remembers it, and gives it to this server alone.";
        ui.canvas.paragraph(area.below(104), kept, Style::small(DIM).centred());
        let mut hints = Hints::bar(ui);
        if hints.offer(ui, Position::Enter, "go in") {
            match self.field.text().parse::<Password>() {
                Ok(password) => {
                    ui.effects.push(Effect::StorePassword(self.socket.clone(), password));
                    self.waiting.iter().for_each(|mailbox| mailbox.borrow_mut().redial());
                    return false;
                }
                Err(why) => {
                    self.why = why;
                    ui.sound(sounds::REFUSE);
                }
            }
        }
        hints.tell(ui, super::PASTE_KEYS, "paste");
        let cancels = hints.offer(ui, Position::Escape, "cancel");
        for mailbox in self.waiting.iter().filter(|_| cancels) {
            mailbox.borrow_mut().give_up("This server is private, and needs its password.".into());
        }
        !cancels
    }
}

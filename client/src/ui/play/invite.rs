//! A room's invite on the screen: its link, its QR code, and who can use it.

use arcade_protocol::Invite;

use crate::draw::{DIM, INK, Rect, Role, Style, TEXT};
use crate::ui::widgets::{Item, ItemId, Qr};
use crate::ui::{Device, Effect, Ui};

pub(super) struct RoomInvite {
    pub(super) invite: Invite,
    /// What the host should know, such as that the usual port was taken.
    pub(super) note: Option<String>,
    /// The name of the room's server.
    pub(super) server: String,
}

impl RoomInvite {
    /// The item of a menu that hands the link on. See [`Self::send`].
    pub(super) fn item<T: ItemId>(ui: &Ui, id: T) -> Item<T> {
        let label = if ui.device == Device::Touch { "SEND THE INVITE" } else { "COPY THE INVITE" };
        Item::new(id, label).about("It opens in any browser.")
    }

    pub(super) fn send(&self, ui: &mut Ui) {
        ui.effects.push(Effect::Copy(self.invite.link()));
    }

    /// Draws the QR code in `corner`, and the link from the top of `area` with who can use it.
    pub(super) fn draw(&self, ui: &mut Ui, qr: &mut Qr, corner: Rect, area: Rect) {
        let (link, hues, frame) = (self.invite.link(), ui.hues(), Rect { h: 28, ..area });
        let (words, color) = self
            .note
            .as_deref()
            .map_or((self.reach(ui), DIM.lighter()), |note| (note, hues.orange));
        ui.canvas.block(Role::Text, |canvas| {
            canvas.pill(frame, hues.cyan);
            canvas.fill(frame.inset(1), INK);
            let is_short = canvas.text_width(&link, Style::medium(TEXT)) < frame.w - 6;
            let (style, height) = match is_short {
                true => (Style::medium(TEXT), 18),
                false => (
                    Style::small(TEXT),
                    canvas.paragraph_height(frame.w - 6, &link, Style::small(TEXT)).min(24),
                ),
            };
            canvas.paragraph(
                frame.centred(frame.w - 6, height).moved(0, 2),
                &link,
                style.centred(),
            );
            canvas.paragraph(area.below(frame.h + 6), words, Style::small(color));
            qr.draw(canvas, corner, link);
        });
    }

    /// Who can use the link.
    fn reach(&self, ui: &Ui) -> &'static str {
        match self.invite.server.as_ref().filter(|server| server.is_private()) {
            None => "Friends open this invite, or scan it. It works from anywhere.",
            Some(server) => match (server.is_loopback(), ui.is_in_browser) {
                (true, true) => "This invite works on this computer only.",
                (false, true) => "Friends on your own network open this invite, or scan it.",
                (true, false) => {
                    "This invite works on this computer only. A friend elsewhere needs a shared server \
                     (SERVER under SETTINGS), or a network and a forwarded port."
                }
                (false, false) => {
                    "Friends on your own network open this invite, or scan it. A friend on the internet \
                     needs a shared server (SERVER under SETTINGS), or this port forwarded on your router."
                }
            },
        }
    }
}

//! A room's invite on the screen: its link, and who can use it.

use arcade_protocol::Invite;

use crate::draw::{INK, Rect, Style, TEXT};
use crate::ui::Ui;

/// Draws the link in a frame, as large as fits.
pub(super) fn draw_link(ui: &mut Ui, frame: Rect, invite: &Invite) {
    let (link, cyan, canvas) = (invite.link(), ui.hues().cyan, &mut ui.canvas);
    canvas.pill(frame, cyan);
    canvas.fill(frame.inset(1), INK);
    if canvas.text_width(&link, Style::medium(TEXT)) < frame.w {
        canvas.text(frame.middle(), frame.centred(0, 14).y, &link, Style::medium(TEXT).centred());
    } else {
        let (inner, style) = (frame.inset(3), Style::small(TEXT).centred());
        let height = canvas.paragraph_height(inner.w, &link, style).min(inner.h);
        canvas.paragraph(Rect { y: inner.centred(0, height).y + 2, ..inner }, &link, style);
    }
}

/// Who can use the link.
pub(super) fn reach(ui: &Ui, invite: &Invite) -> &'static str {
    match invite.server.as_ref().filter(|server| server.is_private()) {
        None => "This link works from anywhere.",
        Some(server) => match (server.is_loopback(), ui.is_in_browser) {
            (true, true) => "This link works on this computer only.",
            (false, true) => "This link works on your own network.",
            (true, false) => {
                "This link works on this computer only. A friend elsewhere needs a shared server \
                 (SERVER in the arcade's menu), or a network and a forwarded port."
            }
            (false, false) => {
                "This link works on your own network. A friend on the internet needs a shared \
                 server (SERVER in the arcade's menu), or this port forwarded on your router."
            }
        },
    }
}

//! A link for a phone's camera.

use qrcode::{EcLevel, QrCode};

use crate::draw::{Canvas, Color, Rect};

/// The light border that scanners need, in modules.
const QUIET_ZONE: i32 = 4;

/// The code of the last text that was drawn, so that it is not made for each frame.
#[derive(Default)]
pub(crate) struct Qr {
    text: String,
    /// `None` if the text is too long for one.
    code: Option<QrCode>,
}

impl Qr {
    /// Draws the code of `text`, as large as fits the middle of `area`. It illustrates the open block.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, area: Rect, text: String) {
        if self.text != text {
            // A screen has no smudges, so the least error correction gives the largest modules.
            self.code = QrCode::with_error_correction_level(&text, EcLevel::L).ok();
            self.text = text;
        }
        let Some(code) = &self.code else { return };
        let modules = code.width() as i32;
        let scale = area.w.min(area.h) / (modules + 2 * QUIET_ZONE);
        let inner = area.centred(modules * scale, modules * scale);
        let paper = inner.inset(-QUIET_ZONE * scale);
        canvas.fill(paper, Color([u8::MAX; 3]));
        canvas.content.illustrate(paper);
        for (index, _) in (0..).zip(code.to_colors()).filter(|(_, c)| *c == qrcode::Color::Dark) {
            let (x, y) = (inner.x + index % modules * scale, inner.y + index / modules * scale);
            canvas.fill(Rect::new(x, y, scale, scale), Color([0; 3]));
        }
    }
}

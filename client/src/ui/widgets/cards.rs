//! The choices of an offer, side by side over a game that waits.

use arcade_games::{Key, Offer, SeatId};

use super::chrome::panel;
use crate::draw::{Canvas, Color, DIM, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::Scene;

const CARD: (i32, i32) = (138, 132);
const GAP: i32 = 10;

pub(crate) struct Card {
    pub(crate) sign: char,
    pub(crate) title: &'static str,
    pub(crate) words: String,
    pub(crate) color: Color,
}

pub(crate) fn draw_cards<T: Copy>(
    canvas: &mut Canvas,
    scene: &Scene,
    (heading, note): (&str, &str),
    offer: &Offer<T>,
    card: impl Fn(T) -> Card,
) {
    let (gold, middle, count) = (scene.hues.gold, SCREEN.middle(), offer.choices.len() as i32);
    canvas.wash(SCREEN.below(28), INK, 0.7);
    canvas.block(Role::Status, |canvas| {
        canvas.text(middle, 58, heading, Style::heading(gold, 3).centred())
    });
    canvas.paragraph(Rect { y: 90, ..SCREEN.centred(560, 24) }, note, Style::small(TEXT).centred());
    let left = middle - (count * (CARD.0 + GAP) - GAP) / 2;
    for (index, &choice) in offer.choices.iter().enumerate() {
        let (card, is_pointed) = (card(choice), index == offer.cursor && offer.wait == 0);
        let x = left + index as i32 * (CARD.0 + GAP);
        let area = Rect::new(x, if is_pointed { 120 } else { 128 }, CARD.0, CARD.1);
        if is_pointed {
            canvas.pill(area.inset(-2), gold);
            let style = Style::medium(gold).centred().decoration();
            canvas.text(area.middle(), area.bottom() + 8, "↑", style);
        }
        panel(canvas, area, if is_pointed { gold } else { EDGE });
        // A phone has no room for every card's words, so the page has those at the cursor.
        let is_open = index == offer.cursor;
        canvas.block(if is_open { Role::Status } else { Role::Figure }, |canvas| {
            let sign = (area.middle(), area.y + 28);
            canvas.glyph(sign, card.sign, 4, card.color, 0);
            canvas.content.illustrate(Rect::around(sign, 36, 36));
            canvas.text(
                area.middle(),
                area.y + 54,
                card.title,
                Style::medium(card.color).centred(),
            );
            let style = Style::small(if is_pointed { TEXT } else { DIM }).centred();
            let style = if is_open { style } else { style.decoration() };
            canvas.paragraph(area.inset(7).below(72), &card.words, style);
        });
    }
    if offer.wait == 0 && scene.is_own(SeatId::FIRST) {
        let keys = format!("Steer ← → to choose. {} takes it.", scene.label(Key::Fire));
        canvas.text(middle, 296, &keys, Style::small(TEXT).centred().shadowed());
    }
}

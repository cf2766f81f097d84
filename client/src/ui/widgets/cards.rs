//! The choices of an offer, side by side over a game that waits.

use arcade_games::team::Picks;
use arcade_games::{Key, Offer, SeatId};

use super::chrome::panel;
use crate::draw::{ActionId, Canvas, Color, DIM, EDGE, INK, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::{Multiplayer, Scene, Ui};

const CARD: (i32, i32) = (138, 132);
const GAP: i32 = 10;

pub(crate) struct Card {
    pub(crate) sign: char,
    pub(crate) title: &'static str,
    pub(crate) words: String,
    pub(crate) color: Color,
}

/// The card that a player points at, of so many.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    index: usize,
    count: usize,
}

#[derive(Hash)]
struct CardId(usize);

impl Cursor {
    pub(crate) fn of_offer<T>(offer: &Offer<T>) -> Self {
        Self { index: offer.cursor, count: offer.choices.len() }
    }

    pub(crate) fn of_picks<T>(picks: &Picks<T>, seat: SeatId) -> Option<Self> {
        let pick = picks.players.iter().find(|it| it.seat == seat)?;
        Some(Self { index: pick.cursor.into(), count: picks.choices.len() })
    }

    /// The keys that a tap or a click on a card stands for. The first points at it, and the next takes it.
    pub(crate) fn keys_for_tap(self, ui: &mut Ui) -> Vec<Key> {
        let is_tapped = |&index: &usize| {
            ui.tap_on(ActionId::of(&CardId(index)))
                .or(ui.click_in(place(index, self.count)))
                .is_some()
        };
        match (0..self.count).find(is_tapped) {
            None => Vec::new(),
            Some(index) if index < self.index => vec![Key::Left; self.index - index],
            Some(index) if index > self.index => vec![Key::Right; index - self.index],
            Some(_) => vec![Key::Fire],
        }
    }
}

pub(crate) fn draw_cards<T: Copy>(
    canvas: &mut Canvas,
    scene: &Scene,
    words: (&str, &str),
    offer: &Offer<T>,
    card: impl Fn(T) -> Card,
) {
    draw_row(canvas, scene, words, offer, card);
    if offer.wait == 0 {
        let (area, style) =
            (place(offer.cursor, offer.choices.len()), Style::medium(scene.hues.gold));
        canvas.text(area.middle(), area.bottom(), "↑", style.centred().decoration());
    }
    if offer.wait == 0 && scene.is_own(SeatId::FIRST) {
        canvas.text(SCREEN.middle(), 296, &keys(scene), Style::small(TEXT).centred().shadowed());
    }
}

/// The choice that a team makes at once. Each player's figure stands under what they point at.
pub(crate) fn draw_picks<T: Copy>(
    canvas: &mut Canvas,
    scene: &Scene,
    (heading, rate): (&str, u16),
    (picks, multiplayer): (&Picks<T>, &Multiplayer),
    card: impl Fn(T) -> Card,
) {
    let own = picks.players.iter().find(|pick| scene.is_own(pick.seat));
    let cursor = own.map_or(usize::MAX, |pick| pick.cursor.into());
    let offer = Offer { choices: picks.choices.into(), cursor, wait: picks.wait };
    draw_row(canvas, scene, (heading, "Each of you picks an upgrade of your own."), &offer, card);
    for index in 0..picks.choices.len() {
        let (area, here) = (
            place(index, picks.choices.len()),
            picks.players.iter().filter(|it| usize::from(it.cursor) == index),
        );
        let count = here.clone().count() as i32;
        let step = 30.min(area.w / count.max(1));
        for (nth, pick) in (0..).zip(here) {
            let x = area.middle() + step * (2 * nth + 1 - count) / 2;
            canvas.decoration(|canvas| {
                (multiplayer.portrait)(canvas, (x, area.bottom() + 30), pick.seat, 1)
            });
            let mark = if pick.is_taken {
                "✓"
            } else if scene.is_own(pick.seat) {
                "↑"
            } else {
                ""
            };
            let style = Style::medium(if pick.is_taken { scene.hues.green } else { TEXT });
            canvas.text(x, area.bottom() + 32, mark, style.centred().decoration());
        }
    }
    let is_open = picks.players.iter().any(|pick| scene.is_own(pick.seat) && !pick.is_taken);
    let words = if is_open { keys(scene) } else { "Waiting for the others.".into() };
    let words = format!("{words} {} s left.", picks.ticks_left.div_ceil(rate));
    canvas.text(SCREEN.middle(), 315, &words, Style::small(TEXT).centred().shadowed());
}

fn keys(scene: &Scene) -> String {
    format!("Steer ← → to choose. {} takes it.", scene.label(Key::Fire))
}

/// Where the card at `index` lies, unless it is pointed at.
fn place(index: usize, count: usize) -> Rect {
    let left = SCREEN.middle() - (count as i32 * (CARD.0 + GAP) - GAP) / 2;
    Rect::new(left + index as i32 * (CARD.0 + GAP), 128, CARD.0, CARD.1)
}

fn draw_row<T: Copy>(
    canvas: &mut Canvas,
    scene: &Scene,
    (heading, note): (&str, &str),
    offer: &Offer<T>,
    card: impl Fn(T) -> Card,
) {
    let (gold, middle) = (scene.hues.gold, SCREEN.middle());
    canvas.wash(SCREEN.below(28), INK, 0.7);
    let before = canvas.content.blocks.len();
    canvas.block(Role::Status, |canvas| {
        canvas.text(middle, 58, heading, Style::heading(gold, 3).centred())
    });
    canvas.paragraph(Rect { y: 90, ..SCREEN.centred(560, 24) }, note, Style::small(TEXT).centred());
    for (index, &choice) in offer.choices.iter().enumerate() {
        let (card, is_pointed) = (card(choice), index == offer.cursor && offer.wait == 0);
        let area = place(index, offer.choices.len()).moved(0, if is_pointed { -8 } else { 0 });
        if is_pointed {
            canvas.pill(area.inset(-2), gold);
        }
        panel(canvas, area, if is_pointed { gold } else { EDGE });
        // A phone has no room for every card's words, so the page has those at the cursor.
        let is_open = index == offer.cursor;
        let role = Role::Button { id: ActionId::of(&CardId(index)), is_selected: is_open };
        canvas.block(role, |canvas| {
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
    // On a phone the cards come first, or the pad would cover them.
    canvas.content.blocks.rotate_left(before);
}

//! What FLEET's signs mean: in help, in the lobby and in the key at the start.

use arcade_games::SeatId;
use arcade_games::rescue::Kind;

use super::ships;
use crate::cabinets::legend::{self, FIGURE, Sign};
use crate::cabinets::trek::craft::Pose;
use crate::cabinets::trek::help::POD;
use crate::cabinets::trek::rescue::invaders;
use crate::draw::{Canvas, DIM, Look, Rect, Style, TEXT};
use crate::ui::seat_color;

const SHIP: Sign = Sign {
    figure: |canvas, (x, y)| ships::portrait(canvas, (x, y + 12), SeatId::SECOND, 1),
    brief: "hold fire to shoot",
    about: "A ship never stops. Hold either fire, to shoot, or the shield, to recharge it. With \
            neither, you fly fastest.",
};
const COVER: Sign = Sign {
    figure: |canvas, at| ships::draw_cover(canvas, at.into(), 9.0),
    brief: "shield covers friends",
    about: "A raised shield takes the hits on friends within its ring.",
};
const LOST: Sign = Sign {
    figure: |canvas, at| {
        ships::draw_pod(canvas, at.into(), seat_color(SeatId::SECOND, &canvas.hues), 0.0)
    },
    brief: "shield a friend's pod",
    about: "A lost ship is a pod, which can still steer and pick cadets up. Hold your shield over it \
            to fetch it: a shock wave clears the sky.",
};
const ARMOUR: Sign = Sign {
    figure: |canvas, at| {
        let (sprite, tint) = invaders::picture(Kind::Bulwark, &canvas.hues);
        sprite.draw_from(true, canvas, Pose::new(at.into(), 0.0), Look::tinted(tint), (TEXT, 0.0))
    },
    brief: "armour: hit its back",
    about: "Armour always faces the ship that its line points to. That ship draws it, and a friend \
            shoots its back, for triple points.",
};
const CADET: Sign = Sign { about: "Each cadet adds 1 to the whole fleet's multiplier.", ..POD };

pub(super) const KEY: [Sign; 4] = [SHIP, CADET, COVER, LOST];

pub(in crate::cabinets::trek) fn draw_help(canvas: &mut Canvas, area: Rect) {
    let area = legend::draw(canvas, area, (26, 26), &[SHIP, CADET, COVER, LOST, ARMOUR]);
    let more = "The fleet has three lives. One goes, with all cadets, when a pod is not fetched in \
                time or every ship is lost. After each wave everybody picks an upgrade.\n\n\
                There is no pause, but nothing harms a ship that has pressed no key for 15 seconds \
                while a friend plays on. A lone player may use any set of keys.";
    canvas.paragraph(area.below(4), more, Style::small(DIM.lighter()));
}

pub(super) fn draw_brief_rules(canvas: &mut Canvas, area: Rect) {
    let signs = [
        Sign { about: "Hold out together, on 3 lives.", ..SHIP },
        Sign { about: "Cadets multiply the score.", ..CADET },
        Sign { about: "Your shield covers friends,", ..COVER },
        Sign { about: "and fetches their pods.", ..LOST },
        Sign { about: "Shoot armour in the back.", ..ARMOUR },
    ];
    legend::draw(canvas, area.below(4), (FIGURE.0, FIGURE.1 + 1), &signs);
}

//! What COMPANY's signs mean: in help, in the lobby and in the key at the start.

use arcade_games::{Direction, SeatId};

use crate::cabinets::legend::{self, FIGURE, Sign};
use crate::cabinets::nightmare::descent::signs::{self as solo, FLOORBOARD, KEY, SPIKES};
use crate::cabinets::nightmare::signs::spot;
use crate::draw::{Canvas, DIM, Rect, Style};

const DREAMER: Sign = Sign {
    figure: |canvas, at| spot(at).dreamer(canvas, SeatId::SECOND, Some(Direction::Right)),
    brief: "a friend",
    about: "Hold out together, on 3 lives.",
};
const STAIRS: Sign = Sign {
    about: "The stairs are safe, and wait 20 seconds for the others: 100 points, or 200 if all come. \
            Whoever is left behind keeps 3 health at most.",
    ..solo::STAIRS
};
const PLATE: Sign = Sign {
    figure: |canvas, at| spot(at).plate(canvas, false),
    brief: "plates take two",
    about: "Two on the plates open a gate. A vault is worth 300 points. One alone can force a G in \
            10 seconds, loudly.",
};
const SLEEPER: Sign = Sign {
    figure: |canvas, at| spot(at).sleeper(canvas, SeatId::SECOND),
    brief: "stand by to wake",
    about: "Stand beside a fallen friend to wake them. Meanwhile their ghost can scout, and knock \
            with the shoot key to draw a stalker off.",
};
const STALKER: Sign = Sign {
    brief: "follows noise",
    about: "Time and noise wake stalkers, which follow the noisiest. A bullet stuns one.",
    ..solo::STALKER
};

pub(super) const KEY_AT_THE_START: [Sign; 8] =
    [KEY, STAIRS, SPIKES, FLOORBOARD, PLATE, SLEEPER, STALKER, ENEMY];
const ENEMY: Sign =
    Sign { brief: "enemies are pink", ..crate::cabinets::nightmare::signs::ALL[8].1 };

pub(in crate::cabinets::nightmare) fn draw_help(canvas: &mut Canvas, area: Rect) {
    let key = Sign { about: "A key is the team's. It opens the D for whoever comes near.", ..KEY };
    let area = legend::draw(canvas, area, FIGURE, &[STAIRS, key, PLATE, SLEEPER, STALKER]);
    let more = "The team has three lives. One goes when a friend is not woken in time, or all have \
                fallen. Enemies: R and L patrol, ? wanders and T shoots. A ~ creaks and \
                spikes rise. H is health, B a bullet, U a shield.\n\nThere is no pause, but nothing \
                harms a player who has pressed no key for 15 seconds while a friend plays on.";
    canvas.paragraph(area.below(4), more, Style::small(DIM.lighter()));
}

pub(super) fn draw_brief_rules(canvas: &mut Canvas, area: Rect) {
    let signs = [
        DREAMER,
        Sign { about: "Find the stairs, and wait.", ..STAIRS },
        Sign { about: "Gates and vaults take two.", ..PLATE },
        Sign { about: "Wake a fallen friend.", ..SLEEPER },
        Sign { about: "A stalker follows noise.", ..STALKER },
    ];
    legend::draw(canvas, area.below(4), (FIGURE.0, FIGURE.1 + 1), &signs);
}

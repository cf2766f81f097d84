//! Snake's cabinet.

mod board;
mod menus;
mod party;
mod sounds;
mod view;

use std::sync::LazyLock;

use arcade_games::snake::{self, Autopilot, Mode, Rival, Skill};
use arcade_games::{Agent, Key, SeatId, Setup};

use crate::draw::{Canvas, DIM, Hues, Look, Rect, Sheet, Style, TEXT, opaque};
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Pad, Steering};

static SPRITES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("sprites.txt")));

pub(super) const CABINET: Cabinet = Cabinet {
    name: "snake",
    rules: &["snake", "party"],
    title: "Snake",
    blurb: "Impostors are loose in the academy, stealing every A+ in sight. Play alone, duel a \
            friend, or watch the computer fill the board.",
    accent: |hues| hues.green,
    controls: CONTROLS,
    pad: Pad { steering: Steering::Swipe, buttons: &[] },
    menu: || Box::new(menus::MainMenu::default()),
    soundtrack: sounds::SOUNDTRACK,
    view: |setup| match setup {
        Setup::Party(_) => Box::new(party::PartyView),
        _ => Box::new(view::SnakeView::default()),
    },
    demo,
    pilot,
    help,
};

const fn steer(
    id: &'static str,
    label: &'static str,
    at: Position,
    seat: SeatId,
    key: Key,
) -> Control {
    let group = if matches!(seat, SeatId::FIRST) { "Player 1" } else { "Player 2" };
    Control::at(id, label, at, Action::Key(seat, key)).in_group(group)
}

const CONTROLS: &[Control] = &[
    steer("snake_1_up", "Player 1 up", Position::ArrowUp, SeatId::FIRST, Key::Up),
    steer("snake_1_left", "Player 1 left", Position::ArrowLeft, SeatId::FIRST, Key::Left),
    steer("snake_1_down", "Player 1 down", Position::ArrowDown, SeatId::FIRST, Key::Down),
    steer("snake_1_right", "Player 1 right", Position::ArrowRight, SeatId::FIRST, Key::Right),
    steer("snake_2_up", "Player 2 up", Position::KeyW, SeatId::SECOND, Key::Up),
    steer("snake_2_left", "Player 2 left", Position::KeyA, SeatId::SECOND, Key::Left),
    steer("snake_2_down", "Player 2 down", Position::KeyS, SeatId::SECOND, Key::Down),
    steer("snake_2_right", "Player 2 right", Position::KeyD, SeatId::SECOND, Key::Right),
    Control::letter("snake_faster", "Faster", 'f', Action::Pace(true)),
    Control::letter("snake_slower", "Slower", 's', Action::Pace(false)),
];

fn demo(seed: u64) -> DemoPlan {
    let rival = |seed| Box::new(Rival::new(Skill::Hard, seed)) as Box<dyn Agent>;
    let setup =
        Setup::Snake(snake::Setup { width: 20, height: 17, ..snake::Setup::standard(Mode::Dual) });
    DemoPlan { setup, pilots: vec![rival(seed), rival(seed + 1)], skip_seconds: 10.0 }
}

fn pilot(setup: &Setup) -> Option<Box<dyn Agent>> {
    matches!(setup, Setup::Snake(setup) if setup.mode == Mode::Auto)
        .then(|| Box::new(Autopilot::default()) as _)
}

fn help(canvas: &mut Canvas, area: Rect, setup: &Setup) {
    let Setup::Snake(setup) = setup else {
        let rules = "The snakes grow by themselves, and the edge and every body are deadly. The \
                     longer you last, the better your place.";
        canvas.paragraph(area, rules, Style::small(TEXT));
        return;
    };
    let (hues, text) = (canvas.hues, Rect { x: area.x + 40, w: area.w - 40, ..area });
    let legend = [
        ("grade", "Steal an A+ to score 1 and to grow by 1."),
        (
            "first-front",
            "Quick turns are remembered, up to three. Turning straight back is ignored.",
        ),
        (
            "crash",
            "The edge and any snake's body are deadly. The cell that a tail is leaving is safe.",
        ),
    ];
    for (row, (sprite, words)) in (0..).zip(legend) {
        let look = Look { scale: 2, ..Look::tinted(hues.red) };
        canvas.sprite(area.x + 16, area.y + 14 + 40 * row, SPRITES.get(sprite), look);
        canvas.paragraph(text.below(4 + 40 * row), words, Style::small(TEXT));
    }
    let more = match setup.mode {
        Mode::Single => {
            "Fill the whole board to win.\n\nSAVE keeps your five newest \
             games. A save loads any number of times, but only its first continuation counts for \
             the table; later ones are practice."
        }
        Mode::Dual => {
            "The last snake alive wins, whatever the lengths. Crashes on the same step are a draw. \
             After 90 seconds, when the line under the names runs out, both snakes grow by \
             themselves.\n\nOnline, either set of keys steers. You have three pauses of 30 seconds, \
             and a dropped line spends one. RESTART needs both players, and EXIT forfeits. On a \
             slow line the other snake's newest cells are a guess, and are drawn dimmer."
        }
        Mode::Auto => {
            "The snake steers itself. It always keeps a safe way round the whole board, so it never \
             dies and in the end fills every cell.\n\nIts speed runs from 1x to 64x."
        }
    };
    canvas.paragraph(area.below(128), more, Style::small(DIM.lighter()));
}

/// The window's icon, an impostor: its RGBA bytes, and the length of its side.
pub fn icon() -> (Vec<u8>, u32) {
    const SCALE: i32 = 4;
    let (sprite, look) = (SPRITES.get("first-front"), Look::tinted(Hues::STANDARD.red));
    let side = sprite.size().0 * SCALE;
    let pixel = |index: i32| {
        let color =
            look.color(sprite.pixel(index % side / SCALE, index / side / SCALE), &Hues::STANDARD);
        color.map_or([0; 4], opaque)
    };
    ((0..side * side).flat_map(pixel).collect(), side as u32)
}

//! Snake's cabinet.

mod board;
mod effects;
mod help;
mod impostor;
mod menus;
mod party;
mod party_snakes;
mod school;
mod signs;
mod sounds;
mod term;
#[cfg(test)]
mod tests;
mod trail;
mod view;
mod words;

use std::sync::LazyLock;

use arcade_games::party::Arena;
use arcade_games::{Game, Key, SeatId, Setup, Skill};

use crate::draw::{Canvas, Color, Rect, SCREEN, Sheet, opaque};
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Mode, Multiplayer, Pad, Screen, Steering};

static SPRITES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("sprites.txt")));
static BADGES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("badges.txt")));

pub(super) const CABINET: Cabinet = Cabinet {
    name: "snake",
    title: "Snake",
    modes: &[
        Mode {
            rules: "snake",
            title: "SNAKE",
            about: "Steal every A+, and grow without a crash. Alone, or two at one keyboard.",
            is_party: false,
            demo: |_| DemoPlan {
                setup: Setup::Snake(arcade_games::snake::Setup::standard(
                    arcade_games::snake::Mode::Auto,
                )),
                players: 1,
                skill: Skill::Hard,
                skip_seconds: 400.0,
            },
            picture: ((320, 180), 3),
        },
        Mode {
            rules: "party",
            title: "PARTY",
            about: "Up to eight on one board, round after round. Each player that you outlive is a point.",
            is_party: true,
            demo: party_demo,
            picture: ((320, 180), 3),
        },
        Mode {
            rules: "term",
            title: "TERM",
            about: "Steal A+ against the clock, in levels full of desks, vents and teachers.",
            is_party: false,
            demo: |_| DemoPlan {
                setup: Setup::Term(arcade_games::term::Setup::Attack),
                players: 1,
                skill: Skill::Hard,
                skip_seconds: 25.0,
            },
            picture: ((320, 180), 3),
        },
    ],
    accent: |hues| hues.green,
    controls: CONTROLS,
    pad: |setup| match setup {
        Setup::Party(_) | Setup::Term(_) => {
            &Pad { steering: Steering::Swipe, buttons: &[("BOOST", Key::Fire)] }
        }
        _ => &Pad { steering: Steering::Swipe, buttons: &[] },
    },
    multiplayer: Some(&MULTIPLAYER),

    soundtrack: sounds::SOUNDTRACK,
    view: |setup| match setup {
        Setup::Party(_) => Box::new(party::PartyView::default()),
        Setup::Term(_) => Box::new(term::TermView::default()),
        _ => Box::new(view::SnakeView::default()),
    },
    help: help::draw,
    badges: &BADGES,
    next: term::next,
    more_setups: Vec::new,
};

pub(super) fn menu(rules: &str) -> Option<Box<dyn Screen>> {
    match rules {
        "snake" => Some(Box::new(menus::MainMenu::default())),
        "term" => Some(Box::new(term::Campaign::default())),
        _ => None,
    }
}

const MULTIPLAYER: Multiplayer = Multiplayer {
    party: || Setup::Party(arcade_games::party::Setup::default()),
    stage: "round",
    deeds: &[],
    looks: impostor::NAMES,
    portrait: impostor::portrait,
    points: |game, seat| match game {
        Game::Party(game) => Some(game.players[seat.index()].points),
        _ => None,
    },
    options: party::options,
    summary: party::summary,
    brief_rules: help::draw_brief_rules,
};

const THIRD: SeatId = SeatId::new(2).unwrap();

const fn steer(
    id: &'static str,
    label: &'static str,
    at: Position,
    set: SeatId,
    key: Key,
) -> Control {
    let control = Control::at(id, label, at, Action::Key(set, key)).hinted("steer");
    match set {
        SeatId::FIRST => control.in_group("Player 1"),
        SeatId::SECOND => control.in_group("Player 2"),
        _ => control.in_group("Player 3").only_in(&["party"]),
    }
}

const fn boost(id: &'static str, label: &'static str, at: Position, set: SeatId) -> Control {
    let rules: &[&str] = if matches!(set, THIRD) { &["party"] } else { &["party", "term"] };
    Control::at(id, label, at, Action::Key(set, Key::Fire))
        .in_group("Boost")
        .hinted("boost")
        .only_in(rules)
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
    steer("snake_3_up", "Player 3 up", Position::KeyI, THIRD, Key::Up),
    steer("snake_3_left", "Player 3 left", Position::KeyJ, THIRD, Key::Left),
    steer("snake_3_down", "Player 3 down", Position::KeyK, THIRD, Key::Down),
    steer("snake_3_right", "Player 3 right", Position::KeyL, THIRD, Key::Right),
    boost("snake_1_boost", "Player 1 boost", Position::Space, SeatId::FIRST),
    boost("snake_2_boost", "Player 2 boost", Position::KeyE, SeatId::SECOND),
    boost("snake_3_boost", "Player 3 boost", Position::KeyO, THIRD),
    Control::letter("snake_faster", "Faster", 'f', Action::Pace(true)),
    Control::letter("snake_slower", "Slower", 's', Action::Pace(false)),
];

fn party_demo(seed: u64) -> DemoPlan {
    let arena = Some(Arena::ALL[seed as usize % Arena::ALL.len()]);
    let setup = Setup::Party(arcade_games::party::Setup { arena, ..Default::default() });
    DemoPlan { setup, players: 6, skill: Skill::Hard, skip_seconds: 8.0 }
}

/// The window's icon, an impostor: its RGBA bytes, and the length of its side.
pub fn icon() -> (Vec<u8>, u32) {
    const SCALE: i32 = 2;
    const AREA: Rect = Rect::new(0, 0, 32 * SCALE, 32 * SCALE);
    /// Marks the transparent pixels: no sprite has this colour.
    const CLEAR: Color = Color::hex(0xff00ff);
    let mut canvas = Canvas::new();
    canvas.fill(AREA, CLEAR);
    let feet = (AREA.middle(), AREA.bottom() - 4 * SCALE);
    impostor::portrait(&mut canvas, feet, SeatId::FIRST, SCALE);
    let rows = canvas.rgba().as_chunks().0.chunks(SCREEN.w as usize).take(AREA.h as usize);
    let pixels = rows.flat_map(|row| &row[..AREA.w as usize]);
    let bytes = pixels.flat_map(|&pixel| if pixel == opaque(CLEAR) { [0; 4] } else { pixel });
    (bytes.collect(), AREA.w as u32)
}

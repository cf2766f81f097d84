//! NIGHTMARE's cabinet.

mod board;
mod camera;
mod descent;
mod editor;
mod effects;
mod figures;
mod help;
mod library;
mod menu;
mod pictures;
mod share;
mod signs;
mod sounds;
mod status;
mod story;
#[cfg(test)]
mod tests;
mod view;

use std::sync::LazyLock;

use arcade_games::nightmare::{self, BuiltIn, Difficulty, MazeChoice};
use arcade_games::{Key, SeatId, Setup, Skill};

#[cfg(feature = "window")]
pub(crate) use self::library::decode;
use crate::draw::Sheet;
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Pad, Steering};

static BADGES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("badges.txt")));

pub(super) const CABINET: Cabinet = Cabinet {
    name: "nightmare",
    rules: &["nightmare", "descent"],
    title: "NIGHTMARE",
    blurb: "You are asleep in a house with too many rooms, and you are not alone. Push, shoot and \
            sneak through a maze of letters, and wake up.",
    accent: |hues| hues.violet,
    controls: CONTROLS,
    multiplayer: None,
    pad: |_| &Pad { steering: Steering::FourWay, buttons: &[("SHOOT", Key::Fire)] },
    menu: || Box::new(menu::MainMenu::default()),
    soundtrack: sounds::SOUNDTRACK,
    view: |setup| match setup {
        Setup::Descent(_) => Box::new(descent::DescentView::default()),
        _ => Box::new(view::NightmareView::default()),
    },
    demo,
    help: |canvas, area, setup| match setup {
        Setup::Nightmare(setup) => help::draw(canvas, area, setup),
        _ => descent::draw_help(canvas, area),
    },
    badges: &BADGES,
    next,
    open_link: share::open_link,
};

const fn walk(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    Control::at(id, label, at, Action::Key(SeatId::FIRST, key)).in_group("Walk")
}

const fn arrow(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    walk(id, label, at, key).in_group("Walk, too")
}

const SHOOT: Action = Action::Key(SeatId::FIRST, Key::Fire);

const CONTROLS: &[Control] = &[
    walk("nightmare_up", "Up", Position::KeyW, Key::Up),
    walk("nightmare_left", "Left", Position::KeyA, Key::Left),
    walk("nightmare_down", "Down", Position::KeyS, Key::Down),
    walk("nightmare_right", "Right", Position::KeyD, Key::Right),
    arrow("nightmare_up_2", "Up, second key", Position::ArrowUp, Key::Up),
    arrow("nightmare_left_2", "Left, second key", Position::ArrowLeft, Key::Left),
    arrow("nightmare_down_2", "Down, second key", Position::ArrowDown, Key::Down),
    arrow("nightmare_right_2", "Right, second key", Position::ArrowRight, Key::Right),
    Control::at("nightmare_shoot", "Shoot", Position::KeyE, SHOOT),
    Control::at("descent_shoot_2", "Shoot, second key", Position::Space, SHOOT)
        .in_group("Shoot")
        .only_in(&["descent"]),
    Control::at("nightmare_quit", "Quit", Position::KeyQ, Action::Quit),
];

fn next(setup: &Setup) -> Option<(&'static str, Setup)> {
    let Setup::Nightmare(nightmare::Setup { maze: MazeChoice::BuiltIn(maze), difficulty }) = *setup
    else {
        return None;
    };
    let next = *BuiltIn::ALL.get(maze as usize + 1)?;
    Some(("NEXT MAZE", Setup::Nightmare(nightmare::Setup::built_in(next, difficulty))))
}

fn demo(seed: u64) -> DemoPlan {
    let maze = if seed.is_multiple_of(2) { BuiltIn::Manor } else { BuiltIn::Cellar };
    let setup = Setup::Nightmare(nightmare::Setup::built_in(maze, Difficulty::Easy));
    DemoPlan { setup, players: 1, skill: Skill::Hard, skip_seconds: 20.0 }
}

const fn difficulty_name(difficulty: Difficulty) -> &'static str {
    match difficulty {
        Difficulty::Easy => "EASY",
        Difficulty::Hard => "HARD",
    }
}

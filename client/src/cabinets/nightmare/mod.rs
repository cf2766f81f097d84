//! NIGHTMARE's cabinet.

mod board;
mod camera;
mod company;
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

use arcade_games::nightmare::{BuiltIn, Difficulty, MazeChoice};
use arcade_games::{Key, SeatId, Setup, Skill, nightmare};

#[cfg(feature = "window")]
pub(crate) use self::library::decode;
pub(super) use self::share::open_link;
use super::team::controls_with_team;
use crate::draw::Sheet;
use crate::keys::Position;
use crate::ui::{Action, Cabinet, Control, DemoPlan, Mode, Pad, Screen, Steering};

static BADGES: LazyLock<Sheet> = LazyLock::new(|| Sheet::parse(include_str!("badges.txt")));

pub(super) const CABINET: Cabinet = Cabinet {
    name: "nightmare",
    title: "NIGHTMARE",
    modes: &[
        Mode {
            rules: "nightmare",
            title: "NIGHTMARE",
            about: "Push, shoot and sneak through a maze of letters. Or draw your own.",
            is_party: false,
            demo,
            picture: ((420, 180), 2),
        },
        Mode {
            rules: "descent",
            title: "DESCENT",
            about: "Ever new floors in the dark, and something asleep on each. How deep can you go?",
            is_party: false,
            demo: |_| DemoPlan {
                setup: Setup::Descent(arcade_games::descent::Setup {}),
                players: 1,
                skill: Skill::Hard,
                skip_seconds: 8.0,
            },
            picture: ((450, 180), 2),
        },
        Mode {
            rules: "company",
            title: "COMPANY",
            about: "Go down through the dark together. Gates take two, and the fallen can be woken.",
            is_party: true,
            demo: |_| DemoPlan {
                setup: company::SETUP,
                players: 4,
                skill: Skill::Hard,
                skip_seconds: 12.0,
            },
            picture: ((320, 180), 3),
        },
    ],
    accent: |hues| hues.violet,
    controls: CONTROLS,
    multiplayer: Some(&company::MULTIPLAYER),
    pad: |_| &Pad { steering: Steering::FourWay, buttons: &[("SHOOT", Key::Fire)] },

    soundtrack: sounds::SOUNDTRACK,
    view: |setup| match setup {
        Setup::Descent(_) => Box::new(descent::DescentView::default()),
        Setup::Company(_) => Box::new(company::CompanyView::default()),
        _ => Box::new(view::NightmareView::default()),
    },
    help: |canvas, area, setup| match setup {
        Setup::Nightmare(setup) => help::draw(canvas, area, setup),
        Setup::Company(_) => company::draw_help(canvas, area),
        _ => descent::draw_help(canvas, area),
    },
    badges: &BADGES,
    next,
    more_setups: || {
        let setups =
            |maze| Difficulty::ALL.map(|it| Setup::Nightmare(nightmare::Setup::built_in(maze, it)));
        BuiltIn::ALL.into_iter().flat_map(setups).collect()
    },
};

pub(super) fn menu(rules: &str) -> Option<Box<dyn Screen>> {
    (rules == CABINET.name).then(|| Box::new(menu::MainMenu::default()) as _)
}

const SOLO: &[&str] = &["nightmare", "descent"];

const fn walk(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    Control::at(id, label, at, Action::Key(SeatId::FIRST, key))
        .in_group("Walk")
        .hinted("walk")
        .only_in(SOLO)
}

const fn arrow(id: &'static str, label: &'static str, at: Position, key: Key) -> Control {
    Control::at(id, label, at, Action::Key(SeatId::FIRST, key)).in_group("Walk, too").only_in(SOLO)
}

const SHOOT: Action = Action::Key(SeatId::FIRST, Key::Fire);

const CONTROLS: &[Control] = controls_with_team!([
    walk("nightmare_up", "Up", Position::KeyW, Key::Up),
    walk("nightmare_left", "Left", Position::KeyA, Key::Left),
    walk("nightmare_down", "Down", Position::KeyS, Key::Down),
    walk("nightmare_right", "Right", Position::KeyD, Key::Right),
    arrow("nightmare_up_2", "Up, second key", Position::ArrowUp, Key::Up),
    arrow("nightmare_left_2", "Left, second key", Position::ArrowLeft, Key::Left),
    arrow("nightmare_down_2", "Down, second key", Position::ArrowDown, Key::Down),
    arrow("nightmare_right_2", "Right, second key", Position::ArrowRight, Key::Right),
    Control::at("nightmare_shoot", "Shoot", Position::KeyE, SHOOT).hinted("shoot").only_in(SOLO),
    Control::at("descent_shoot_2", "Shoot, second key", Position::Space, SHOOT)
        .in_group("Shoot")
        .only_in(&["descent"]),
    Control::at("nightmare_quit", "Quit", Position::KeyQ, Action::Quit).hinted("quit").only_in(SOLO),
], "company", "walk", "shoot" "Shoot" Key::Fire => [Space KeyE KeyO]);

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

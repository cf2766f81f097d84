//! What the host of a party can choose.

use arcade_games::Setup;
use arcade_games::party::{self, Arena, Length};

use crate::cabinets::snake::menus::{SPEEDS, speed_name};
use crate::cabinets::snake::school::decor;
use crate::ui::SetupOption;
use crate::ui::widgets::cycled;

const LENGTHS: [(Length, &str, &str); 3] = [
    (Length::Short, "SHORT", "Two or three minutes."),
    (Length::Normal, "NORMAL", "About five minutes."),
    (Length::Long, "LONG", "About ten minutes."),
];

fn neighbours<T: Copy + PartialEq>(choices: &[T], current: T) -> [T; 2] {
    [-1, 1].map(|step| cycled(choices, current, step))
}

pub(in crate::cabinets::snake) fn options(setup: &Setup) -> Vec<SetupOption> {
    let &Setup::Party(setup) = setup else { return Vec::new() };
    let arenas: Vec<Option<Arena>> = [None].into_iter().chain(Arena::ALL.map(Some)).collect();
    let length = LENGTHS.iter().find(|it| it.0 == setup.length);
    vec![
        SetupOption {
            label: "ARENA",
            value: setup.arena.map_or("ALL", |arena| decor(arena).title).to_uppercase(),
            about: setup
                .arena
                .map_or("Another room of the school each round.", Arena::about)
                .into(),
            neighbours: neighbours(&arenas, setup.arena)
                .map(|arena| Setup::Party(party::Setup { arena, ..setup })),
        },
        SetupOption {
            label: "SPEED",
            value: speed_name(setup.speed).into(),
            about: format!("{} steps a second.", setup.speed.steps_per_second()),
            neighbours: neighbours(&SPEEDS, setup.speed)
                .map(|speed| Setup::Party(party::Setup { speed, ..setup })),
        },
        SetupOption {
            label: "MATCH",
            value: length.map_or_else(|| setup.length.target(0).to_string(), |it| it.1.into()),
            about: length.map_or("The points that win.", |it| it.2).into(),
            neighbours: neighbours(&LENGTHS.map(|it| it.0), setup.length)
                .map(|length| Setup::Party(party::Setup { length, ..setup })),
        },
    ]
}

pub(in crate::cabinets::snake) fn summary(setup: &Setup, players: usize) -> String {
    let &Setup::Party(setup) = setup else { return String::new() };
    let arena = setup.arena.map_or("Every arena", |arena| decor(arena).title);
    let (speed, target) = (speed_name(setup.speed).to_lowercase(), setup.length.target(players));
    format!("{arena} · {speed} speed · first to {target} points")
}

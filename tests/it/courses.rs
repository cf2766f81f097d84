//! A course follows from its secret alone, and a client is told no part before it is needed.

use arcade_games::{Agent, Game, Luck, SeatId, Setup, Skill, courses, rescue};
use arcade_protocol::{Playback, Recording, Secret};

const SECRET: Secret = Secret([3; 32]);
const PARTS: usize = 4;

/// The first parts that are dealt to `pilot`, who dawdles at first, and may save and load.
fn parts(setup: &Setup, pilot: &mut dyn Agent, dawdles: u32, reloads: bool) -> Vec<Luck> {
    let mut recording = Recording::start(setup.clone(), SECRET).unwrap();
    let mut parts = Vec::new();
    while parts.len() < PARTS {
        assert!(recording.replay().cause().is_none(), "{setup:?} is lost after {parts:?}");
        parts.extend(Some(recording.luck(1)).filter(|&luck| luck != Luck::default()));
        let inputs = match recording.replay().ticks().0 < dawdles {
            true => Vec::new(),
            false => pilot.inputs(recording.game(), SeatId::FIRST),
        };
        recording.advance(&inputs);
        if reloads && recording.replay().ticks().0 == 9 {
            let save = recording.replay().clone();
            recording = Recording::resume(Playback::new(&save), save, Secret([4; 32])).unwrap();
        }
    }
    parts
}

#[test]
fn the_same_parts_come_whenever_they_are_reached_and_after_a_load() {
    for (setup, _) in courses() {
        let pilot = || setup.computer(Skill::Hard, 0);
        assert_eq!(parts(&setup, &mut *pilot(), 0, false), parts(&setup, &mut *pilot(), 77, true));
    }
}

#[test]
fn no_luck_is_revealed_until_a_wave_is_cleared() {
    let mut recording = Recording::start(Setup::Rescue(rescue::Setup {}), SECRET).unwrap();
    let mut pilot = rescue::Captain::new(rescue::Style::Rescuer);
    let revealed = |recording: &Recording| {
        (1..=600).filter(|&ahead| recording.luck(ahead) != Luck::default()).count()
    };
    while !matches!(recording.game(), Game::Rescue(game) if game.wave.is_cleared) {
        assert_eq!((revealed(&recording), recording.replay().cause()), (0, None));
        recording.advance(&pilot.inputs(recording.game(), SeatId::FIRST));
    }
    assert_eq!(revealed(&recording), 1);
}

//! Any keys keep a run sound, and any sound run is safe to step, to play and to show.

use std::collections::BTreeSet;

use serde_json::Value;

use super::*;

/// A few keys of any seats, and now and then a forgiven hit, an arrival or a departure.
fn mashed_keys(dice: &mut Dice) -> Vec<Input> {
    let input = |_| {
        let key = match dice.roll(200) {
            0 => Key::Seat,
            1..20 => Key::Wait,
            _ => dice.pick(Key::ALL),
        };
        Input { seat: seat(dice.roll(8) as usize), key, down: dice.roll(3) > 0 }
    };
    (0..2).map(input).collect()
}

/// Computer players get the run along, while other keys get in their way. Checks every state.
fn mash(game: &mut Game, agents: &mut [Box<dyn Agent>], ticks: u32, dice: &mut Dice) {
    for _ in 0..ticks {
        let mut inputs = keys_of(agents, game);
        if dice.roll(4) == 0 {
            inputs.extend(mashed_keys(dice));
        }
        let (score, ended) = (game.record().score, game.placings().map(|_| game.clone()));
        game.advance(&inputs, dice.luck(), &mut |_| {});
        assert!(game.is_sound() && game.record().score >= score, "{game:?}");
        assert!(ended.is_none_or(|ended| ended == *game));
        game.bodies();
    }
}

fn set_stage(game: &mut Game, number: u16) {
    match game {
        Game::Fleet(game) => game.wave.number = number,
        Game::Company(game) => game.floor.depth = number,
        _ => {}
    }
}

#[test]
fn any_keys_arrivals_and_departures_keep_a_run_sound_at_any_stage() {
    for setup in [FLEET, COMPANY] {
        for (seed, number) in (0..).zip([1, 1, 3, 4, 7, 8, 12, 40, u16::MAX - 3, u16::MAX]) {
            let (mut game, mut dice) = (started(&setup, 1 + seed as usize % 8), Dice::new(seed));
            set_stage(&mut game, number);
            let mut agents = agents(&setup, Manner::Helper, 8, seed);
            mash(&mut game, &mut agents, 100 * rate(&setup), &mut dice);
        }
    }
}

#[test]
fn a_run_goes_on_the_same_from_its_snapshot() {
    for setup in [FLEET, COMPANY] {
        let (mut game, mut dice) = (started(&setup, 4), Dice::new(1));
        let mut agents = agents(&setup, Manner::Helper, 8, 1);
        for _ in 0..20 {
            let mut copy: Game = serde_json::from_value(serde_json::json!(game)).unwrap();
            for _ in 0..5 * rate(&setup) {
                let inputs = [keys_of(&mut agents, &game), mashed_keys(&mut dice)].concat();
                let luck = dice.luck();
                game.advance(&inputs, luck, &mut |_| {});
                copy.advance(&inputs, luck, &mut |_| {});
            }
            assert_eq!(copy, game);
        }
    }
}

/// Visits every number and list. All that one list holds have the same path.
fn visit(value: &mut Value, path: &str, each: &mut dyn FnMut(&str, &mut Value)) {
    match value {
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(name, it)| visit(it, &format!("{path}/{name}"), each));
        }
        Value::Array(items) => {
            let inner = format!("{path}/*");
            items.iter_mut().for_each(|it| visit(it, &inner, each));
            each(path, value);
        }
        Value::Number(_) => each(path, value),
        _ => {}
    }
}

/// States of one run which between them have every field, each with those that it is first to have.
fn samples(setup: &Setup) -> Vec<(Value, Vec<String>)> {
    let (mut samples, mut known, mut ticks) = (Vec::new(), BTreeSet::new(), 0);
    let agents = agents(setup, Manner::Newcomer, 3, 1);
    crate::team::play_run(setup, 1, agents, 3600 * rate(setup), |game| {
        ticks += 1;
        if ticks % (3 * rate(setup) + 1) == 0 {
            let (mut state, mut paths) = (serde_json::json!(game), Vec::new());
            visit(&mut state, "", &mut |path, _| {
                paths.extend(known.insert(path.to_owned()).then(|| path.to_owned()));
            });
            samples.push((state, paths));
        }
    });
    samples
}

#[test]
fn a_forged_state_is_refused_or_safe() {
    const NUMBERS: [i64; 6] = [0, 255, 65535, i32::MIN as i64, i32::MAX as i64, u32::MAX as i64];
    for setup in [FLEET, COMPANY] {
        let (mut refused, mut played, mut dice) = (0, 0, Dice::new(1));
        for (state, paths) in samples(&setup) {
            for (path, number) in paths.iter().flat_map(|path| NUMBERS.map(|it| (path, it))) {
                let mut forged = state.clone();
                visit(&mut forged, "", &mut |at, value| match value {
                    _ if at != path => {}
                    Value::Array(items) => {
                        *items =
                            items.iter().cycle().take(number as u8 as usize).cloned().collect();
                    }
                    _ => *value = number.into(),
                });
                let Ok(mut game) = serde_json::from_value::<Game>(forged) else { continue };
                if game.is_sound() {
                    mash(&mut game, &mut agents(&setup, Manner::Helper, 3, 1), 45, &mut dice);
                    played += 1;
                } else {
                    refused += 1;
                }
            }
        }
        assert!(refused > 20 && played > 100, "{refused} refused and {played} played");
    }
}

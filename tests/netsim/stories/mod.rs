//! Random evenings at the arcade: players who do anything, on lines that do anything.

mod duel;
mod party;
mod solo;

use std::panic::catch_unwind;
use std::time::Duration;

use arcade_games::{Input, Key, Setup};
use arcade_protocol::{Entry, RoomCode};

use crate::world::{Quality, Told, Who, World, ms, secs, up_to};

const QUICK_SEEDS: u64 = 40;
const LONG_SEEDS: u64 = 1500;
/// How many things happen in one story.
const EVENTS: u32 = 14;
/// The server's limits on a match. The longest outlasts a duel's 90 seconds before overtime, and
/// the short ones end in the middle of the mishaps.
const MATCH_SECONDS: [u64; 7] = [2, 4, 8, 15, 30, 60, 120];
const LONGEST_GAP: Duration = ms(1500);
/// The most by which a client's clock runs fast or slow. Real ones stay within a tenth of it.
const DRIFT_PPM: u32 = 1000;

#[test]
fn everyone_agrees_whatever_happens() {
    tell(QUICK_SEEDS);
}

#[test]
#[ignore = "needs about five minutes"]
fn soak_everyone_agrees_over_thousands_of_matches() {
    tell(LONG_SEEDS);
}

pub(crate) fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a number, not {text:?}")))
}

fn tell(seeds: u64) {
    let (first, seeds) =
        (setting("NETSIM_SEED").unwrap_or(0), setting("NETSIM_SEEDS").unwrap_or(seeds));
    let mut matches = 0;
    for seed in first..first + seeds {
        matches += catch_unwind(|| story(seed)).unwrap_or_else(|_| {
            panic!(
                "seed {seed} failed. To run it alone:\n\
                 NETSIM_SEED={seed} NETSIM_SEEDS=1 cargo test --test netsim whatever_happens"
            )
        });
    }
    eprintln!("{seeds} seeds, {matches} matches checked against their replays");
    assert!(u64::from(matches) >= seeds / 2, "too few matches came to an end");
}

/// Tells how many matches were played to their end and checked.
fn story(seed: u64) -> u32 {
    let match_length = secs(MATCH_SECONDS[seed as usize % MATCH_SECONDS.len()]);
    let mut world = World::new(seed, |config| {
        config.demos = true;
        (config.limits.match_length, config.limits.idle) = (match_length, secs(10));
    });
    let longest_turn = pick(&mut world, &[ms(1), ms(10), ms(120)]);
    world.slow_server(longest_turn);
    match seed % 8 {
        5 => party::tell(&mut world, party::of_snakes),
        6 => party::tell(&mut world, |_| Setup::Fleet(Default::default())),
        7 => party::tell(&mut world, |_| Setup::Company(Default::default())),
        0 | 1 => duel::tell(&mut world),
        _ => solo::tell(&mut world, match_length),
    }
    world.check_stored_matches();
    world.audit.replays
}

fn pick<T: Clone>(world: &mut World, choices: &[T]) -> T {
    choices[world.dice.roll(choices.len() as u32) as usize].clone()
}

fn add_anyone(world: &mut World) -> Who {
    let round_trip = ms(pick(world, &[0, 20, 80, 200, 400]));
    let quality = Quality {
        round_trip,
        jitter: up_to(&mut world.dice, round_trip / 3),
        stall: ms(pick(world, &[0, 0, 200, 500])),
        stall_every: secs(4),
        loss: 0.0,
    };
    let (who, frame) = (world.add(quality), secs(1) / pick(world, &[20, 30, 60, 60, 144]));
    let ppm = f64::from(world.dice.roll(2 * DRIFT_PPM)) - f64::from(DRIFT_PPM);
    let client = world.client(who);
    (client.frame, client.clock_rate) = (frame, 1.0 + ppm / 1e6);
    who
}

/// Lets some time pass: often none, so that messages cross on the line.
fn wait_a_little(world: &mut World) {
    let most = pick(world, &[ms(0), ms(100), LONGEST_GAP, LONGEST_GAP, LONGEST_GAP]);
    let gap = up_to(&mut world.dice, most);
    world.run(gap);
}

fn mishap(world: &mut World, who: Who) {
    let [first, second] = [(); 2].map(|()| up_to(&mut world.dice, secs(6)));
    let told = pick(world, &Told::ALL);
    match world.dice.roll(5) {
        0 | 1 => world.cut(who, told, Duration::ZERO),
        2 => world.cut(who, told, first / 2),
        3 => world.stall(who, first, second),
        _ => world.freeze(who, first / 2),
    }
}

/// Presses and releases keys at random: at times more than one tick takes.
fn mash(world: &mut World, who: Who) {
    let seats = world.play(who).seat_ids().to_vec();
    for _ in 0..pick(world, &[1, 2, 60]) {
        let (seat, key) = (pick(world, &seats), pick(world, Key::ALL));
        let down = pick(world, &[true, false]);
        world.play(who).input(Input { seat, key, down });
    }
}

/// Sends a spectator to a room, with no wait for the answer.
fn watch(world: &mut World, spectator: Who, code: RoomCode) {
    world.session(spectator).enter(Entry::Watch(code));
}

/// Once a round is over, whoever still watches that room must come to see its end.
fn see_the_end(world: &mut World, spectator: Who, player: Who) {
    let (code, round) = (world.play(player).code(), world.play(player).match_number());
    world.find(|world| match world.session(spectator).play() {
        Some(play) if play.code() == code && play.closed().is_none() => {
            (play.match_number() == round && play.result().is_some()).then_some(())
        }
        _ => Some(()),
    });
}

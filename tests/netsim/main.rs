//! The real server and real client sessions in virtual time, over simulated lines.
//! `docs/contributors/testing.md` says what is simulated, and how to run a seed again.

#![allow(clippy::unwrap_used)]

mod bans;
mod club;
mod crossings;
mod dailies;
mod dropped_lines;
mod evenings;
mod feel;
mod invites;
mod ladders;
mod lobby;
mod lockstep;
mod loss;
mod measure;
mod names;
mod rejoining;
mod restarts;
mod results;
mod seats;
mod stories;
mod teams;
mod tournaments;
mod world;

use arcade_games::snake::Mode;
use arcade_protocol::Entry;

use self::world::{Quality, Who, World, ms, snake};

const ROUND_TRIP_MS: u64 = 100;

/// A world with the default limits, and `N` players on steady lines.
fn players<const N: usize>() -> (World, [Who; N]) {
    let mut world = World::new(1, |_| {});
    world.slow_server(ms(2));
    let players = [(); N].map(|()| world.add(Quality::steady(ROUND_TRIP_MS)));
    (world, players)
}

/// Starts a hosted duel between two computer players, and runs it for a few ticks.
fn start_duel(world: &mut World, host: Who, guest: Who) {
    let code = world.enter(host, Entry::Host(snake(Mode::Dual)));
    world.enter(guest, Entry::Join(code));
    world.autopilot(host);
    world.autopilot(guest);
    world.until(host, |play| play.confirmed().0.0 >= 5);
}

/// Starts a solo game with a computer player, and runs it for two seconds.
fn start_solo(world: &mut World, who: Who, setup: arcade_games::Setup) {
    world.enter(who, Entry::Start(setup));
    world.autopilot(who);
    world.until(who, |play| play.shown().0.0 >= 2 * u32::from(play.spec().ticks_per_second));
}

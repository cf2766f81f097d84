//! Two players and a spectator.

use arcade_games::Setup;
use arcade_games::snake::{self, Mode, Speed};
use arcade_protocol::{Command, Entry};

use super::{EVENTS, add_anyone, mash, mishap, pick, see_the_end, wait_a_little, watch};
use crate::world::{Who, World, secs};

pub(super) fn tell(world: &mut World) {
    let [host, guest, spectator] = [(); 3].map(|()| add_anyone(world));
    let players = [host, guest];
    let speed = pick(world, &[Speed::Slow, Speed::Normal, Speed::Fast]);
    let (width, height) = pick(world, &[(40, 20), (12, 8)]);
    let setup = Setup::Snake(snake::Setup { mode: Mode::Dual, speed, width, height });
    let is_quick = pick(world, &[true, false]);
    let way_in = if is_quick { Entry::Quick } else { Entry::Host };
    let code = world.enter(host, way_in(setup.clone()));
    let way_in = if is_quick { Entry::Quick(setup) } else { Entry::Join(code) };
    assert_eq!(world.enter(guest, way_in), code);
    players.iter().for_each(|&who| world.autopilot(who));
    watch(world, spectator, code);

    let mut has_restarted = false;
    for _ in 0..EVENTS {
        wait_a_little(world);
        let who = pick(world, &players);
        match world.dice.roll(40) {
            0..8 => mash(world, who),
            8..12 => world.play(who).set_paused(true),
            12..18 => world.play(who).set_paused(false),
            18..25 => mishap(world, who),
            25..27 => mishap(world, spectator),
            27 => watch(world, spectator, code),
            28..31 => restart(world, players),
            31..38 => {
                finish(world, players, spectator);
                restart(world, players);
            }
            38 => {
                world.restart_server();
                has_restarted = true;
            }
            _ => {
                let other = if who == host { guest } else { host };
                world.session(who).leave(false);
                world.play(other).set_paused(false);
                // Just after the server's restart, nobody loses by leaving.
                let has_result = world.find(|world| {
                    let play = world.play(other);
                    let is_void = has_restarted && play.closed().is_some();
                    play.result().map(|_| true).or(is_void.then_some(false))
                });
                if has_result {
                    world.replay(other).unwrap();
                }
                return;
            }
        }
    }
    finish(world, players, spectator);
}

/// Both ask for a new round, again if a dropped line loses the wish. One may pause just then.
fn restart(world: &mut World, players: [Who; 2]) {
    let round = world.play(players[0]).match_number();
    let mut pauses = pick(world, &[true, false, false]);
    let mut next_ask = world.now;
    world.find(|world| {
        let is_due = world.now >= next_ask;
        let behind = players.into_iter().filter(|&who| world.play(who).match_number() == round);
        let behind: Vec<Who> = behind.collect();
        if is_due {
            next_ask = world.now + secs(8);
            behind.iter().for_each(|&who| world.play(who).command(Command::Restart));
        }
        if std::mem::take(&mut pauses) {
            world.play(players[0]).set_paused(true);
        }
        behind.is_empty().then_some(())
    });
}

/// Plays the round out.
fn finish(world: &mut World, players: [Who; 2], spectator: Who) {
    players.iter().for_each(|&who| world.play(who).set_paused(false));
    let [ending, _] = players.map(|who| world.ending(who));
    if let Some(seat) = ending.placings.winner() {
        let play = world.play(players[0]);
        assert!((1..=play.match_number()).contains(&play.state().wins[seat.index()]));
    }
    let [first, second] = players.map(|who| world.replay(who).unwrap());
    assert_eq!(first, second);
    see_the_end(world, spectator, players[0]);
}

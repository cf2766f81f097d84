//! Three to eight players, any of whom may leave, and a spectator.

use arcade_games::{Setup, party};
use arcade_protocol::{Command, Entry};

use super::{EVENTS, add_anyone, mash, mishap, pick, see_the_end, wait_a_little, watch};
use crate::world::{Who, World, secs};

pub(super) fn tell(world: &mut World) {
    let seats = pick(world, &[3, 5, 8, 8]);
    let mut players: Vec<Who> = (0..seats).map(|_| add_anyone(world)).collect();
    let spectator = add_anyone(world);
    let code = world.enter(players[0], Entry::Host(Setup::Party(party::Setup { seats })));
    for (seat, &who) in players.iter().enumerate().skip(1) {
        world.enter(who, Entry::Join(code));
        assert_eq!(world.play(who).real_time_seat().unwrap().index(), seat);
    }
    watch(world, spectator, code);
    for _ in 0..2 {
        for _ in 0..EVENTS {
            wait_a_little(world);
            let who = pick(world, &players);
            match world.dice.roll(16) {
                0 => mishap(world, who),
                1 if players.len() > 2 => {
                    world.session(who).leave(false);
                    players.retain(|&other| other != who);
                }
                _ => mash(world, who),
            }
        }
        // The audit compares every player's result with the others', and with the replay.
        for &who in &players {
            world.ending(who);
            assert_eq!(world.play(who).result().unwrap().placings.seats(), usize::from(seats));
        }
        world.replay(players[0]).unwrap();
        see_the_end(world, spectator, players[0]);
        rematch(world, &players);
    }
}

/// Everybody asks for a new round, again if a dropped connection loses the request. One who left
/// while their line was down is waited for until their seat's time is up.
fn rematch(world: &mut World, players: &[Who]) {
    let round = world.play(players[0]).round();
    for _ in 0..25 {
        let behind = players.iter().filter(|&&who| world.play(who).round() == round);
        let behind: Vec<Who> = behind.copied().collect();
        if behind.is_empty() {
            return;
        }
        behind.into_iter().for_each(|who| world.play(who).command(Command::Restart));
        world.run(secs(2));
    }
    panic!("the rematch never began");
}

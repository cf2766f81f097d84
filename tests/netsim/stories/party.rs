//! A party or a team whose people come, go, drop and meddle with the lobby, and a spectator.

use arcade_games::party::{self, Length};
use arcade_games::{SeatId, Setup};
use arcade_protocol::{Command, Entry, LobbyCall, RoomCode, Stage};

use super::{EVENTS, add_anyone, mash, mishap, pick, see_the_end, wait_a_little, watch};
use crate::world::{Who, World, secs, up_to};

/// Gives a set-up of the room's game.
type Game = fn(&mut World) -> Setup;

pub(super) fn of_snakes(world: &mut World) -> Setup {
    let length = Length::Points(pick(world, &[1, 3, 8]));
    Setup::Party(party::Setup { length, ..party::Setup::default() })
}

pub(super) fn tell(world: &mut World, game: Game) {
    let (host, spectator, setup) = (add_anyone(world), add_anyone(world), game(world));
    let (code, mut people) = (world.enter(host, Entry::Host(setup)), vec![host]);
    (0..pick(world, &[1, 3, 7])).for_each(|_| arrive(world, code, &mut people));
    watch(world, spectator, code);
    for _ in 0..2 {
        start(world, &people);
        for _ in 0..2 * EVENTS {
            wait_a_little(world);
            happen(world, game, code, &mut people);
        }
        // Whatever is on its way arrives, and may start another match or call this one off.
        world.run(secs(15));
        if world.play(people[0]).state().stage == Stage::Waiting {
            start(world, &people);
        }
        // The audit compares every player's result with the others', and with the replay.
        people.iter().for_each(|&who| drop(world.ending(who)));
        let mut seats: Vec<_> =
            people.iter().flat_map(|&who| world.play(who).seat_ids().to_vec()).collect();
        seats.sort();
        assert!(seats.is_sorted_by(|a, b| a < b), "two hold one seat: {seats:?}");
        world.client(people[0]).notices.clear();
        world.replay(people[0]).unwrap();
        see_the_end(world, spectator, people[0]);
    }
}

/// Somebody joins, unless the room is full.
fn arrive(world: &mut World, code: RoomCode, people: &mut Vec<Who>) {
    let who = add_anyone(world);
    if world.try_enter(who, Entry::Join(code)).is_ok() {
        world.autopilot(who);
        people.push(who);
    }
}

fn happen(world: &mut World, game: Game, code: RoomCode, people: &mut Vec<Who>) {
    let who = pick(world, people);
    let own = world.play(who).seat_ids().to_vec();
    match world.dice.roll(12) {
        0 | 1 => mishap(world, who),
        2 if people.len() > 2 => {
            world.session(who).leave(false);
            people.retain(|&other| other != who);
        }
        8 if world.dice.roll(4) == 0 => world.restart_server(),
        9 if world.dice.roll(4) == 0 => {
            // The audit expects every result that was shown, so the commits under way go through.
            world.stored_matches();
            let outage = up_to(&mut world.dice, secs(3));
            world.kill_server(outage);
        }
        3 => arrive(world, code, people),
        4 => {
            let command = pick(world, &[Command::Pause, Command::Pause, Command::Restart]);
            world.play(who).command(command);
        }
        5..=7 => {
            let (last, to) = (own[own.len() - 1], pick(world, &SeatId::all().collect::<Vec<_>>()));
            let calls = [
                LobbyCall::Ready(true),
                LobbyCall::Ready(false),
                LobbyCall::Name { seat: last, nickname: "Юля".into() },
                LobbyCall::Move { from: last, to },
                LobbyCall::AddPlayer,
                LobbyCall::AddComputer,
                LobbyCall::Configure(game(world)),
                LobbyCall::Start,
            ];
            let call = pick(world, &calls);
            world.play(who).call_lobby(call);
        }
        _ => mash(world, who),
    }
}

/// Everybody tries to start, since the host may be anyone. A dropped connection loses the call.
fn start(world: &mut World, people: &[Who]) {
    let round = world.play(people[0]).match_number();
    for _ in 0..100 {
        if world.play(people[0]).match_number() != round {
            return;
        }
        people.iter().for_each(|&who| world.play(who).call_lobby(LobbyCall::StartAll));
        world.run(secs(2));
    }
    panic!("the match never began");
}

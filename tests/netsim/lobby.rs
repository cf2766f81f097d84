//! Finding an opponent, watching, and the limit on a match's length.

use arcade_client::{Transport, TransportCommand};
use arcade_games::snake::{self, Mode, Speed};
use arcade_games::{Input, Key, Placings, SeatId, Setup};
use arcade_protocol::{
    Call, CallId, Cause, ClientMessage, Command, Entry, Inputs, Request, Response, RoomCode, Stage,
    Tick, TimedInput,
};

use crate::world::{Quality, Told, Who, World, ms, secs, snake};
use crate::{players, start_duel, start_solo};

fn quick() -> Entry {
    Entry::Quick(snake(Mode::Dual))
}

fn listed(world: &mut World, who: Who) -> Vec<(RoomCode, u32)> {
    let Response::Matches(matches) = world.ask(who, Request::Matches) else { panic!() };
    matches.iter().map(|live| (live.code, live.spectators)).collect()
}

#[test]
fn quick_match_pairs_those_who_wait_for_the_same_set_up() {
    let (mut world, [first, hasty, second, third]) = players();
    let fast = snake::Setup { speed: Speed::Fast, ..snake::Setup::standard(Mode::Dual) };
    let code = world.enter(first, quick());
    assert_ne!(world.enter(hasty, Entry::Quick(Setup::Snake(fast))), code);
    assert_eq!(world.enter(second, quick()), code);
    assert_ne!(world.enter(third, quick()), code);
    let running = [first, hasty, second, third].map(|who| world.play(who).is_running());
    assert_eq!(running, [true, false, true, false]);
}

#[test]
fn nobody_is_paired_with_a_player_who_has_cancelled_however_soon() {
    for wait in [ms(0), ms(20), ms(90), secs(2)] {
        let (mut world, [first, second]) = players();
        world.shelf(first);
        world.session(first).enter(quick());
        world.run(wait);
        world.session(first).leave(false);
        world.run(ms(300));
        world.enter(second, quick());
        assert_eq!(world.play(second).state().stage, Stage::Waiting, "after {wait:?}");
        assert!(world.session(first).play().is_none() && world.notice(first).is_none());
    }
}

#[test]
fn nobody_is_paired_with_a_player_whose_line_has_died() {
    for told in Told::ALL {
        let (mut world, [first, second]) = players();
        world.enter(first, quick());
        world.cut(first, told, secs(60));
        world.run(secs(4));
        world.enter(second, quick());
        assert_eq!(world.play(second).state().stage, Stage::Waiting, "{told:?}");
    }
}

#[test]
fn quick_duels_are_listed_and_hosted_ones_are_watched_by_code_alone() {
    let (mut world, [host, guest, first, second, spectator]) = players();
    start_duel(&mut world, host, guest);
    let public = world.enter(first, quick());
    assert_eq!(listed(&mut world, spectator), []);
    world.enter(second, quick());
    world.enter(spectator, Entry::Watch(public));
    assert_eq!(listed(&mut world, spectator), [(public, 1)]);

    let hosted = world.play(host).code();
    world.enter(spectator, Entry::Watch(hosted));
    assert_eq!(listed(&mut world, spectator), [(public, 0)]);
    world.until(spectator, |play| play.shown().0 > Tick(50) && play.seat_ids().is_empty());
}

#[test]
fn a_spectator_cannot_steer_pause_or_restart() {
    let (mut world, [player, spectator]) = players();
    let code = world.enter(player, Entry::Start(snake(Mode::Single)));
    world.enter(spectator, Entry::Watch(code));
    world.until(player, |play| play.shown().0 > Tick(0));
    // The real client sends none of this for a spectator, so it goes straight down the line.
    let (epoch, soon) = (world.play(player).state().epoch, world.play(player).shown().0 + 3);
    let turns = [Key::Up, Key::Left, Key::Down, Key::Right];
    let events =
        turns.map(|key| TimedInput { tick: soon, input: Input::press(SeatId::FIRST, key) });
    let keys = ClientMessage::Inputs(Inputs { epoch, through: soon, events: events.into() });
    let commands = [Command::Pause, Command::Restart, Command::Save]
        .map(|command| ClientMessage::Call { id: CallId(0), call: Call::Command(command) });
    for message in [keys].into_iter().chain(commands) {
        world.client(spectator).link.run(TransportCommand::Send(message));
    }
    // The player presses nothing, and so runs straight into the wall.
    assert_eq!((world.ending(player).cause, world.play(player).match_number()), (Cause::Rules, 1));
    let replay = world.replay(player).unwrap();
    assert!(replay.ticks() > soon);
    assert!((1..=replay.ticks().0).all(|tick| replay.inputs(Tick(tick)).is_empty()));
    assert_eq!(world.shelf(player).saves, []);
}

#[test]
fn a_slow_spectator_holds_nobody_up_and_catches_up() {
    let (mut world, [host, guest, spectator]) = players();
    start_duel(&mut world, host, guest);
    let code = world.play(host).code();
    world.enter(spectator, Entry::Watch(code));
    let start = world.play(host).shown().0;
    world.freeze(spectator, secs(10));
    world.run(secs(10));
    assert!(world.play(host).shown().0.since(start).abs_diff(100) <= 1);
    world.run(secs(12));
    assert!(world.play(host).confirmed().0.since(world.play(spectator).shown().0) <= 10);
}

#[test]
fn the_time_limit_scores_a_solo_game_and_draws_a_duel() {
    let mut world = World::new(1, |config| config.limits.match_length = secs(4));
    let [player, host, guest] = [(); 3].map(|()| world.add(Quality::steady(100)));
    start_solo(&mut world, player, snake(Mode::Single));
    start_duel(&mut world, host, guest);
    for (who, outcome) in [(player, Placings::solo(false)), (host, Placings::by_merit([0, 0]))] {
        let ending = world.ending(who);
        assert_eq!((ending.cause, ending.placings), (Cause::TimeUp, outcome));
        assert_eq!(world.replay(who).unwrap().ticks(), Tick(40));
    }
    assert_eq!(world.shelf(player).unnamed[0].record.time_ms, 4000);
}

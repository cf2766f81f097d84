//! A line drops, and the game survives it.

use arcade_client::Failure;
use arcade_games::SeatId;
use arcade_games::snake::Mode;
use arcade_protocol::{Cause, Entry, Refusal, Request, Response, Stage};

use crate::world::{Quality, Told, Who, World, ms, secs, snake, solo_games};
use crate::{players, start_duel, start_solo};

const FOR_GOOD: std::time::Duration = secs(3600);

#[test]
fn a_solo_game_waits_for_its_line_and_loses_nothing() {
    for (setup, told) in solo_games().iter().flat_map(|setup| Told::ALL.map(|told| (setup, told))) {
        let mut world = World::new(1, |config| config.limits.match_length = secs(8));
        let player = world.add(Quality::steady(200));
        start_solo(&mut world, player, setup.clone());
        world.cut(player, told, secs(10));
        world.until(player, |play| play.is_reconnecting());
        let (tick, game) = world.play(player).shown();
        let waiting = (tick, game.clone());
        assert!(world.play(player).confirmed().0 < waiting.0);

        world.until(player, |play| !play.is_reconnecting() && play.confirmed().0 >= waiting.0);
        assert_eq!(world.play(player).confirmed(), (waiting.0, &waiting.1));
        world.ending(player);
        world.replay(player).unwrap();
    }
}

#[test]
fn a_duellist_takes_the_seat_back_and_it_costs_one_pause() {
    for told in Told::ALL {
        let (mut world, [host, guest]) = players();
        let code = world.enter(host, Entry::Host(snake(Mode::Dual)));
        world.enter(guest, Entry::Join(code));
        world.run(secs(2));
        world.cut(guest, told, secs(8));
        assert!(world.until(host, |play| play.state().stage == Stage::Paused) < ms(3100));
        let stopped = world.play(host).confirmed().0;
        world.until(guest, |play| play.confirmed().0 > stopped);
        let player = &world.play(host).state().players[1];
        assert_eq!((player.connected, player.pauses), (true, 2));
    }
}

#[test]
fn a_drop_during_a_pause_costs_no_second_one_until_that_has_run_out() {
    for (outage, pauses_left) in [(5, 2), (22, 1)] {
        let (mut world, [host, guest]) = players();
        start_duel(&mut world, host, guest);
        world.play(guest).set_paused(true);
        world.run(secs(10));
        let stopped = world.play(host).confirmed().0;
        world.cut(guest, Told::Both, secs(outage));
        world.until(guest, |play| play.is_reconnecting());
        world.until(guest, |play| !play.is_reconnecting());
        // As a page does that is still hidden.
        world.play(guest).set_paused(true);
        world.run(secs(5));

        let play = world.play(host);
        assert_eq!((play.state().stage.clone(), play.confirmed().0), (Stage::Paused, stopped));
        assert_eq!(play.state().players[1].pauses, pauses_left);
        assert!(world.until(host, |play| play.is_running()) < secs(30));
    }
}

#[test]
fn the_other_player_sees_30_seconds_count_down_and_then_wins() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    world.cut(guest, Told::Both, FOR_GOOD);
    world.until(host, |play| play.state().stage == Stage::Paused);
    for left in [30, 20, 10] {
        let now = world.clock(host);
        assert!(
            world.play(host).hold_of(SeatId::SECOND, now).unwrap().abs_diff(secs(left)) < ms(50)
        );
        world.run(if left > 10 { secs(10) } else { ms(9900) });
    }
    assert!(world.until(host, |play| play.result().is_some()) < ms(200));
    let ending = world.ending(host);
    assert_eq!(
        (ending.placings.winner(), ending.cause, ending.forfeit),
        (Some(SeatId::FIRST), Cause::Forfeit, Some(SeatId::SECOND))
    );
    world.replay(host).unwrap();
    world.run(secs(540));
    world.until(guest, |play| play.closed().is_some());
}

#[test]
fn a_duellist_who_was_away_too_long_sees_the_result_though_the_winner_has_gone() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    world.cut(guest, Told::Both, secs(200));
    let ending = world.ending(host);
    world.session(host).leave(false);
    assert_eq!(world.ending(guest), ending);
    assert_eq!(world.replay(guest).unwrap().forfeit(), Some(SeatId::SECOND));
}

#[test]
fn a_duel_starts_only_when_its_host_is_back_from_sending_the_link() {
    let leavings: [fn(&mut World, Who); 2] = [
        |world, host| world.cut(host, Told::Both, secs(540)),
        |world, host| world.play(host).set_paused(true),
    ];
    for leave in leavings {
        let (mut world, [host, guest, late]) = players();
        let code = world.enter(host, Entry::Host(snake(Mode::Dual)));
        leave(&mut world, host);
        world.run(secs(20));
        world.enter(guest, Entry::Join(code));
        let full = Failure::Refused(Refusal::RoomFull(code));
        assert_eq!(world.try_enter(late, Entry::Join(code)), Err(full));
        world.run(secs(515));
        assert_eq!(world.play(guest).state().stage, Stage::Waiting);

        world.play(host).set_paused(false);
        world.until(guest, |play| play.is_running());
        assert_eq!(world.play(guest).state().players[0].pauses, 3);
    }
}

#[test]
fn a_host_who_never_comes_back_holds_the_seat_for_ten_minutes() {
    let (mut world, [host, guest, next]) = players();
    let code = world.enter(host, Entry::Host(snake(Mode::Dual)));
    world.cut(host, Told::Both, FOR_GOOD);
    world.enter(guest, Entry::Join(code));
    world.run(secs(595));
    assert!(world.try_enter(next, Entry::Join(code)).is_err());
    world.run(secs(10));
    world.enter(next, Entry::Join(code));
    world.until(guest, |play| play.is_running());
}

#[test]
fn a_line_that_dies_silently_in_a_pause_is_noticed() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    world.play(host).set_paused(true);
    world.cut(guest, Told::Neither, FOR_GOOD);
    assert!(world.until(host, |play| !play.state().players[1].connected) < secs(4));
}

#[test]
fn dropping_again_and_again_cannot_stall_a_duel() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    for pauses_left in [2, 1, 0] {
        world.cut(guest, Told::Both, secs(25));
        world.until(host, |play| play.state().stage == Stage::Paused);
        assert_eq!(world.play(host).state().players[1].pauses, pauses_left);
        world.until(host, |play| play.is_running());
    }
    world.cut(guest, Told::Both, secs(25));
    assert!(world.until(host, |play| play.result().is_some()) < secs(10));
    assert_eq!(world.ending(host).cause, Cause::Rules);
}

#[test]
fn a_pause_ends_by_itself_after_30_seconds() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    world.play(guest).set_paused(true);
    world.until(host, |play| !play.is_running());
    assert!(world.until(host, |play| play.is_running()).abs_diff(secs(30)) < ms(50));
}

#[test]
fn what_the_old_connection_delivers_late_counts_for_nothing() {
    let (mut world, [player]) = players();
    start_solo(&mut world, player, snake(Mode::Single));
    // Its keys, its pause and its close all arrive after the seat has moved to a new connection.
    world.stall(player, secs(12), secs(12));
    world.run(secs(1));
    world.play(player).set_paused(true);
    world.until(player, |play| play.is_reconnecting());
    world.play(player).set_paused(false);
    world.until(player, |play| play.confirmed().0.0 > 200);
    assert!(!world.client(player).link.has_ghost());
    assert!(world.play(player).state().players[0].connected);
}

fn finish_a_run() -> (World, Who) {
    let (mut world, [player]) = players();
    world.enter(player, Entry::Start(snake(Mode::Single)));
    world.ending(player);
    (world, player)
}

#[test]
fn a_run_that_waits_for_its_nickname_survives_a_reconnect_and_a_restart() {
    let (mut world, player) = finish_a_run();
    let run = world.ending(player).run.unwrap();
    world.cut(player, Told::Both, secs(1));
    world.until(player, |play| play.is_reconnecting());
    world.until(player, |play| !play.is_reconnecting());
    assert_eq!(world.ending(player).run, Some(run));

    world.restart_server();
    assert_eq!(world.shelf(player).unnamed[0].run, run);
    let placed = world.ask(player, Request::Name { run, nickname: "Ada".into() });
    assert!(matches!(placed, Response::Placed(placing) if placing.rank == 1));
    assert_eq!(world.shelf(player).unnamed, []);
}

#[test]
fn a_game_that_is_cut_off_continues_once_and_stays_ranked() {
    let long_drop = |world: &mut World, player| {
        world.cut(player, Told::Neither, secs(160));
        world.until(player, |play| play.closed().is_some());
        let why = world.play(player).closed().unwrap();
        assert!(matches!(why, Refusal::RoomClosed(_)), "{why}");
    };
    let closed_window = |world: &mut World, player| world.session(player).leave(true);
    let shutdown = |world: &mut World, player| {
        world.restart_server();
        world.cut(player, Told::Both, secs(1));
        world.session(player).leave(true);
    };
    let causes: [fn(&mut World, Who); 3] = [long_drop, closed_window, shutdown];
    for (setup, cut_off) in solo_games().iter().flat_map(|setup| causes.map(|c| (setup, c))) {
        let (mut world, [player]) = players();
        start_solo(&mut world, player, setup.clone());
        let confirmed = world.play(player).confirmed().0;
        cut_off(&mut world, player);

        // Left in its countdown, it stays.
        let id = world.shelf(player).cut_off[0].id;
        world.enter(player, Entry::Load(id));
        world.session(player).leave(false);

        let [game] = &world.shelf(player).cut_off[..] else { panic!("not offered once") };
        world.enter(player, Entry::Load(game.id));
        let loaded = world.play(player).shown().0;
        assert!(world.play(player).state().ranked && loaded >= confirmed);
        world.until(player, |play| play.confirmed().0 > loaded);
        world.session(player).leave(false);
        assert_eq!(world.shelf(player).cut_off, []);
        assert!(world.try_enter(player, Entry::Load(game.id)).is_err());
    }
}

#[test]
fn a_replay_that_is_asked_for_as_the_line_drops_still_comes() {
    let (mut world, player) = finish_a_run();
    world.cut(player, Told::Neither, secs(1));
    assert!(world.replay(player).is_some());
}

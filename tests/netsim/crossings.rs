//! What a player does while an earlier message is still on its way.

use arcade_client::{Failure, SessionEvent};
use arcade_games::snake::Mode;
use arcade_protocol::{Command, Entry, Refusal, Request, Response, RunId, TableQuery};

use crate::world::{Quality, Told, World, ms, secs, snake, solo_games};
use crate::{players, start_duel, start_solo};

#[test]
fn a_second_choice_replaces_one_that_is_not_answered_yet() {
    let (mut world, [player]) = players();
    let [first, second] = [0, 1].map(|index| solo_games().remove(index));
    world.shelf(player);
    world.session(player).enter(Entry::Start(first));
    world.run(ms(20));
    start_solo(&mut world, player, second.clone());
    assert_eq!(world.play(player).setup(), &second);
}

#[test]
fn calls_that_overlap_each_get_their_own_answer() {
    let (mut world, [player]) = players();
    world.shelf(player);
    world.session(player).request(Request::Replay(RunId(7)));
    world.run(ms(20));
    world.session(player).request(Request::Table(TableQuery::top("snake")));
    world.session(player).enter(Entry::Join("AAAAA".parse().unwrap()));
    world.run(secs(1));
    let notices = Vec::from(std::mem::take(&mut world.client(player).notices));
    assert!(
        matches!(
            notices[..],
            [
                SessionEvent::Failed(
                    _,
                    Failure::Refused(Refusal::NotFound(_) | Refusal::UnknownRoom(_))
                ),
                SessionEvent::Failed(
                    _,
                    Failure::Refused(Refusal::NotFound(_) | Refusal::UnknownRoom(_))
                ),
                SessionEvent::Response(Response::Table(_))
            ]
        ),
        "{notices:?}"
    );
}

#[test]
fn a_refused_request_does_not_cost_a_loaded_game() {
    let (mut world, [player]) = players();
    start_solo(&mut world, player, snake(Mode::Single));
    world.session(player).leave(true);
    let game = world.shelf(player).cut_off[0].id;
    world.session(player).request(Request::Replay(RunId(7)));
    world.session(player).enter(Entry::Load(game));
    world.until(player, |play| play.is_running());
}

#[test]
fn a_load_that_is_called_off_puts_the_game_back() {
    let (mut world, [player]) = players();
    start_solo(&mut world, player, snake(Mode::Single));
    world.session(player).leave(true);
    let before = world.shelf(player).cut_off.remove(0);
    world.session(player).enter(Entry::Load(before.id));
    world.run(ms(20));
    world.session(player).leave(false);
    world.run(secs(1));
    let after = world.shelf(player).cut_off.remove(0);
    assert_eq!((after.record, after.ranked), (before.record, true));
}

#[test]
fn a_spectator_can_move_on_just_as_the_room_closes() {
    let (mut world, [player, spectator]) = players();
    let code = world.enter(player, Entry::Start(snake(Mode::Single)));
    world.enter(spectator, Entry::Watch(code));
    world.session(player).leave(false);
    world.run(ms(40));
    world.session(spectator).leave(false);
    start_solo(&mut world, spectator, snake(Mode::Single));
    assert_eq!(world.notice(spectator), None);
}

#[test]
fn a_pause_that_follows_a_restart_holds_the_new_round_until_it_is_lifted() {
    let (mut world, [player]) = players();
    start_solo(&mut world, player, snake(Mode::Single));
    world.play(player).command(Command::Restart);
    world.play(player).set_paused(true);
    world.run(secs(10));
    assert_eq!((world.play(player).match_number(), world.play(player).shown().0.0), (2, 0));
    world.play(player).set_paused(false);
    world.until(player, |play| play.confirmed().0.0 > 30);
}

#[test]
fn a_pause_that_crosses_a_rematch_does_not_hold_it_up() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    world.play(guest).command(Command::Restart);
    world.run(secs(1));
    world.play(host).command(Command::Restart);
    world.play(host).set_paused(true);
    assert!(
        world.until(guest, |play| play.match_number() == 2 && play.confirmed().0.0 > 0) < secs(4)
    );
}

#[test]
fn a_refused_save_gains_no_tick_and_leaves_the_game_playable() {
    let (mut world, [player]) = players();
    let trek = solo_games().remove(1);
    start_solo(&mut world, player, trek);
    // A client whose clock rushes has ticks on the server that are not due yet.
    world.client(player).clock_rate = 4.0;
    world.run(secs(2));
    let (before, asked) = (world.play(player).confirmed().0, world.now);
    assert!(world.play(player).shown().0.since(before) > 60);
    world.play(player).command(Command::Save);
    assert!(matches!(
        world.find(|world| world.notice(player)),
        SessionEvent::Failed(_, Failure::Refused(_))
    ));
    let rate = f64::from(world.play(player).spec().ticks_per_second);
    let gained = f64::from(world.play(player).confirmed().0.since(before));
    assert!(gained <= (world.now - asked).as_secs_f64() * rate + 2.0, "{gained} ticks");
    world.until(player, |play| play.confirmed().0.0 > 400);
}

#[test]
fn a_refused_restart_leaves_the_game_playable() {
    let mut world = World::new(1, |config| config.limits.runs_per_minute_per_key = 1);
    let player = world.add(Quality::steady(100));
    world.enter(player, Entry::Start(snake(Mode::Single)));
    world.ending(player);
    world.play(player).command(Command::Restart);
    assert!(matches!(
        world.find(|world| world.notice(player)),
        SessionEvent::Failed(_, Failure::Refused(Refusal::Limit(_)))
    ));
    world.run(secs(60));
    world.play(player).command(Command::Restart);
    world.until(player, |play| play.match_number() == 2 && play.confirmed().0.0 > 0);
}

#[test]
fn a_save_holds_every_shown_tick_when_the_players_clock_runs_fast() {
    let (mut world, [player]) = players();
    world.client(player).clock_rate = 1.2;
    start_solo(&mut world, player, snake(Mode::Single));
    world.until(player, |play| play.shown().0.since(play.confirmed().0) >= 10);
    let shown = world.play(player).shown().1.clone();
    world.play(player).command(Command::Save);
    assert_eq!(world.find(|world| world.notice(player)), SessionEvent::Response(Response::Saved));
    let save = world.shelf(player).saves[0].id;
    world.enter(player, Entry::Load(save));
    assert_eq!(world.play(player).shown().1, &shown);
}

#[test]
fn a_save_that_is_asked_for_while_the_line_is_down_is_made_when_it_is_back() {
    let (mut world, [player]) = players();
    start_solo(&mut world, player, snake(Mode::Single));
    world.cut(player, Told::Both, secs(3));
    world.until(player, |play| play.is_reconnecting());
    world.play(player).command(Command::Save);
    assert_eq!(world.find(|world| world.notice(player)), SessionEvent::Response(Response::Saved));
}

#[test]
fn a_tick_that_is_shown_again_after_a_duels_pause_is_silent() {
    let mut world = World::new(1, |_| {});
    let [host, guest] = [600, 0].map(|round_trip| world.add(Quality::steady(round_trip)));
    start_duel(&mut world, host, guest);
    let score = |game: &arcade_games::Game| game.record().score;
    world.until(host, |play| score(play.shown().1) > score(play.confirmed().1));
    world.play(guest).set_paused(true);
    world.until(host, |play| !play.is_running());
    let taken_back = score(world.play(host).shown().1);
    world.play(guest).set_paused(false);
    // The world fails the test if the theft sounds a second time.
    world.until(host, |play| score(play.confirmed().1) > taken_back);
}

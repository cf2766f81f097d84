//! A server that stops or is killed, and the matches that go on in the next.

use arcade_client::Play;
use arcade_games::snake::Mode;
use arcade_games::{Input, Key, SeatId, Setup, party};
use arcade_protocol::{Command, Entry, LobbyCall, Request, RoomCode, Stage, Tick};

use crate::world::{Quality, Told, Who, World, ms, secs, snake, solo_games, up_to};
use crate::{players, start_duel, start_solo};

/// Where a client stands.
#[derive(Debug)]
struct Mark {
    room: (RoomCode, Vec<SeatId>),
    tick: Tick,
    wins: Vec<u32>,
}

impl Mark {
    fn of(play: &Play) -> Self {
        let (room, wins) = ((play.code(), play.seat_ids().to_vec()), play.state().wins.clone());
        Self { room, tick: play.confirmed().0, wins }
    }
}

/// Two who duel for their ratings, a party, and two solo players. All play one match after another.
struct Evening {
    world: World,
    people: Vec<Who>,
}

impl Evening {
    fn begin(seed: u64) -> Self {
        let mut world = World::new(seed, |config| config.limits.match_length = secs(25));
        world.slow_server(ms(2));
        let people = [20, 200, 40, 80, 100, 30, 150].map(|trip| world.add(Quality::steady(trip)));
        let code = world.enter(people[2], Entry::Host(Setup::Party(party::Setup::default())));
        world.play(people[2]).call_lobby(LobbyCall::AddComputer);
        let solo = |index: u64| {
            Entry::Start(solo_games()[(seed + index) as usize % solo_games().len()].clone())
        };
        let (duel, guest) = (Entry::Quick(snake(Mode::Dual)), Entry::Join(code));
        let entries = [
            (0, duel.clone()),
            (1, duel),
            (3, guest.clone()),
            (4, guest),
            (5, solo(0)),
            (6, solo(3)),
        ];
        entries.into_iter().for_each(|(index, entry)| _ = world.enter(people[index], entry));
        for who in people {
            world.client(who).frame = ms(33);
            world.autopilot(who);
        }
        Self { world, people: people.into() }
    }

    fn play_on(&mut self) {
        for _ in 0..self.world.dice.roll(12) {
            for &who in &self.people {
                let play = self.world.play(who);
                if play.spec().has_lobby() {
                    play.call_lobby(LobbyCall::StartAll);
                } else if play.result().is_some() {
                    play.command(Command::Restart);
                }
            }
            let time = up_to(&mut self.world.dice, secs(2));
            self.world.run(time);
        }
    }

    /// Lets `stop` end the server, and gives each client's last mark before it and first after it.
    fn marks_around(&mut self, stop: impl FnOnce(&mut World)) -> Vec<(Mark, Mark)> {
        stop(&mut self.world);
        let mut marks: Vec<(Option<Mark>, Option<Mark>)> =
            self.people.iter().map(|_| (None, None)).collect();
        self.world.find(|world| {
            for (&who, (before, after)) in self.people.iter().zip(&mut marks) {
                let play = world.play(who);
                assert_eq!(play.closed(), None);
                match play.is_reconnecting() {
                    true => *before = Some(Mark::of(play)),
                    false if before.is_some() && after.is_none() => *after = Some(Mark::of(play)),
                    false => {}
                }
            }
            marks.iter().all(|(_, after)| after.is_some()).then_some(())
        });
        marks.into_iter().filter_map(|(before, after)| before.zip(after)).collect()
    }

    /// Tells how many matches and runs were stored.
    fn check_results(mut self) -> usize {
        let world = &mut self.world;
        for &who in &self.people {
            world.ending(who);
        }
        world.run(secs(10));
        let stored = world.stored_matches();
        for (who, game) in [(self.people[0], "snake"), (self.people[2], "party")] {
            let of_room = stored.iter().filter(|it| it.game == game && it.players[1].place > 1);
            let wins =
                |seat| of_room.clone().filter(|it| it.players[0].seat == seat).count() as u32;
            let shown = &world.play(who).state().wins;
            assert_eq!(*shown, SeatId::all().take(shown.len()).map(wins).collect::<Vec<_>>());
        }
        let duels = stored.iter().filter(|it| it.game == "snake");
        assert!(
            duels.flat_map(|it| &it.players).all(|it| it.rating.is_some()),
            "a duel went unrated"
        );
        let mut owed: Vec<_> = world.announced_runs().iter().map(|(run, _)| *run).collect();
        let runs = owed.len();
        for &who in &self.people[5..] {
            while let Some(stored) = world.shelf(who).unnamed.pop() {
                owed.remove(
                    owed.iter().position(|run| *run == stored.run).expect("a run too many"),
                );
                world.ask(who, Request::SkipName(stored.run));
            }
            assert_eq!(world.shelf(who).cut_off, []);
        }
        assert_eq!(owed, [], "runs were lost");
        stored.len() + runs
    }
}

fn kill(evenings: u64, kills: u32) {
    let (mut results, mut most_lost) = (0, 0.0_f64);
    for seed in 0..evenings {
        let mut evening = Evening::begin(seed);
        evening.world.run(secs(1));
        for _ in 0..kills {
            evening.play_on();
            let outage = up_to(&mut evening.world.dice, secs(3));
            let marks = evening.marks_around(|world| world.kill_server(outage));
            for ((before, after), &who) in marks.iter().zip(&evening.people) {
                let rate = f64::from(evening.world.play(who).spec().ticks_per_second);
                let lost = f64::from(before.tick.since(after.tick)) / rate;
                assert!(
                    before.room == after.room && lost <= 5.0,
                    "seed {seed}: {before:?}, then {after:?}"
                );
                most_lost = most_lost.max(lost);
            }
        }
        evening.world.play(evening.people[2]).call_lobby(LobbyCall::StartAll);
        results += evening.check_results();
    }
    eprintln!(
        "{} kills, {results} results stored once, at most {most_lost} s lost",
        evenings * u64::from(kills)
    );
    assert!(results as u64 >= 4 * evenings && most_lost > 1.0);
}

#[test]
fn every_match_goes_on_after_a_kill_and_is_stored_once() {
    kill(3, 10);
}

#[test]
#[ignore = "needs about seven minutes"]
fn soak_a_thousand_kills_lose_no_match_and_store_none_twice() {
    kill(20, 50);
}

#[test]
fn a_planned_stop_loses_no_tick() {
    let mut evening = Evening::begin(7);
    for _ in 0..15 {
        evening.play_on();
        // No rematch is on its way.
        evening.world.run(ms(400));
        for (before, after) in evening.marks_around(World::restart_server) {
            assert_eq!((before.room, before.wins), (after.room, after.wins));
            assert!(after.tick >= before.tick);
        }
    }
    evening.world.check_stored_matches();
}

#[test]
fn a_restart_costs_no_pause_and_the_duels_replay_holds_all_of_it() {
    let (mut world, [host, guest]) = players();
    start_duel(&mut world, host, guest);
    world.restart_server();
    world.until(host, Play::is_reconnecting);
    world.until(host, |play| play.countdown(secs(0)).is_some());
    assert!(world.play(host).state().players.iter().all(|it| it.pauses == 3));
    world.ending(host);
    world.replay(host).unwrap();
}

#[test]
fn a_duel_that_a_player_does_not_come_back_to_has_no_loser() {
    for comes_back in [false, true] {
        let (mut world, [host, guest]) = players();
        start_duel(&mut world, host, guest);
        world.restart_server();
        world.cut(host, Told::Both, secs(if comes_back { 50 } else { 70 }));
        world.cut(guest, Told::Both, secs(70));
        world.run(secs(80));
        assert!(world.play(host).closed().is_some() && world.play(host).result().is_none());
        assert_eq!(world.stored_matches(), []);
    }
}

#[test]
fn a_party_stands_still_until_somebody_is_back_and_then_waits_a_little_for_the_rest() {
    let (mut world, [host, guest]) = players();
    let code = world.enter(host, Entry::Host(Setup::Party(party::Setup::default())));
    world.enter(guest, Entry::Join(code));
    world.play(host).call_lobby(LobbyCall::StartAll);
    world.until(host, |play| play.confirmed().0.0 >= 20);
    world.restart_server();
    world.until(host, Play::is_reconnecting);
    let before = world.play(host).confirmed().1.clone();
    world.cut(host, Told::Both, secs(100));
    world.cut(guest, Told::Both, secs(200));

    world.until(host, |play| !play.is_reconnecting());
    assert_eq!(*world.play(host).confirmed().1, before);
    assert!(matches!(
        world.play(host).state().stage,
        Stage::Playing { countdown_ms: 9000..9020, .. }
    ));
}

#[test]
fn luck_is_new_after_a_restart_and_a_course_is_not() {
    for (setup, stop) in solo_games().into_iter().flat_map(|it| [(it.clone(), true), (it, false)]) {
        let mut world = World::new(1, |config| config.limits.match_length = secs(12));
        let player = world.add(Quality::steady(50));
        start_solo(&mut world, player, setup);
        world.run(secs(4));
        if stop {
            world.restart_server()
        } else {
            world.kill_server(secs(0))
        }
        world.until(player, Play::is_reconnecting);
        world.until(player, |play| !play.is_reconnecting());
        let next = world.play(player).confirmed().0 + 1;
        world.ending(player);
        // The audit has checked every state from before the restart against this replay.
        let replay = world.replay(player).unwrap();
        assert_eq!(replay.luck(Tick(1)), replay.course().luck(Tick(1)));
        assert!(next > replay.ticks() || replay.luck(next) != replay.course().luck(next));
    }
}

#[test]
fn a_match_that_gets_no_further_in_twenty_starts_is_given_up() {
    for (kills, is_kept) in [(20, true), (21, false)] {
        let (mut world, [host, guest]) = players();
        start_duel(&mut world, host, guest);
        for _ in 0..kills {
            world.kill_server(secs(0));
            world.run(secs(2));
        }
        world.run(secs(10));
        assert_eq!(world.play(host).closed().is_none(), is_kept);
    }
}

#[test]
fn a_long_game_comes_back_from_its_pieces() {
    let mut world = World::new(1, |config| config.limits.match_length = secs(20));
    let player = world.add(Quality::steady(50));
    start_solo(&mut world, player, solo_games()[1].clone());
    for _ in 0..3 {
        for _ in 0..100 {
            let mash = [Input::release(SeatId::FIRST, Key::Blast); 9];
            mash.into_iter().for_each(|input| world.play(player).input(input));
            world.run(ms(50));
        }
        world.restart_server();
        world.until(player, Play::is_reconnecting);
        world.until(player, |play| play.is_running());
    }
    world.ending(player);
    assert!(world.replay(player).unwrap().full_pieces() >= 2);
}

//! The co-op games: who holds a team up, who is in it, and what its run counts for.

use arcade_client::Play;
use arcade_games::team::{Presence, team_board};
use arcade_games::{SeatId, Setup};
use arcade_protocol::{Entry, LobbyCall, Request, Response, RoomCode, Row, TableQuery};

use crate::world::{Quality, Told, Who, World, ms, secs, team_games, up_to};

/// A team of people whose keys computer players press.
struct Run {
    world: World,
    setup: Setup,
    code: RoomCode,
    people: Vec<Who>,
}

impl Run {
    /// Plays the first second of a run that is cut off after so many `seconds`.
    fn start(seed: u64, setup: &Setup, people: usize, seconds: u64) -> Self {
        let mut world = World::new(seed, |config| config.limits.match_length = secs(seconds));
        world.slow_server(ms(2));
        let host = world.add(Quality::steady(100));
        let code = world.enter(host, Entry::Host(setup.clone()));
        world.autopilot(host);
        let mut run = Self { world, setup: setup.clone(), code, people: vec![host] };
        (1..people).for_each(|_| _ = run.add_person());
        run.begin();
        run
    }

    fn begin(&mut self) {
        let host = self.people[0];
        self.world.play(host).call_lobby(LobbyCall::StartAll);
        self.world.until(host, Play::is_running);
        self.world.run(secs(1));
    }

    fn add_person(&mut self) -> Who {
        let who = self.world.add(Quality::steady(100));
        self.world.enter(who, Entry::Join(self.code));
        self.world.autopilot(who);
        self.people.push(who);
        who
    }

    fn host(&mut self) -> &mut Play {
        self.world.play(self.people[0])
    }

    fn board(&self, size: usize) -> &'static str {
        team_board(self.setup.rules().0, size).unwrap().id
    }

    /// Plays to the end, and gives every row of the game's tables with the size of its table.
    fn rows(&mut self) -> Vec<(usize, Row)> {
        self.world.ending(self.people[0]);
        self.world.run(secs(1));
        let table = |size| {
            let request = Request::Table(TableQuery::top(self.board(size)));
            let Response::Table(table) = self.world.ask(self.people[0], request) else { panic!() };
            table.rows.into_iter().map(move |row| (size, row))
        };
        (2..=SeatId::MAX).flat_map(table).collect()
    }

    /// The same with only the names.
    fn teams(&mut self) -> Vec<(usize, String)> {
        self.rows().into_iter().map(|(size, row)| (size, row.nickname)).collect()
    }

    /// Lets `stop` end the server, and runs until the match goes on.
    fn interrupt(&mut self, stop: fn(&mut World)) {
        stop(&mut self.world);
        self.world.until(self.people[0], Play::is_reconnecting);
        self.world.until(self.people[0], |play| !play.is_reconnecting());
    }
}

fn presence(play: &Play, seat: SeatId) -> Presence {
    play.confirmed().1.team().unwrap().member(seat).presence
}

/// The wave or the floor.
fn stage(play: &Play) -> i32 {
    play.confirmed().1.record().extras.into_values().sum()
}

fn kill(world: &mut World) {
    world.kill_server(secs(1));
}

#[test]
fn one_players_drop_freeze_or_exit_never_stops_the_rest() {
    let mishaps: [fn(&mut World, Who); 6] = [
        |world, who| world.cut(who, Told::Both, secs(60)),
        |world, who| world.cut(who, Told::Neither, secs(60)),
        |world, who| world.stall(who, secs(2), secs(2)),
        |world, who| world.freeze(who, secs(2)),
        |world, who| world.freeze(who, secs(60)),
        |world, who| world.session(who).leave(false),
    ];
    for setup in team_games() {
        for (number, mishap) in mishaps.into_iter().enumerate() {
            let Run { mut world, people, .. } = Run::start(1, &setup, 3, 60);
            world.run(secs(4));
            let (other, rate) = (people[1], u32::from(setup.spec().unwrap().ticks_per_second));
            mishap(&mut world, people[0]);
            for _ in 0..30 {
                let before = world.play(other).shown().0;
                world.run(ms(200));
                let play = world.play(other);
                assert!(play.shown().0.since(before) + 1 >= rate / 5, "mishap {number}");
                // The longest wait, a batch of steps, the round trip and the lead.
                let guessed = play.shown().0.since(play.confirmed().0);
                assert!(guessed <= rate * 3 / 2, "mishap {number}: {guessed} ticks");
            }
        }
    }
}

#[test]
fn a_latecomer_joins_at_the_next_wave_or_floor_and_shares_the_run() {
    for setup in team_games() {
        let mut run = Run::start(1, &setup, 2, 90);
        let late = run.add_person();
        let seat = run.world.play(late).seat_ids()[0];
        run.world.until(late, |play| presence(play, seat) == Presence::Waiting);
        run.world.until(late, |play| presence(play, seat) != Presence::Waiting || stage(play) > 1);
        let play = run.world.play(late);
        assert_eq!((presence(play, seat), stage(play)), (Presence::Playing, 2));
        assert_eq!(run.teams(), [(3, "P0, P1, P2".into())]);
        run.world.replay(late).unwrap();
    }
}

#[test]
fn people_are_ranked_under_all_names_in_the_table_of_their_number() {
    for setup in team_games() {
        let mut run = Run::start(1, &setup, 3, 12);
        assert!(run.host().state().ranked);
        // A leaver has played, and one who still waits has not.
        run.world.session(run.people[2]).leave(false);
        run.add_person();
        let [(3, row)] = &run.rows()[..] else { panic!("{:?}", run.teams()) };
        assert_eq!((&*row.nickname, row.rank, row.is_own), ("P0, P1, P2", 1, true));
        assert_eq!(row.record, run.host().result().unwrap().record);
        for &who in &run.people[..3] {
            let answer = run.world.ask(who, Request::TeamRank(run.board(3).into()));
            assert!(matches!(&answer, Response::Placed(it) if it.rank == 1), "{answer:?}");
        }
    }
}

#[test]
fn a_computer_player_or_a_bot_leaves_a_run_unranked_even_once_it_has_gone() {
    let visits: [fn(&mut Run); 2] = [
        |run| {
            run.host().call_lobby(LobbyCall::AddComputer);
            run.world.run(secs(1));
            run.host().call_lobby(LobbyCall::Remove(SeatId::new(2).unwrap()));
        },
        |run| {
            let bot = run.world.add_bot(Quality::steady(100));
            run.world.enter(bot, Entry::Join(run.code));
            run.world.run(secs(1));
            run.world.session(bot).leave(false);
        },
    ];
    for setup in team_games() {
        for visit in visits {
            for stop in [None, Some(World::restart_server as fn(&mut World)), Some(kill)] {
                let mut run = Run::start(1, &setup, 2, 6);
                visit(&mut run);
                run.world.run(secs(2));
                stop.into_iter().for_each(|stop| run.interrupt(stop));
                assert!(run.host().state().players[2].left && !run.host().state().ranked);
                assert_eq!(run.teams(), []);
                assert_eq!(run.world.stored_matches().len(), 1);
                run.begin();
                assert_eq!(run.teams(), [(2, "P0, P1".into())], "the next run is the people's");
            }
        }
    }
}

#[test]
fn a_computer_player_from_the_lobby_leaves_a_run_unranked() {
    for setup in team_games() {
        let mut run = Run::start(1, &setup, 2, 3);
        let ranked = run.teams();
        run.host().call_lobby(LobbyCall::AddComputer);
        run.begin();
        assert!(!run.host().state().ranked);
        assert_eq!(run.teams(), ranked);
    }
}

#[test]
fn a_ranked_run_is_stored_once_through_a_kill_at_any_moment() {
    for setup in team_games() {
        for seed in 0..12 {
            let mut run = Run::start(seed, &setup, 2, 6);
            // In the middle of the run, or around the commit of its result.
            let (least, spread) = if seed < 3 { (ms(0), secs(4)) } else { (ms(4850), ms(200)) };
            let time = least + up_to(&mut run.world.dice, spread);
            run.world.run(time);
            run.interrupt(kill);
            let [(2, row)] = &run.rows()[..] else { panic!("seed {seed}: {:?}", run.teams()) };
            assert_eq!(row.record, run.host().result().unwrap().record);
            run.interrupt(kill);
            run.world.run(secs(10));
            assert_eq!(run.world.stored_matches().len(), 1, "seed {seed}");
            run.world.replay(run.people[1]).unwrap();
        }
    }
}

#[test]
fn each_player_is_awarded_their_own_achievements() {
    let earned = |play: &Play| {
        let mut ids = Vec::new();
        play.confirmed().1.earned_by(play.seat_ids()[0], &mut |it| ids.push(it.id));
        ids
    };
    for setup in team_games() {
        let Run { mut world, people, .. } = Run::start(1, &setup, 2, 600);
        world.find(|world| people.iter().find(|&&who| !earned(world.play(who)).is_empty()));
        world.run(secs(2));
        for who in people {
            let (expected, shelf) = (earned(world.play(who)), world.shelf(who).achievements);
            assert_eq!(shelf.iter().map(|it| &it.id).collect::<Vec<_>>(), expected);
        }
    }
}

//! The daily challenge, from one day into the next.

use arcade_games::{Setup, rescue};
use arcade_protocol::{
    Call, ClientMessage, Command, Daily, DailyAttempt, Day, Entered, Entry, Inputs, Period,
    Refusal, Replay, Request, Response, ServerMessage, Stage, Table, TableQuery, Token,
};
use arcade_server::Config;
use arcade_server::sim::ConnectionId;

use crate::club::{Club, NOON, entered};
use crate::world::secs;

const SETUP: Setup = Setup::Rescue(rescue::Setup {});
const BOARD: &str = "trek-rescue-2026-06-01";
const HOUR: u64 = 60 * 60;

fn begin(club: &mut Club, id: ConnectionId) -> Entered {
    club.enter(id, Entry::Daily(SETUP)).unwrap()
}

/// Lets the ship drift for a second.
fn fly(club: &mut Club, id: ConnectionId, room: &Entered) {
    let (epoch, through) = (room.state.epoch, room.snapshot.tick + 60);
    club.send(id, ClientMessage::Inputs(Inputs { epoch, through, events: vec![] }));
    club.pass(secs(1));
}

/// Lets it drift until it is lost, and gives the run.
fn finish(club: &mut Club, id: ConnectionId, mut room: Entered) -> Option<Token> {
    loop {
        fly(club, id, &room);
        room.snapshot.tick = room.snapshot.tick + 60;
        for message in club.inbox(id).drain(..) {
            if let ServerMessage::State(state) = message
                && let Stage::Over(result) = state.stage
            {
                return result.run;
            }
        }
    }
}

fn daily(club: &mut Club, id: ConnectionId, day: Option<Day>) -> Daily {
    let Response::Daily(daily) = club.ask(id, Request::Daily(day)) else { panic!() };
    daily
}

fn table(club: &mut Club, id: ConnectionId, request: Request) -> Table {
    let Response::Table(table) = club.ask(id, request) else { panic!() };
    table
}

fn continue_cut_off(club: &mut Club, id: ConnectionId) -> Entered {
    let Response::Shelf(shelf) = club.ask(id, Request::Shelf) else { panic!() };
    club.enter(id, Entry::Load(shelf.cut_off[0].id)).unwrap()
}

fn name(club: &mut Club, id: ConnectionId, run: Option<Token>, nickname: &str) -> Response {
    club.ask(id, Request::Name { run: run.unwrap(), nickname: nickname.into() })
}

#[test]
fn a_course_is_one_for_a_server_and_a_day_and_follows_from_neither() {
    let course = |club: &mut Club, key| {
        let id = club.person(key);
        begin(club, id).snapshot.game
    };
    let mut club = Club::new(1);
    let first = course(&mut club, 1);
    club.server.restart();
    assert_eq!(course(&mut club, 2), first);
    assert_ne!(course(&mut Club::new(2), 1), first);
    club.pass(secs(12 * HOUR));
    assert_ne!(course(&mut club, 1), first);
}

#[test]
fn nothing_gives_a_second_try() {
    type Dodge = fn(&mut Club, ConnectionId);
    let dodges: [(&str, Dodge); 2] = [
        ("leaving", |club, id| _ = club.command(id, Command::Leave)),
        ("restarting", |club, id| {
            assert!(matches!(club.command(id, Command::Save), Response::Refused(_)));
            club.command(id, Command::Restart);
            let is_practice =
                |it: &_| matches!(it, ServerMessage::NewMatch { state, .. } if !state.ranked);
            assert!(club.inbox(id).iter().any(is_practice));
        }),
    ];
    for (name, dodge) in dodges {
        let mut club = Club::new(1);
        let first = club.person(1);
        let room = begin(&mut club, first);
        fly(&mut club, first, &room);
        dodge(&mut club, first);
        let second = club.sign_in(1, "Another", false);
        let again = begin(&mut club, second);
        assert_eq!((room.state.ranked, again.state.ranked), (true, false), "{name}");
        assert_eq!(again.snapshot.game, room.snapshot.game);
        assert_eq!(finish(&mut club, second, again), None, "{name}");
        let own = daily(&mut club, second, None).courses.remove(1).own;
        assert!(matches!(own, DailyAttempt::Finished { .. }), "{name}");
    }
}

#[test]
fn there_is_no_practice_until_the_try_is_over() {
    let close = |club: &mut Club, id| _ = club.command(id, Command::Suspend);
    for cut_off in [close, Club::disconnect, |club: &mut Club, _| club.server.restart()] {
        let mut club = Club::new(1);
        let [first, second] = ["Ada", "Another"].map(|name| club.sign_in(1, name, false));
        let room = begin(&mut club, first);
        fly(&mut club, first, &room);
        let refused = club.call(second, Call::Enter(Entry::Daily(SETUP)));
        assert!(matches!(refused, Some(Response::Refused(Refusal::Invalid(_)))), "{refused:?}");
        cut_off(&mut club, first);
        let second = club.sign_in(1, "Another", false);
        let continued = begin(&mut club, second);
        assert_eq!(
            (continued.snapshot.tick, continued.state.ranked),
            (room.snapshot.tick + 60, true)
        );
        assert!(finish(&mut club, second, continued).is_some());
        assert!(!begin(&mut club, second).state.ranked);
    }
}

#[test]
fn a_bot_only_practises() {
    let mut club = Club::new(1);
    let bot = club.sign_in(1, "Bot", true);
    assert!(!begin(&mut club, bot).state.ranked);
    assert_eq!(daily(&mut club, bot, None).courses[1].own, DailyAttempt::Open);
}

#[test]
fn a_try_that_finds_no_room_is_not_spent() {
    let mut config = Config::default();
    config.limits.rooms = 1;
    let mut club = Club::with(1, config);
    let [first, second] = [1, 2].map(|key| club.person(key));
    begin(&mut club, first);
    let refused = club.call(second, Call::Enter(Entry::Daily(SETUP)));
    assert!(matches!(refused, Some(Response::Refused(Refusal::Limit(_)))), "{refused:?}");
    club.command(first, Command::Leave);
    assert!(begin(&mut club, second).state.ranked);
}

#[test]
fn a_continued_try_keeps_its_course_and_its_secret_until_the_day_has_closed() {
    let mut club = Club::new(1);
    let [ada, bo] = [1, 2].map(|key| club.person(key));
    let room = begin(&mut club, ada);
    fly(&mut club, ada, &room);
    assert_eq!(club.ask(bo, Request::Matches), Response::Matches(vec![]));
    club.command(ada, Command::Suspend);
    let room = continue_cut_off(&mut club, ada);
    for (id, nickname, room) in [(ada, "Ada", room), (bo, "Bo", begin(&mut club, bo))] {
        let run = finish(&mut club, id, room);
        assert!(matches!(club.command(id, Command::Replay), Response::Refused(_)));
        name(&mut club, id, run, nickname);
    }
    let rows = table(&mut club, ada, Request::Table(TableQuery::top(BOARD))).rows;
    assert!(rows.len() == 2 && rows.iter().all(|row| !row.has_replay), "{rows:?}");
    assert_eq!(table(&mut club, ada, Request::Table(TableQuery::top("trek-rescue"))).rows, []);
    assert!(matches!(club.ask(ada, Request::Replay(rows[0].run)), Response::Refused(_)));

    club.pass(secs(13 * HOUR));
    let replays = [0, 1].map(|index| match club.ask(ada, Request::Replay(rows[index].run)) {
        Response::Replay(file) => Replay::from_bytes(&file).unwrap(),
        other => panic!("{other:?}"),
    });
    assert_eq!(replays[0].course(), replays[1].course());
    assert_eq!(replays[0].simulate().unwrap().record(), rows[0].record);
    assert_eq!(daily(&mut club, bo, Some(Day::of(NOON))).courses[1].players, 2);

    // Its course can now be brought along, for nothing.
    let race = Entry::Race { setup: SETUP, course: replays[0].course().0 };
    let room = entered(club.call(bo, Call::Enter(race)).unwrap());
    assert_eq!((&room.snapshot.game, room.state.ranked), (&replays[0].start(), false));
    assert_eq!(finish(&mut club, bo, room), None);
}

#[test]
fn a_try_may_end_just_after_midnight_and_no_later() {
    for (minutes, counts) in [(10, true), (21, false)] {
        let mut club = Club::new(1);
        let [paused, cut_off] = [1, 2].map(|key| club.person(key));
        let [room, _] = [paused, cut_off].map(|id| begin(&mut club, id));
        club.command(cut_off, Command::Suspend);
        club.pass(secs(12 * HOUR + minutes * 60));
        assert_eq!(continue_cut_off(&mut club, cut_off).state.ranked, counts);
        assert_eq!(finish(&mut club, paused, room).is_some(), counts);
    }
}

#[test]
fn practice_at_a_past_days_course_spends_no_try_and_no_later_day_is_given_out() {
    let mut club = Club::new(1);
    let (id, day) = (club.person(1), Day::of(NOON));
    let tried = begin(&mut club, id);
    club.command(id, Command::Leave);
    let early = club.call(id, Call::Enter(Entry::DailyOf { setup: SETUP, day: day.plus(1) }));
    assert!(matches!(early, Some(Response::Refused(Refusal::NotFound(_)))), "{early:?}");

    club.pass(secs(12 * HOUR + 60));
    for id in [id, club.person(2)] {
        let room = club.enter(id, Entry::DailyOf { setup: SETUP, day }).unwrap();
        assert_eq!((&room.snapshot.game, room.state.ranked), (&tried.snapshot.game, false));
        assert_eq!(daily(&mut club, id, None).courses[1].own, DailyAttempt::Open);
    }
}

#[test]
fn a_spare_key_brings_no_second_row_as_it_is_paired() {
    let mut club = Club::new(1);
    let [main, spare] = [1, 2].map(|key| club.person(key));
    let runs = [main, spare].map(|id| {
        let room = begin(&mut club, id);
        let run = finish(&mut club, id, room);
        club.command(id, Command::Leave);
        run
    });
    assert!(matches!(name(&mut club, main, runs[0], "Ada"), Response::Placed(_)));
    let Response::PairingCode(code) = club.ask(main, Request::PairingCode) else { panic!() };
    club.ask(spare, Request::Pair(code));
    assert!(matches!(
        name(&mut club, main, runs[1], "Ada"),
        Response::Refused(Refusal::Nickname(_))
    ));
}

#[test]
fn a_streak_counts_days_in_a_row_and_past_periods_keep_their_tables() {
    let mut club = Club::new(1);
    let id = club.person(1);
    let room = club.enter(id, Entry::Start(SETUP)).unwrap();
    let run = finish(&mut club, id, room);
    name(&mut club, id, run, "Ada");
    let streaks = [true, true, true, false, false, true, true].map(|plays| {
        if plays {
            begin(&mut club, id);
        }
        let streak = daily(&mut club, id, None).streak;
        club.pass(secs(24 * HOUR));
        streak
    });
    assert_eq!(streaks, [1, 2, 3, 3, 0, 1, 2]);
    for (period, days_on, rows) in
        [(Period::Day, 0, 1), (Period::Day, 1, 0), (Period::Week, 6, 1), (Period::Week, 7, 0)]
    {
        let query = TableQuery { period, ..TableQuery::top("trek-rescue") };
        let past = Request::PastTable(query, Day::of(NOON).plus(days_on));
        assert_eq!(table(&mut club, id, past).rows.len(), rows, "{period:?} {days_on}");
    }
}

#[test]
fn a_try_outlasts_a_kill_and_still_counts_once() {
    let mut club = Club::new(1);
    let id = club.person(1);
    let mut room = begin(&mut club, id);
    for _ in 0..4 {
        fly(&mut club, id, &room);
        room.snapshot.tick = room.snapshot.tick + 60;
    }
    club.server.kill();

    let id = club.person(1);
    let again = begin(&mut club, id);
    assert_eq!((again.snapshot.tick, again.state.ranked), (room.snapshot.tick, true));
    assert!(finish(&mut club, id, again).is_some());
    club.server.kill();
    let id = club.person(1);
    assert!(!begin(&mut club, id).state.ranked);
}

//! What the people of an evening were shown, and the comparison of that with the database.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use arcade_games::Record;
use arcade_protocol::{Call, Command, MatchResult, Occasion, Replay, Request, Response, Stage};
use arcade_server::sim::Fault;
use sqlx::sqlite::{SqliteConnectOptions, SqliteRow};
use sqlx::{ConnectOptions, Connection, Row};

use super::{CUP, Evening};

/// The first result that anybody was shown of a match or a run.
struct First {
    result: MatchResult,
    is_rated: bool,
    /// The person who was shown it.
    who: usize,
    /// Its place among all results.
    number: usize,
    /// Whether a restore has gone back to before it. It may then be gone, but not be different.
    is_undone: bool,
}

#[derive(Default)]
pub(super) struct Shown {
    /// By their tokens.
    results: BTreeMap<[u8; 16], First>,
    erased: Vec<String>,
    /// How many of both there were at the backup.
    at_backup: (usize, usize),
    /// Those whose player has been erased, and with it their runs.
    pub(super) erased_people: Vec<usize>,
    /// Who has tried to pair with whose key.
    pub(super) paired: Vec<[usize; 2]>,
}

impl Shown {
    pub(super) fn note_backup(&mut self) {
        self.at_backup = (self.results.len(), self.erased.len());
    }

    pub(super) fn note_restore(&mut self) {
        self.results.values_mut().for_each(|it| it.is_undone |= it.number >= self.at_backup.0);
        self.erased.truncate(self.at_backup.1);
    }

    pub(super) fn note_erasure<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        self.erased.extend(names.map(String::from));
    }

    /// Tells whether `who` has been erased, or somebody whom pairings link them with.
    fn is_erased(&self, who: usize) -> bool {
        let mut linked = BTreeSet::from([who]);
        for _ in &self.paired {
            for pair in &self.paired {
                if pair.iter().any(|it| linked.contains(it)) {
                    linked.extend(pair);
                }
            }
        }
        self.erased_people.iter().any(|it| linked.contains(it))
    }
}

impl Evening {
    pub(super) fn note_result(&mut self, who: usize) {
        let person = &mut self.people[who];
        let (Some(line), Some(seat)) = (person.line, &mut person.seat) else { return };
        let Stage::Over(result) = seat.state.stage.clone() else { return seat.is_noted = false };
        if std::mem::replace(&mut seat.is_noted, true) {
            return;
        }
        let (code, occasion) = (seat.code, seat.state.occasion.clone());
        let token = match (seat.state.players.len(), result.run) {
            (1, None) => return,
            (1, Some(run)) => run,
            _ if self.club.closed.contains(&line) => return,
            _ => match self.club.call(line, Call::Command(Command::Replay)) {
                Some(Response::Replay(file)) => Replay::from_bytes(&file).unwrap().course().token(),
                _ => return,
            },
        };
        if !self.shown.results.contains_key(&token.0) {
            let mut missing = self
                .people
                .iter()
                .filter(|it| it.missing_from == Some(code))
                .flat_map(|it| &it.seat);
            // A room that is brought back after its end shows a forfeit from before.
            let has_lost = |it: &super::people::Seat| {
                result.forfeit == Some(it.id) && matches!(it.state.stage, Stage::Playing { .. })
            };
            assert!(!missing.any(has_lost), "somebody lost by failing to return: {result:?}");
            let is_rated = matches!(occasion, Occasion::Duel(wager) if wager.is_rated);
            let first =
                First { result, is_rated, who, number: self.shown.results.len(), is_undone: false };
            self.shown.results.insert(token.0, first);
        }
    }

    fn query(&mut self, statement: &'static str) -> Vec<SqliteRow> {
        let options = SqliteConnectOptions::new().filename(self.data().join("arcade.db"));
        self.club.server.operate(async |_| {
            let mut db = options.connect().await.unwrap();
            let rows = sqlx::query(statement).fetch_all(&mut db).await.unwrap();
            db.close().await.unwrap();
            rows
        })
    }

    /// Between duels, a tournament's screens have the bracket's score.
    pub(super) fn check_brackets_score(&mut self) {
        // The server takes a tournament up once somebody has looked at it.
        let line = self.people.iter().find_map(|it| it.line);
        line.map(|line| self.club.call(line, Call::Request(Request::Bracket(CUP))));
        self.club.follow_operator();
        self.look();
        let is_between = |it: &&super::people::Person| {
            let state = it.seat.as_ref().filter(|_| it.line.is_some()).map(|seat| &seat.state);
            state.is_some_and(|it| {
                matches!((&it.occasion, &it.stage), (Occasion::Tournament(_), Stage::Over(_)))
            })
        };
        let Some(person) =
            self.people.iter().find(is_between).filter(|_| self.fault == Fault::None)
        else {
            return;
        };
        let (line, seat) = (person.line.unwrap(), person.seat.as_ref().unwrap());
        let (code, wins) = (seat.code, seat.state.wins.clone());
        let Response::Bracket(cup) = self.club.ask(line, Request::Bracket(CUP)) else { panic!() };
        if let Some(fixture) = cup.fixtures.iter().find(|it| it.room == Some(code)) {
            assert_eq!(
                wins,
                fixture.score.wins.map(u32::from),
                "the screens and the bracket differ"
            );
        }
    }

    /// No erased name is in any byte of the data folder.
    pub(super) fn check_erased(&self) {
        let files = fs::read_dir(self.data()).unwrap().map(|entry| entry.unwrap().path());
        // Opening SQLite's shared memory would drop this process's locks on it.
        for path in files
            .filter(|it| !it.to_str().unwrap().ends_with("-shm") && !self.shown.erased.is_empty())
        {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            if let Some(at) = self.shown.erased.iter().find_map(|name| text.find(name)) {
                let around = &text.as_bytes()[at.saturating_sub(200)..text.len().min(at + 200)];
                panic!("an erased name is in {}: {}", path.display(), around.escape_ascii());
            }
        }
    }

    /// Tells how many results it has found as they were shown.
    pub(super) fn check_store(&mut self) -> usize {
        self.check_erased();
        let seats = self.query(
            "SELECT token, seat, place, change, player_id, guest_name, nickname_id
             FROM matches JOIN match_players ON match_id = id",
        );
        let runs = self.query("SELECT token, score, time_ms FROM runs");
        let mut intact = 0;
        for (token, First { result, is_rated, who, is_undone, .. }) in &self.shown.results {
            let is_it = |row: &&SqliteRow| row.get::<&[u8], _>("token") == token;
            let stored: Vec<_> = seats.iter().chain(&runs).filter(is_it).collect();
            match (&stored[..], result.run) {
                ([], _) if *is_undone => {}
                ([], Some(_)) if self.shown.is_erased(*who) => {}
                ([], _) => panic!("a result was lost: {result:?}"),
                ([run], Some(_)) => {
                    let Record { score, time_ms, .. } = result.record;
                    let stored = (run.get("score"), run.get("time_ms"));
                    assert_eq!(stored, (score, time_ms), "{result:?} was changed");
                    intact += 1;
                }
                (seats, _) => {
                    check_match(seats, result, *is_rated);
                    intact += 1;
                }
            }
        }
        let wrong_ratings = self.query(
            "SELECT 1 FROM ratings r, (
                 SELECT nickname_id, count(*) AS duels, sum(change) AS moved FROM match_players
                 WHERE change IS NOT NULL GROUP BY nickname_id) m
             WHERE r.nickname_id = m.nickname_id AND (games <> duels OR abs(rating - 1500 - moved) > 1)",
        );
        assert!(wrong_ratings.is_empty(), "a rating is not the sum of its duels");
        intact
    }
}

fn check_match(seats: &[&SqliteRow], shown: &MatchResult, is_rated: bool) {
    for row in seats {
        let seat = arcade_games::SeatId::new(row.get::<u8, _>("seat").into()).unwrap();
        assert_eq!(row.get::<u8, _>("place"), shown.placings.of(seat), "{shown:?} was changed");
        let was_rated = row.get::<Option<i64>, _>("change").is_some();
        // A rating is a nickname's. An erased player has none, nor has one whose name was banned before
        // it could become theirs.
        let is_nameless = row.get::<Option<i64>, _>("player_id").is_none()
            || row
                .get::<Option<&str>, _>("guest_name")
                .and(row.get::<Option<i64>, _>("nickname_id"))
                .is_some();
        assert_eq!(
            was_rated,
            is_rated && !is_nameless,
            "{shown:?} was shown with is_rated {is_rated}"
        );
    }
}

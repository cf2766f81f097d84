//! What the first program with protocol 2 stored still opens.
//!
//! `release-2/` is a data folder that commit 716683c wrote, on 1 January 2027. It is never written
//! again. Its server was stopped in mid-play while the database was locked, so the database holds
//! an older checkpoint of each room, and the spool file what came after:
//!
//! | Players | In the database | In the spool |
//! |---|---|---|
//! | Zoë | A run, a daily's run and a save | |
//! | Ann, Bo | A rated duel's result | |
//! | Gus; Ida | A solo game; a daily's try | Further on |
//! | Jo; Cy, Di | A duel that waits; a rated one in play | Further on |
//! | Oz, Pat; Quin, Rex | A party's lobby; one in play | Further on |
//! | Kim, Ned; Lee, Max | A tournament's two duels in play | Further on; Lee has won |
//! | Ed, Flo; Xia, Yan | Rated duels in play | Ed has won; Xia has won, and the room is closed |
//! | Hal; Wes | Solo games | A run; a run, and the room is closed |
//! | Tia; Uma; Val | Solo games | Cut off; saved; thrown away |
//!
//! `seats.json` is what the players of the unfinished matches had last been told.

use std::fs;
use std::path::{Path, PathBuf};

use arcade_client::Profile;
use arcade_games::nightmare::MazeFile;
use arcade_protocol::{
    Call, Entered, Entry, HistoryQuery, HistoryScope, Occasion, Replay, Request, Response, Shelf,
    Stage, TableQuery, Token, TournamentId,
};
use data_encoding::BASE64;
use serde::Deserialize;
use tempfile::TempDir;

use crate::support::*;

const SPOOL: &str = "unstored-1798826884-3kkrGp.v1.jsonl";
/// The numbers of players' keys.
const ZOE: u8 = 1;
const ED: u8 = 7;
const HAL: u8 = 10;
const TIA: u8 = 22;
const UMA: u8 = 23;
const VAL: u8 = 24;
const WES: u8 = 25;

#[derive(Deserialize)]
struct Seat {
    name: String,
    key: u8,
    code: String,
    token: Token,
    tick: u32,
    score: i32,
}

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/release-2").join(name)
}

fn folder_with(names: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in names {
        fs::copy(released(name), folder.path().join(name)).unwrap();
    }
    folder
}

async fn ask(server: &Served, key: u8, request: Request) -> Response {
    Wire::signed_in(&server.address, key).await.call(Call::Request(request)).await
}

async fn shelf(server: &Served, key: u8) -> Shelf {
    match ask(server, key, Request::Shelf).await {
        Response::Shelf(shelf) => shelf,
        other => panic!("no shelf: {other:?}"),
    }
}

/// The public matches, oldest first. Each one's replay must lead to its end.
async fn matches(server: &Served) -> Vec<String> {
    let all = HistoryQuery { of: HistoryScope::Everybody, before: None, limit: 20 };
    let Response::History(page) = ask(server, ZOE, Request::History(all)).await else {
        panic!("no history")
    };
    for played in &page.items {
        check_replay(ask(server, ZOE, Request::MatchReplay(played.id)).await);
    }
    page.items.iter().rev().map(|it| it.kind() + ": " + &it.headline()).collect()
}

#[track_caller]
fn check_replay(response: Response) {
    let Response::Replay(file) = response else { panic!("no replay: {response:?}") };
    Replay::from_bytes(&file).unwrap().simulate().unwrap();
}

/// Takes each seat back, and checks that its room is of the kind that it was.
async fn rejoin_all(server: &Served) -> Vec<(Seat, Entered)> {
    let seats: Vec<Seat> =
        serde_json::from_slice(&fs::read(released("seats.json")).unwrap()).unwrap();
    let mut rooms = Vec::new();
    for seat in seats {
        // Each leaves again before the next comes, so that no match goes on.
        let mut wire = Wire::named(&server.address, seat.key, Some(&seat.name)).await;
        let rejoin = Entry::Rejoin { code: seat.code.parse().unwrap(), token: seat.token };
        let room = match wire.call(Call::Enter(rejoin)).await {
            Response::Entered(room) => *room,
            other => panic!("{}: {other:?}", seat.name),
        };
        let state = &room.state;
        let is_as_it_was = match (seat.name.as_str(), &state.occasion) {
            ("Gus", Occasion::Plain) => state.ranked,
            ("Ida", Occasion::Daily(day)) => day.to_string() == "2027-01-01",
            ("Jo", Occasion::Duel(_)) => state.stage == Stage::Waiting,
            ("Cy" | "Di", Occasion::Duel(wager)) => wager.is_rated,
            ("Kim" | "Ned", Occasion::Tournament(billing)) => billing.round == "Semi-final",
            ("Oz" | "Pat", _) => state.lobby.is_some() && state.stage == Stage::Waiting,
            ("Quin" | "Rex", _) => state.lobby.as_ref().is_some_and(|it| it.computers.len() == 1),
            _ => false,
        };
        assert!(is_as_it_was && !matches!(state.stage, Stage::Over(_)), "{}: {state:?}", seat.name);
        rooms.push((seat, room));
    }
    assert_eq!(rooms.len(), 11);
    rooms
}

#[tokio::test]
async fn its_database_opens_whole() {
    let folder = folder_with(&["arcade.db"]);
    let server = Served::in_folder(folder.path(), "");
    let admin = |args: &[&str]| succeeds(arcade(folder.path(), &["admin"]).args(args));

    for (board, score) in [("snake", 2), ("snake-term-2027-01-01", 420)] {
        let Response::Table(table) =
            ask(&server, ZOE, Request::Table(TableQuery::top(board))).await
        else {
            panic!("no table {board}")
        };
        let [row] = &table.rows[..] else { panic!("{table:?}") };
        assert_eq!((row.nickname.as_str(), row.record.score, row.is_own), ("Zoë", score, true));
    }
    assert_eq!(matches(&server).await, ["rated duel: Ann beat Bo"]);
    let [save] = &shelf(&server, ZOE).await.saves[..] else { panic!("no save") };
    let mut wire = Wire::signed_in(&server.address, ZOE).await;
    let Response::Entered(room) = wire.call(Call::Enter(Entry::Load(save.id))).await else {
        panic!("the save does not load")
    };
    assert_eq!((&room.snapshot.game.record(), room.state.ranked), (&save.record, true));

    // The last is what that commit made of an IPv4 address in IPv6's notation.
    let bans = "player Cheater: speed hack\naddress 203.0.113.0/24 until 9000-01-01 00:00 UTC\n\
                address 2001:db8:0:1::/64\naddress ::/64\n";
    assert_eq!(admin(&["bans"]), bans);
    admin(&["unban", "Cheater"]);
    for range in ["203.0.113.0/24", "2001:db8:0:1::/64", "::/64"] {
        admin(&["unban", "--address", range]);
    }
    assert_eq!(admin(&["bans"]), "no bans\n");
    let Response::Table(table) = ask(&server, ZOE, Request::Table(TableQuery::top("snake"))).await
    else {
        panic!("no table")
    };
    assert_eq!(table.rows.len(), 2);
    for row in table.rows {
        check_replay(ask(&server, ZOE, Request::Replay(row.run)).await);
    }
}

#[tokio::test]
async fn its_rooms_come_back_from_the_checkpoints_in_its_database() {
    let folder = folder_with(&["arcade.db"]);
    for (seat, room) in rejoin_all(&Served::in_folder(folder.path(), "")).await {
        assert_eq!(room.snapshot.tick.0 > 0, seat.tick > 0, "{}", seat.name);
    }
}

#[tokio::test]
async fn its_rooms_come_back_from_its_spool_with_no_tick_lost() {
    let folder = folder_with(&["arcade.db", SPOOL]);
    for (seat, room) in rejoin_all(&Served::in_folder(folder.path(), "")).await {
        let found = (room.snapshot.tick.0, room.snapshot.game.record().score);
        assert_eq!(found, (seat.tick, seat.score), "{}", seat.name);
    }
}

#[tokio::test]
async fn the_results_in_its_spool_are_stored_once_however_often_it_is_read() {
    let folder = folder_with(&["arcade.db"]);
    for _ in 0..2 {
        fs::copy(released(SPOOL), folder.path().join(SPOOL)).unwrap();
        let server = Served::in_folder(folder.path(), "");
        eventually(async || !folder.path().join(SPOOL).exists()).await;

        // The scores of each player's runs, saves and cut-off games.
        for (key, kept) in [
            (HAL, [&[4][..], &[], &[]]),
            (WES, [&[3], &[], &[]]),
            (UMA, [&[], &[4], &[]]),
            (TIA, [&[], &[], &[3]]),
            (VAL, [&[], &[], &[]]),
        ] {
            let Shelf { unnamed, saves, cut_off, .. } = shelf(&server, key).await;
            let runs: Vec<_> = unnamed.iter().map(|it| it.record.score).collect();
            let [saves, cut_off] =
                [saves, cut_off].map(|games| games.iter().map(|it| it.record.score).collect());
            assert_eq!([runs, saves, cut_off], kept, "key {key}");
        }
        let stored = [
            "rated duel: Ann beat Bo",
            "rated duel: Ed beat Flo",
            "rated duel: Xia beat Yan",
            "duel: Lee beat Max",
        ];
        assert_eq!(matches(&server).await, stored);
        let Response::Career(career) = ask(&server, ED, Request::Career("Ed".into())).await else {
            panic!("no career")
        };
        assert_eq!(career.standing.unwrap().games, 1);
        assert_eq!(career.achievements, ["snake-duel"]);
        let Response::Bracket(cup) = ask(&server, ED, Request::Bracket(TournamentId(1))).await
        else {
            panic!("no bracket")
        };
        assert_eq!(cup.describe(&cup.fixtures[1]), "Match 2: Lee 1 - 0 Max");
        assert!(cup.fixtures[0].due().is_some());
    }
}

/// The client's own tests look into the settings, the passwords and the logbook.
#[test]
fn its_players_files_read() {
    let folder = folder_with(&["player.key", "settings.toml", "passwords.json"]);
    let (profile, errors) = Profile::open(folder.path());
    assert!(errors.is_empty(), "{errors:?}");
    assert_eq!(profile.credentials().identity.unwrap().key(), identity(ZOE).key());

    for (name, score) in [("ghosts/term-1.txt", 550), ("ghosts/trek-rescue.txt", 1305)] {
        let file = BASE64.decode(&fs::read(released(name)).unwrap()).unwrap();
        assert_eq!(Replay::from_bytes(&file).unwrap().simulate().unwrap().record().score, score);
    }

    let linked = MazeFile::from_link(&fs::read_to_string(released("maze.link")).unwrap()).unwrap();
    let files: Vec<_> = fs::read_dir(released("mazes")).unwrap().collect();
    assert_eq!((files.len(), linked.maze.summary().enemies), (5, 1));
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        let read = MazeFile::parse(&MazeFile::decode(&fs::read(&path).unwrap()).unwrap()).unwrap();
        assert_eq!((&read.maze, read.title.as_str()), (&linked.maze, "다락방"), "{path:?}");
    }
}

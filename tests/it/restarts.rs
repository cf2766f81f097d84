//! The real program is stopped or killed, and its matches go on in the next one.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use arcade_client::{Credentials, Failure, Headless, Play};
use arcade_games::snake::{self, Rival, Skill};
use arcade_games::{Agent, Dice, SeatId, Setup, party, trek};
use arcade_protocol::v2::LobbyCall;
use arcade_protocol::{ClientMessage, Command, Entry, Phase, Refusal, Tick};
use futures_util::future::join_all;
use sqlx::{Connection, Executor};
use tokio::time::sleep;

use crate::support::*;

const FLAGS: &str = "--max-match-seconds 15 --http-requests-per-minute 100000";

/// Ends `server` by `signal`, and starts another on its port.
fn replace(server: &mut Served, folder: &Path, signal: &str) {
    assert_eq!(server.process.end_by(signal).success(), signal == "TERM");
    *server = Served::in_folder(folder, &format!("{FLAGS} --listen {}", server.host));
}

async fn until_stored(folder: &Path, rooms: i64) {
    let mut db = database(folder).await;
    let count = || sqlx::query_scalar::<_, i64>("SELECT count(*) FROM checkpoints");
    eventually(async || count().fetch_one(&mut db).await.unwrap() == rooms).await;
}

#[tokio::test]
async fn a_client_of_protocol_1_rejoins_its_duel_and_its_solo_game_with_new_luck() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), "");
    let mut wires = join_all([1, 2, 3].map(|key| server.wire(key))).await;
    let solo = wires[0].enter(Entry::Start(single())).await;
    let game = wires[0].play_on(&solo, 3, &[]).await;
    let host = wires[1].enter(Entry::Host(dual())).await;
    let guest = wires[2].enter(Entry::Join(host.code)).await;

    replace(&mut server, folder.path(), "TERM");

    let mut again = Vec::new();
    for (key, seated) in (1..).zip([&solo, &host, &guest]) {
        let mut wire = server.wire(key).await;
        let back =
            wire.enter(Entry::Rejoin { code: seated.code, token: seated.token.unwrap() }).await;
        assert_eq!(back.round.number, seated.round.number);
        assert!(back.round.luck.iter().all(|luck| !seated.round.luck.contains(luck)));
        again.push((wire, back));
    }
    assert!(again[0].1.round.game == game && again[0].1.status.ranked);
    assert!(matches!(again[2].1.status.phase, Phase::Playing { .. }));
}

#[tokio::test]
async fn a_rejoin_waits_for_a_database_that_was_locked_through_the_restart() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::in_folder(folder.path(), "");
    let mut db = database(folder.path()).await;
    db.execute("BEGIN IMMEDIATE").await.unwrap();
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    wire.play_on(&seated, 3, &[]).await;

    replace(&mut server, folder.path(), "TERM");

    let mut wire = server.wire(1).await;
    let rejoin = wire.enter(Entry::Rejoin { code: seated.code, token: seated.token.unwrap() });
    let unlock = async {
        sleep(Duration::from_millis(300)).await;
        db.close().await.unwrap();
    };
    assert_eq!(tokio::join!(rejoin, unlock).0.round.tick, Tick(3));
}

#[tokio::test]
async fn a_second_server_on_the_folder_takes_no_room_from_one_that_runs() {
    let folder = tempfile::tempdir().unwrap();
    let first = Served::in_folder(folder.path(), "");
    let mut host = first.wire(1).await;
    let code = host.enter(Entry::Host(dual())).await.code;
    until_stored(folder.path(), 1).await;

    let second = Served::in_folder(folder.path(), "");
    let mut wire = second.wire(2).await;
    wire.send(ClientMessage::Enter(Entry::Join(code))).await;
    assert_eq!(wire.refusal().await, Refusal::UnknownRoom(code));

    host.command(Command::Leave).await;
    until_stored(folder.path(), 0).await;
}

#[tokio::test]
async fn a_damaged_checkpoint_costs_only_its_own_room() {
    for damage in [
        "checkpoints SET image = '{'",
        "checkpoints SET image = replace(image, '[0,0]', '[]')",
        "checkpoint_pieces SET piece = x'00'",
        "checkpoint_pieces SET number = 1",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Served::in_folder(folder.path(), "");
        let mut hosts = join_all([1, 2].map(|key| server.wire(key))).await;
        let codes =
            join_all(hosts.iter_mut().map(async |it| it.enter(Entry::Host(dual())).await.code))
                .await;
        assert!(server.process.end_by("TERM").success());
        let damage = format!("UPDATE {damage} WHERE code = '{}'", codes[0]);
        database(folder.path()).await.execute(sqlx::AssertSqlSafe(damage)).await.unwrap();

        let server = Served::in_folder(folder.path(), "");
        let mut wire = server.wire(3).await;
        wire.send(ClientMessage::Enter(Entry::Join(codes[0]))).await;
        assert_eq!(wire.refusal().await, Refusal::UnknownRoom(codes[0]));
        wire.enter(Entry::Join(codes[1])).await;
        until_stored(folder.path(), 1).await;
    }
}

/// What the clients of a busy server have seen.
#[derive(Default)]
struct Crowd {
    /// How often one has got its seat back.
    returns: Cell<usize>,
    most_seconds_lost: Cell<f64>,
    /// Whether to ask for no more matches.
    is_closing: Cell<bool>,
    /// By nickname, once it has ended its last match.
    wins: RefCell<HashMap<String, u32>>,
}

impl Crowd {
    /// Plays one match after another.
    async fn play(&self, mut client: Headless, nickname: String) {
        let play = client.session.play_mut().unwrap();
        let (room, seat) = ((play.code(), play.seat_ids().to_vec()), play.seat_ids()[0]);
        play.set_agent(seat, agent(play.setup(), seat));
        let (mut lost_at, mut next_ask) = (None, std::time::Instant::now());
        let mut follow = |play: &mut Play| {
            assert_eq!((play.closed(), play.desyncs()), (None, 0));
            assert_eq!((play.code(), play.seat_ids()), (room.0, &room.1[..]));
            if play.is_reconnecting() {
                lost_at = Some(play.confirmed().0);
            } else if let Some(before) = lost_at.take() {
                let lost = f64::from(before.since(play.confirmed().0))
                    / f64::from(play.spec().ticks_per_second);
                self.most_seconds_lost.set(self.most_seconds_lost.get().max(lost));
                self.returns.set(self.returns.get() + 1);
            } else if self.is_closing.get() {
                let wins = play.result().map(|_| play.state().wins[seat.index()]);
                self.wins.borrow_mut().remove(&nickname);
                self.wins.borrow_mut().extend(wins.map(|wins| (nickname.clone(), wins)));
            } else if !play.is_running() && next_ask.elapsed() > Duration::from_millis(500) {
                next_ask = std::time::Instant::now();
                match play.spec().has_lobby {
                    true => play.call_lobby(LobbyCall::StartAll),
                    false if play.result().is_some() => play.command(Command::Restart),
                    false => {}
                }
            }
            None::<()>
        };
        // Only a party's host can start it.
        while let Err(Failure::Refused(Refusal::Invalid(_))) =
            client.until(|session, _| follow(session.play_mut()?)).await
        {}
        panic!("{nickname} has stopped");
    }
}

fn agent(setup: &Setup, seat: SeatId) -> Box<dyn Agent> {
    match setup {
        Setup::Party(_) => Box::new(party::Computer::new(Skill::Easy, seat.index() as u64)),
        Setup::Trek(_) => Box::new(trek::Autopilot::new(trek::Style::Simple)),
        _ => Box::new(Rival::new(Skill::Easy, seat.index() as u64)),
    }
}

/// Each table has a rated duel, a party of three and a solo game.
async fn gather(server: &Served, tables: u8) -> Vec<(Headless, String)> {
    let (mut clients, party) = (Vec::new(), Setup::Party(party::Setup::default()));
    for width in 12..12 + tables {
        let duel = Setup::Snake(snake::Setup {
            width,
            height: 8,
            ..snake::Setup::standard(snake::Mode::Dual)
        });
        let rooms = [
            (Entry::Quick(duel), 2),
            (Entry::Host(party.clone()), 3),
            (Entry::Start(Setup::Trek(trek::Setup {})), 1),
        ];
        for (mut entry, players) in rooms {
            for _ in 0..players {
                let (key, nickname) = (
                    clients.len() as u8,
                    "w".repeat(clients.len() / 10 + 1) + &(clients.len() % 10).to_string(),
                );
                let credentials =
                    Credentials { nickname: Some(nickname.clone()), ..credentials(key) };
                let mut client = Headless::new(server.address.clone(), credentials);
                soon(client.enter(entry.clone())).await.unwrap();
                entry = Entry::Join(client.session.play().unwrap().code());
                clients.push((client, nickname));
            }
        }
    }
    clients
}

async fn stop_under_load(tables: u8, signals: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, crowd) = (Served::in_folder(folder.path(), FLAGS), Crowd::default());
    let clients = gather(&server, tables).await;
    let (count, mut dice) = (clients.len(), Dice::new(1));
    let playing = join_all(clients.into_iter().map(|(client, name)| crowd.play(client, name)));
    let stopping = async {
        sleep(Duration::from_secs(4)).await;
        for (stops, &signal) in (1..).zip(signals) {
            sleep(Duration::from_millis(dice.roll(7000).into())).await;
            replace(&mut server, folder.path(), signal);
            let returns = crowd.returns.get();
            eventually(async || crowd.returns.get() >= returns + count).await;
            assert!(signals[..stops].contains(&"KILL") || crowd.most_seconds_lost.get() == 0.0);
        }
        sleep(Duration::from_secs(2)).await;
        crowd.is_closing.set(true);
        sleep(Duration::from_secs(2)).await;
        eventually(async || crowd.wins.borrow().len() == count).await;
    };
    tokio::select! {
        _ = playing => {}
        () = stopping => {}
    }
    assert!(server.process.end_by("TERM").success());
    check_results(folder.path(), &crowd.wins.take()).await;
    println!(
        "{count} clients lost at most {} s to {} stops",
        crowd.most_seconds_lost.get(),
        signals.len()
    );
}

/// The store has each win that a room has counted, once, and has rated each duel once.
async fn check_results(folder: &Path, wins: &HashMap<String, u32>) {
    let db = &mut database(folder).await;
    let stored = sqlx::query_as(
        "SELECT name, sum(place = 1 AND (SELECT count(*) FROM match_players o
                                         WHERE o.match_id = m.match_id AND place = 1) = 1),
                count(m.rating) = coalesce((SELECT games FROM ratings WHERE nickname_id = n.id), 0)
         FROM match_players m JOIN nicknames n ON n.id = nickname_id GROUP BY name",
    );
    let stored: Vec<(String, u32, bool)> = stored.fetch_all(&mut *db).await.unwrap();
    assert_eq!(stored.len(), wins.len() / 6 * 5);
    for (name, stored_wins, is_rated_once) in stored {
        assert_eq!((stored_wins, is_rated_once), (wins[&name], true), "{name}");
    }
    let counts = sqlx::query_as(
        "SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM runs), (SELECT sum(games) / 2 FROM ratings)",
    );
    let (matches, runs, rated): (u32, u32, u32) = counts.fetch_one(db).await.unwrap();
    println!("{matches} matches, {rated} of them rated, and {runs} runs are stored");
    assert!(rated > 0 && runs > 0);
}

#[tokio::test]
async fn clients_go_on_by_themselves_after_a_stop_and_after_a_kill() {
    stop_under_load(1, &["TERM", "KILL"]).await;
}

#[tokio::test]
#[ignore = "needs about four minutes"]
async fn fifty_kills_under_load_lose_no_match_and_store_none_twice() {
    stop_under_load(15, &["KILL"; 50]).await;
}

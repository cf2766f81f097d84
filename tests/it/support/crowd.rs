//! Players who go on through whatever happens to their servers, and keep count.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use arcade_client::{Credentials, Failure, Headless, Play};
use arcade_games::{Setup, Skill, party, snake, trek};
use arcade_protocol::{Command, Entry, LobbyCall, Refusal, ServerAddress};
use futures_util::future::join_all;
use sqlx::{AnyConnection, Connection};
use tokio::time::sleep;

use super::{credentials, eventually, soon};

/// What the clients of a busy server have seen.
#[derive(Default)]
pub(crate) struct Crowd {
    /// How often one has got its seat back.
    pub(crate) returns: Cell<usize>,
    pub(crate) most_seconds_lost: Cell<f64>,
    /// The nicknames of those whose line is down.
    pub(crate) away: RefCell<HashSet<String>>,
    /// Whether to ask for no more matches.
    is_closing: Cell<bool>,
    /// By nickname, once it has ended its last match.
    wins: RefCell<HashMap<String, u32>>,
}

impl Crowd {
    /// Lets `clients` play during `trouble`, and then finish their matches.
    pub(crate) async fn play_through(
        &self,
        clients: Vec<(Headless, String)>,
        trouble: impl Future<Output = ()>,
    ) {
        let count = clients.len();
        let playing = join_all(clients.into_iter().map(|(client, name)| self.play(client, name)));
        let ending = async {
            sleep(Duration::from_secs(4)).await;
            // Those who were seated first may have timed out while the others were.
            self.returns.set(0);
            trouble.await;
            sleep(Duration::from_secs(2)).await;
            self.is_closing.set(true);
            sleep(Duration::from_secs(2)).await;
            eventually(async || self.wins.borrow().len() == count).await;
        };
        tokio::select! {
            _ = playing => {}
            () = ending => {}
        }
    }

    /// Plays one match after another.
    async fn play(&self, mut client: Headless, nickname: String) {
        let play = client.session.play_mut().unwrap();
        let (room, seat) = ((play.code(), play.seat_ids().to_vec()), play.seat_ids()[0]);
        play.set_agent(seat, play.setup().computer(Skill::Easy, seat.index() as u64));
        let (mut lost_at, mut next_ask) = (None, std::time::Instant::now());
        let mut follow = |play: &mut Play| {
            assert_eq!((play.closed(), play.desyncs()), (None, 0));
            assert_eq!((play.code(), play.seat_ids()), (room.0, &room.1[..]));
            if play.is_reconnecting() {
                lost_at = Some(play.confirmed().0);
                self.away.borrow_mut().insert(nickname.clone());
            } else if let Some(before) = lost_at.take() {
                let lost = f64::from(before.since(play.confirmed().0))
                    / f64::from(play.spec().ticks_per_second);
                self.most_seconds_lost.set(self.most_seconds_lost.get().max(lost));
                self.returns.set(self.returns.get() + 1);
                self.away.borrow_mut().remove(&nickname);
            } else if self.is_closing.get() {
                let wins = play.result().map(|_| play.state().wins[seat.index()]);
                self.wins.borrow_mut().remove(&nickname);
                self.wins.borrow_mut().extend(wins.map(|wins| (nickname.clone(), wins)));
            } else if !play.is_running() && next_ask.elapsed() > Duration::from_millis(500) {
                next_ask = std::time::Instant::now();
                match play.spec().has_lobby() {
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

/// Each table has a rated duel, a party of three and a solo game. The tables take turns at the `servers`.
pub(crate) async fn gather(servers: &[ServerAddress], tables: u8) -> Vec<(Headless, String)> {
    let (mut clients, party) = (Vec::new(), Setup::Party(party::Setup::default()));
    for (width, server) in (12..12 + tables).zip(servers.iter().cycle()) {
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
                let mut client = Headless::new(server.clone(), credentials);
                soon(client.enter(entry.clone())).await.unwrap();
                entry = Entry::Join(client.session.play().unwrap().code());
                clients.push((client, nickname));
            }
        }
    }
    clients
}

/// The store has each win that a room has counted, once, and has rated each duel once.
pub(crate) async fn check_results(database: &str, crowd: &Crowd) {
    sqlx::any::install_default_drivers();
    let (db, wins) = (&mut AnyConnection::connect(database).await.unwrap(), crowd.wins.take());
    let stored = sqlx::query_as(
        "SELECT name, count(*) FILTER (WHERE place = 1 AND 1 = (
                    SELECT count(*) FROM match_players o WHERE o.match_id = m.match_id AND place = 1)),
                count(m.rating) - coalesce((SELECT games FROM ratings WHERE nickname_id = n.id), 0)
         FROM match_players m JOIN nicknames n ON n.id = nickname_id GROUP BY n.id",
    );
    let stored: Vec<(String, i64, i64)> = stored.fetch_all(&mut *db).await.unwrap();
    assert_eq!(stored.len(), wins.len() / 6 * 5);
    for (name, stored_wins, unrated) in stored {
        assert_eq!((stored_wins, unrated), (wins[&name].into(), 0), "{name}");
    }
    let counts = sqlx::query_as(
        "SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM runs), (SELECT count(rating) / 2 FROM match_players)",
    );
    let (matches, runs, rated): (i64, i64, i64) = counts.fetch_one(db).await.unwrap();
    println!("{matches} matches, {rated} of them rated, and {runs} runs are stored");
    assert!(rated > 0 && runs > 0);
}

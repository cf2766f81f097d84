//! One suite for both databases. The tests on PostgreSQL run under Debian's `pg_virtualenv -t`, which
//! gives them a cluster that is thrown away.

mod faults;
mod nodes;
mod races;
mod records;
mod teams;

use std::sync::Arc;

use arcade_games::{Record, SeatId};
use arcade_protocol::{
    BoardId, Cause, Ladder, Nickname, PlayerKey, RoomCode, RunRank, Secret, TableQuery, Timestamp,
    Token,
};
use arcade_rooms::{Change, Entrant, Match, Owner, Peer, Receipt, Run, StoredGame, Write};
use serde_json::json;
use sqlx::{Connection, Executor};
use tempfile::TempDir;

use super::{DatabaseUrl, Reader, Result, Store, Writer};
use crate::admin::Operator;

/// A Wednesday.
const NOW: Timestamp = Timestamp(1_800_480_000 + 40_000);

/// Makes two tests of each `async fn(Database)`.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod sqlite {$(
            #[tokio::test]
            async fn $test() {
                super::$test(super::Database::sqlite()).await;
            }
        )*}

        mod postgres {$(
            #[tokio::test]
            #[ignore = "needs pg_virtualenv"]
            async fn $test() {
                super::$test(super::Database::postgres().await).await;
            }
        )*}
    };
}
use on_both;

/// An empty one, which is not migrated yet.
enum Database {
    Folder(TempDir),
    Shared(DatabaseUrl),
}

impl Database {
    fn sqlite() -> Self {
        Self::Folder(tempfile::tempdir().unwrap())
    }

    async fn postgres() -> Self {
        std::env::var("PG_CLUSTER_CONF_ROOT").expect("this runs under `pg_virtualenv -t`");
        let name = format!("test_{}", u128::from_le_bytes(Secret::random().token().0));
        let mut db = sqlx::PgConnection::connect("postgres://").await.unwrap();
        db.execute(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"))).await.unwrap();
        Self::Shared(DatabaseUrl::parse(&format!("postgres:///{name}")).unwrap())
    }

    /// One more server's store.
    async fn open(&self) -> Store {
        let store = match self {
            Self::Folder(folder) => Store::open(folder.path()).await.unwrap(),
            Self::Shared(url) => Store::connect(url, None).await.unwrap(),
        };
        store.process().hold_rooms().unwrap();
        if let Some(node) = store.process().node() {
            store.write().await.join(node, "node.test", "").await.unwrap();
        }
        store
    }
}

impl Store {
    async fn read(&self) -> Reader {
        self.reader(Peer::SERVER).await
    }

    async fn write(&self) -> Writer {
        self.writer(Peer::SERVER).await.unwrap()
    }

    fn operator(&self) -> Operator<'_> {
        Operator { store: self, now: NOW }
    }

    async fn put(&self, player: Option<u8>, change: Change) -> Result<Receipt> {
        let write = Arc::new(Write::new(player.map(owner), change));
        Ok(self.write().await.commit(&[(NOW, write)], u64::MAX).await?[0])
    }

    async fn claim(&self, player: u8, nickname: &str) -> Result<()> {
        self.write().await.claim(&owner(player), &name(nickname), &|_| Ok(())).await.map(drop)
    }

    /// Gives the day's secret, and the game's token if it is the try that counts.
    async fn begin_attempt(&self, board: BoardId) -> Result<(Secret, Option<Token>)> {
        let Change::Game(game) = game(0, true) else { unreachable!() };
        let game = StoredGame { token: Secret::random().token(), daily: board.daily, ..game };
        self.write()
            .await
            .begin_attempt(board, Secret::random(), Some(&owner(1)), NOW, |_| Ok(game))
            .await
    }

    /// Stores the run of a new game, and names it.
    async fn score(&self, player: u8, nickname: &str, board: &str, merit: i32) -> Result<RunRank> {
        let token = Secret::random().token();
        self.put(Some(player), run(token, board, merit)).await?;
        self.write().await.name_run(key(player), token, &name(nickname), &|_| Ok(())).await
    }

    async fn top(&self, board: &str) -> Vec<(String, i32)> {
        let table = self.read().await.table(&TableQuery::top(board), None, None, NOW).await;
        table.unwrap().rows.into_iter().map(|row| (row.nickname, row.record.score)).collect()
    }
}

fn key(player: u8) -> PlayerKey {
    PlayerKey([player; 32])
}

fn owner(player: u8) -> Owner {
    Owner { key: key(player), dialled: "node.test:1".into(), last_erasure: 0 }
}

fn name(text: &str) -> Nickname {
    text.parse().unwrap()
}

fn record(merit: i32) -> Record {
    Record { merit: merit.into(), score: merit, time_ms: u32::MAX, extras: Default::default() }
}

fn run(token: Token, board: &str, merit: i32) -> Change {
    Change::Run(Run { token, board: board.into(), record: record(merit), file: vec![0; 100] })
}

fn game(token: u8, cut_off: bool) -> Change {
    let (token, rules, record) = (Token([token; 16]), "snake".into(), record(3));
    Change::Game(StoredGame {
        token,
        cut_off,
        ranked: true,
        rules,
        daily: None,
        record,
        file: token.0[..1].into(),
    })
}

/// Of the first player's solo game with token 7.
fn checkpoint(code: RoomCode, is_fixture: bool) -> Change {
    let head = json!({ "image": json!(Token([7; 16])).to_string(), "is_awaited": true, "is_last": false,
                       "strikes": 0, "soloist": key(1), "is_fixture": is_fixture });
    let kept = json!({ "code": code, "head": head, "first_piece": 0, "pieces": ["AQ==", "Ag=="] });
    Change::Checkpoint(serde_json::from_value(kept).unwrap())
}

/// A rated duel that the first has won.
fn duel(token: u8, players: [(u8, &str); 2]) -> Change {
    let entrant = |(seat, (player, name)): (SeatId, (u8, &str))| Entrant {
        seat,
        place: seat.index() as u8 + 1,
        owner: Some(owner(player)),
        name: Some(name.into()),
        nickname_id: None,
        rating: None,
        bot: false,
    };
    Change::Match(Match {
        token: Token([token; 16]),
        game: "snake".into(),
        is_public: true,
        is_duel: true,
        ladder: Some(Ladder::People),
        cause: Cause::Rules,
        time_ms: 9,
        entrants: SeatId::all().zip(players).map(entrant).collect(),
        file: vec![2; 100],
        team: None,
    })
}

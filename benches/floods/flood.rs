//! The floods. Each stays within the server's default limits, or ignores its refusals.

use std::cell::Cell;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result};
use arcade_games::nightmare::{self, Difficulty, Maze};
use arcade_games::snake::Mode;
use arcade_games::{Input, Key, SeatId, Setup};
use arcade_protocol::limits::HORIZON_SECONDS;
use arcade_protocol::{
    Call, ClientMessage, Command, Encoding, Entry, Hello, Identity, Recording, Request, Response,
    RoomState, RunId, Secret, ServerMessage, Stage, TableQuery, Timestamp,
};
use clap::ValueEnum;
use futures_util::StreamExt;
use futures_util::future::{join_all, pending, try_join_all};
use sqlx::{Executor, SqliteConnection};
use tokio::time::{MissedTickBehavior, interval, sleep};

use crate::client::{Client, unnumbered};
use crate::steps::{ask, call, enter, keys, newest_save, save, snake};

const CONNECTIONS: u32 = 200;
const CALLS_PER_SECOND: u32 = 20;
const PROBES_PER_SECOND: u32 = 450;
const LOADS_AT_ONCE: usize = 32;
const YESTERDAYS_ROWS: u32 = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Flood {
    /// Nobody but the bystanders
    Quiet,
    /// 200 players crash and restart: half of them 20 times a second, half as each game ends
    Runs,
    /// 200 JSON spectators watch a maze of 120x60, whose player sends 2 s of ticks at a time
    Spectators,
    /// 200 guests each ask for a replay of a megabyte, 20 times a second
    Replays,
    /// A player loads a day-long game 32 times at once, leaves, and comes again
    Loads,
    /// The same on 200 connections
    CrowdLoads,
    /// The day's first nickname is entered, with 300,000 rows left from yesterday
    Yesterday,
    /// 200 connections each sign in 20 times a second
    SignIns,
    /// 200 guests each ask for a table 20 times a second
    Tables,
    /// 200 guests each restart a maze of 120x60 20 times a second
    Mazes,
    /// 100 guests each ask for that replay 20 times a second, and read nothing
    Deaf,
    /// 200 guests each send 450 probes a second
    Probes,
}

/// Whoever makes a flood.
pub(crate) struct Flooders {
    pub(crate) server: SocketAddr,
    /// They come from this many loopback addresses, none of which is the bystanders'.
    pub(crate) addresses: u32,
    /// Messages sent and received, to show that there was a flood.
    pub(crate) messages: Cell<u64>,
}

impl Flood {
    /// Changes the database before the server starts.
    pub(crate) async fn prepare(self, db: &mut SqliteConnection) -> Result<()> {
        if self == Self::Yesterday {
            db.execute("PRAGMA foreign_keys = OFF").await?;
            let rows = sqlx::query(
                "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION SELECT n + 1 FROM numbers LIMIT ?)
                 INSERT INTO bests SELECT 'snake', 1, ?, n + 100, -(n % 200), n + 100 FROM numbers",
            );
            rows.bind(YESTERDAYS_ROWS).bind(Timestamp::now().0 / 86_400 - 1).execute(db).await?;
        }
        Ok(())
    }
}

impl Flooders {
    /// Floods for ever, unless it cannot begin.
    pub(crate) async fn run(&self, flood: Flood, db: &mut SqliteConnection) -> Result<()> {
        let (binary, restart) = (Encoding::Bincode, unnumbered(Call::Command(Command::Restart)));
        let ask_often = async |request: Request| {
            let message = unnumbered(Call::Request(request));
            let ask = async |client| self.repeat(client, &message, CALLS_PER_SECOND).await;
            self.crowd(CONNECTIONS, binary, async |_, client| ask(client).await).await;
        };
        match flood {
            Flood::Quiet => {}
            Flood::Runs => {
                self.crowd(CONNECTIONS, binary, async |n, c| self.crash(n, c).await).await
            }
            Flood::Spectators => self.watch_a_maze().await?,
            Flood::Replays => {
                self.store_a_long_replay(db).await?;
                ask_often(Request::Replay(RunId(1))).await;
            }
            Flood::Loads => self.load_a_long_game(1, db).await?,
            Flood::CrowdLoads => self.load_a_long_game(CONNECTIONS, db).await?,
            Flood::Yesterday => self.enter_a_run().await?,
            Flood::SignIns => {
                self.crowd(CONNECTIONS, binary, async |_, client| {
                    let (proof, nickname) = (Some(client.proof.clone()), Some("Flood".into()));
                    let sign_in = unnumbered(Call::SignIn { proof, nickname, bot: false });
                    self.repeat(client, &sign_in, CALLS_PER_SECOND).await
                })
                .await;
            }
            Flood::Tables => ask_often(Request::Table(TableQuery::top("snake"))).await,
            Flood::Mazes => {
                let maze = largest_maze()?;
                self.crowd(CONNECTIONS, binary, async |_, mut client| {
                    enter(&mut client, Entry::Start(maze.clone())).await?;
                    self.repeat(client, &restart, CALLS_PER_SECOND).await
                })
                .await;
            }
            Flood::Deaf => {
                self.store_a_long_replay(db).await?;
                let request = unnumbered(Call::Request(Request::Replay(RunId(1))));
                self.crowd(CONNECTIONS / 2, binary, async |_, mut client| {
                    loop {
                        self.count(client.send(&request).await)?;
                        sleep(Duration::from_secs(1) / CALLS_PER_SECOND).await;
                    }
                })
                .await;
            }
            Flood::Probes => {
                let probe =
                    async |_, c| self.repeat(c, &ClientMessage::Probe(0), PROBES_PER_SECOND).await;
                self.crowd(CONNECTIONS, binary, probe).await;
            }
        }
        pending().await
    }

    fn count<T>(&self, result: Result<T>) -> Result<T> {
        result.inspect(|_| self.messages.set(self.messages.get() + 1))
    }

    async fn open(&self, number: u32, encoding: Encoding) -> Result<Client> {
        self.open_as(number as u8, number, encoding).await
    }

    async fn open_as(&self, key: u8, number: u32, encoding: Encoding) -> Result<Client> {
        let from = Ipv4Addr::from(u32::from(Ipv4Addr::LOCALHOST) + 1 + number % self.addresses);
        Client::open(
            self.server,
            from.into(),
            Hello { encoding, ..Hello::new(None) },
            &Identity::new(Secret([key; 32])),
        )
        .await
    }

    /// Runs `act` on `count` connections. One that the server drops comes back.
    async fn crowd(
        &self,
        count: u32,
        encoding: Encoding,
        act: impl AsyncFn(u32, Client) -> Result<()>,
    ) {
        join_all((0..count).map(async |number| {
            loop {
                if let Ok(client) = self.open(number, encoding).await {
                    act(number, client).await.ok();
                }
                sleep(Duration::from_secs(1)).await;
            }
        }))
        .await;
    }

    /// Sends `message` at `rate`, and reads all that comes.
    async fn repeat(&self, mut client: Client, message: &ClientMessage, rate: u32) -> Result<()> {
        let mut beat = interval(Duration::from_secs(1) / rate);
        beat.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            tokio::select! {
                _ = beat.tick() => self.count(client.send(message).await)?,
                frame = client.socket.next() => drop(self.count(frame.context("closed"))??),
            }
        }
    }

    async fn crash(&self, number: u32, client: Client) -> Result<()> {
        let mut client = client.sign_in(None).await?;
        client.post(Call::Enter(Entry::Start(snake(Mode::Single)))).await?;
        let (mut beat, mut is_over) = (interval(Duration::from_secs(1) / CALLS_PER_SECOND), false);
        loop {
            tokio::select! {
                _ = beat.tick(), if is_over || number.is_multiple_of(2) => {
                    self.count(client.post(Call::Command(Command::Restart)).await)?;
                    is_over = false;
                }
                next = client.next() => match room_state(self.count(next)?.0) {
                    Some(RoomState { stage: Stage::Over(_), .. }) => is_over = true,
                    Some(state) => client.send(&crash(state.epoch)).await?,
                    None => {}
                },
            }
        }
    }

    async fn watch_a_maze(&self) -> Result<()> {
        let mut player = self.open(0, Encoding::Bincode).await?;
        let (code, state) = enter(&mut player, Entry::Start(largest_maze()?)).await?;
        let play = async {
            let horizon = HORIZON_SECONDS * u32::from(nightmare::TICKS_PER_SECOND);
            for burst in 1.. {
                sleep(Duration::from_secs(HORIZON_SECONDS.into())).await;
                let mut steps = 0;
                ask(&mut player, keys(state.epoch, burst * horizon, None), |message| {
                    if let ServerMessage::Delta(delta) = message {
                        steps += delta.steps().count() as u32;
                    }
                    (steps == horizon).then_some(())
                })
                .await?;
            }
            Ok(())
        };
        let watch = self.crowd(CONNECTIONS, Encoding::Json, async |_, mut client| {
            client.post(Call::Enter(Entry::Watch(code))).await?;
            self.repeat(client, &ClientMessage::Probe(0), 1).await
        });
        tokio::select! {
            played = play => played,
            () = watch => Ok(()),
        }
    }

    async fn enter_a_run(&self) -> Result<()> {
        let client = &mut self.open(0, Encoding::Bincode).await?.sign_in(None).await?;
        let (_, state) = enter(client, Entry::Start(snake(Mode::Single))).await?;
        let run = ask(client, crash(state.epoch), |message| match room_state(message)?.stage {
            Stage::Over(result) => result.run,
            _ => None,
        });
        let name = Request::Name { run: run.await?, nickname: "Flood".into() };
        let is_placed = |response| matches!(response, Response::Placed(_)).then_some(());
        self.count(call(client, Call::Request(name), is_placed).await)
    }

    async fn store_a_long_replay(&self, db: &mut SqliteConnection) -> Result<()> {
        self.enter_a_run().await?;
        sqlx::query("UPDATE replays SET file = ?").bind(long_game()?).execute(db).await?;
        Ok(())
    }

    async fn load_a_long_game(&self, connections: u32, db: &mut SqliteConnection) -> Result<()> {
        let client = &mut self.open(0, Encoding::Bincode).await?.sign_in(None).await?;
        enter(client, Entry::Start(snake(Mode::Single))).await?;
        save(client).await?;
        let id = newest_save(client).await?;
        let lengthen = sqlx::query("UPDATE saves SET file = ? WHERE id = ?");
        lengthen.bind(long_game()?).bind(id.0).execute(db).await?;
        let load = async |number| loop {
            let mut client =
                self.open_as(0, number, Encoding::Bincode).await?.sign_in(None).await?;
            for _ in 0..LOADS_AT_ONCE {
                self.count(client.post(Call::Enter(Entry::Load(id))).await)?;
            }
            sleep(Duration::from_secs(1) * connections.min(5)).await;
        };
        try_join_all((0..connections).map(load)).await.map(|_: Vec<()>| ())
    }
}

fn room_state(message: ServerMessage) -> Option<RoomState> {
    match message {
        ServerMessage::State(state) | ServerMessage::NewMatch { state, .. } => Some(*state),
        ServerMessage::Reply { response: Response::Entered(entered), .. } => Some(entered.state),
        _ => None,
    }
}

/// Steers a single snake into the bottom edge.
fn crash(epoch: u8) -> ClientMessage {
    keys(epoch, 20, Some((1, SeatId::FIRST, Key::Down)))
}

/// A save in which the snake goes round a small square for a day.
fn long_game() -> Result<Vec<u8>> {
    let mut recording = Recording::start(snake(Mode::Single), Secret([0; 32]))?;
    for key in [Key::Up, Key::Left, Key::Down, Key::Right].into_iter().cycle().take(432_000) {
        recording.advance(&[Input::press(SeatId::FIRST, key)]);
        recording.advance(&[]);
    }
    Ok(recording.replay().to_bytes())
}

fn largest_maze() -> Result<Setup> {
    let mut cells = vec!["0"; 120 * 60];
    (cells[0], cells[1]) = ("-1", "-2");
    let text = cells.chunks(120).map(|row| row.join(",")).collect::<Vec<_>>().join("\n");
    Ok(Setup::Nightmare(nightmare::Setup::custom(Maze::parse(text.as_bytes())?, Difficulty::Easy)))
}

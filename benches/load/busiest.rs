//! Games at their busiest, and solo ones as saves for the players to load.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use arcade_games::{Input, Key, SeatId, Setup, Skill};
use arcade_protocol::{PlayerKey, Recording, Replay, SaveId, Secret};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, SqliteConnection};

const GAMES: u64 = 5;
const LONGEST_SECONDS: usize = 20 * 60;
const STRETCH_SECONDS: usize = 20;

/// The game that a computer player has played up to the stretch whose steps take longest.
pub(crate) fn find(setup: &Setup) -> Result<Replay> {
    let games = (0..GAMES).map(|seed| of_game(setup, seed)).collect::<Result<Vec<_>>>()?;
    Ok(games.into_iter().max_by_key(|(cost, _)| *cost).context("no game was played")?.1)
}

/// The same within one game, with a computer player on each seat, and the cost of that stretch.
pub(crate) fn of_game(setup: &Setup, seed: u64) -> Result<(Duration, Replay)> {
    let (spec, mut seconds) = (setup.spec()?, Vec::new());
    let mut recording = Recording::start(setup.clone(), Secret::of_seed(seed))?;
    let pilot = |seat: SeatId| (seat, setup.computer(Skill::Hard, seat.index() as u64));
    let mut pilots: Vec<_> = spec.seat_ids().map(pilot).collect();
    if spec.has_lobby() {
        recording
            .advance(&spec.seat_ids().map(|it| Input::press(it, Key::Seat)).collect::<Vec<_>>());
    }
    while recording.replay().cause().is_none() && seconds.len() < LONGEST_SECONDS {
        let (start, mut times) = (recording.replay().clone(), Vec::new());
        while recording.replay().cause().is_none() && times.len() < spec.ticks_per_second.into() {
            let keys = pilots.iter_mut().flat_map(|(seat, it)| it.inputs(recording.game(), *seat));
            let (inputs, began) = (keys.collect::<Vec<_>>(), Instant::now());
            recording.advance(&inputs);
            times.push(began.elapsed());
        }
        // The median is not moved by whatever else the machine does.
        times.sort_unstable();
        seconds.push((start, times[times.len() / 2]));
    }
    let stretches = seconds.windows(STRETCH_SECONDS.min(seconds.len()));
    let costs = stretches.map(|it| (it.iter().map(|(_, time)| time).sum(), &it[0].0));
    let (cost, start) = costs.max_by_key(|(cost, _)| *cost).context("no game was played")?;
    Ok((cost, start.clone()))
}

/// The server's database, which gets the saves with no play.
pub(crate) struct Saves {
    database: SqliteConnection,
    game: Replay,
}

impl Saves {
    pub(crate) async fn open(folder: &Path, game: Replay) -> Result<Self> {
        let database =
            SqliteConnectOptions::new().filename(folder.join("arcade.db")).connect().await?;
        Ok(Self { database, game })
    }

    /// Gives a new player the game, to continue for its table.
    pub(crate) async fn give(&mut self, key: PlayerKey) -> Result<SaveId> {
        let player = sqlx::query("INSERT INTO players (key) VALUES ($1)").bind(&key.0[..]);
        let player = player.execute(&mut self.database).await?.last_insert_rowid();
        let save = sqlx::query(
            "INSERT INTO saves (token, player_id, cut_off, ranked, game, merit, score, time_ms, extras, stored, file)
             VALUES (randomblob(16), $1, TRUE, TRUE, $2, 0, 0, 0, '{}', 0, $3)",
        );
        let save = save.bind(player).bind(self.game.setup().rules().0).bind(self.game.to_bytes());
        Ok(SaveId(save.execute(&mut self.database).await?.last_insert_rowid()))
    }
}

//! What rooms cost the real server. `docs/contributors/performance.md` explains the figures.

mod busiest;
mod client;
mod hands;
mod player;
mod postgres;
mod serving;
mod teams;
#[path = "../../tests/it/support/postgres.rs"]
mod test_database;
mod usage;

use std::cell::RefCell;
use std::net::SocketAddr;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use arcade_games::nightmare::{self, BuiltIn, Difficulty};
use arcade_games::{SeatId, Setup, company, descent, fleet, party, rescue, snake, term, trek};
use arcade_protocol::{Call, Entry, RoomCode};
use clap::{Parser, ValueEnum};
use futures_util::future::OptionFuture;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tokio::sync::{Mutex, mpsc};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use self::busiest::Saves;
use self::client::Client;
use self::player::{Player, Presses, Tally};
use self::postgres::Work;
use self::serving::Serving;
use self::test_database::new_database;
use self::usage::{Lateness, Usage};

const JOINS_AT_ONCE: usize = 32;
/// Rooms open evenly over at least this long, so that their steps and probes are out of phase.
const OPENING: Duration = Duration::from_secs(1);
/// Each room beyond so many opens this much later. New players write a lot, and all count as one address.
const QUICK_ROOMS: u32 = 3000;
const LATER_OPENING: Duration = Duration::from_millis(25);
const OPENING_LIMIT: Duration = Duration::from_secs(600);
const PROGRESS_PERIOD: Duration = Duration::from_secs(10);

/// Holds rooms on `arcade serve` over loopback, and prints what they cost as one line of JSON.
#[derive(Parser)]
struct Args {
    /// Rooms that play at once
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=9000))]
    rooms: u32,
    /// How long to measure
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(5..=3600))]
    seconds: u64,
    /// How long the rooms play before that [default: 10, 1 for a solo game and 4 for a team]
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=3600))]
    warm_up_seconds: Option<u64>,
    /// Duels of Snake, parties of eight, or from their busiest point on, ranked solo runs or teams of eight
    #[arg(long, value_enum, default_value_t = Game::Snake)]
    game: Game,
    /// Run the server as a node, and add the database's work. It needs `pg_virtualenv -t`
    #[arg(long, conflicts_with = "game")]
    postgres: bool,
    /// Cargo passes this to a benchmark, and not to a test.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    Snake,
    Party,
    SoloSnake,
    Trek,
    Nightmare,
    Term,
    Rescue,
    Descent,
    Fleet,
    Company,
}

impl Game {
    fn setup(self) -> Setup {
        match self {
            Self::Snake => Setup::Snake(snake::Setup::standard(snake::Mode::Dual)),
            Self::Party => Setup::Party(party::Setup::default()),
            Self::Trek => Setup::Trek(trek::Setup {}),
            Self::Nightmare => {
                Setup::Nightmare(nightmare::Setup::built_in(BuiltIn::Manor, Difficulty::Hard))
            }
            Self::SoloSnake => Setup::Snake(snake::Setup::standard(snake::Mode::Single)),
            Self::Term => Setup::Term(term::Setup::Attack),
            Self::Rescue => Setup::Rescue(rescue::Setup {}),
            Self::Descent => Setup::Descent(descent::Setup {}),
            Self::Fleet => Setup::Fleet(fleet::Setup {}),
            Self::Company => Setup::Company(company::Setup {}),
        }
    }
}

/// All the players.
struct Crowd {
    server: SocketAddr,
    database: Option<String>,
    setup: Setup,
    /// For a solo game.
    saves: Option<Mutex<Saves>>,
    /// For a co-op game: the rooms that the server restores.
    teams: Vec<RoomCode>,
    tally: Rc<RefCell<Tally>>,
    faults: mpsc::UnboundedSender<anyhow::Error>,
}

impl Crowd {
    async fn open_room(&self, number: u32) -> Result<()> {
        let (mut entry, presses) = (Entry::Host(self.setup.clone()), Presses::default());
        for seat in SeatId::all().take(self.setup.spec()?.seats) {
            if let Some(&code) = self.teams.get(number as usize) {
                entry = teams::entry(code, seat);
            }
            let nickname = format!("Seat {} of {number}", seat.index() + 1);
            entry = Entry::Join(self.seat(nickname, entry, presses.clone()).await?);
        }
        Ok(())
    }

    /// Waits until the server has restored every team's room, so that all go on together.
    async fn await_teams(&self) -> Result<()> {
        let Some(&last) = self.teams.last() else { return Ok(()) };
        let mut client = Client::signed_in(self.server, "Spectator".into()).await?;
        client.post(Call::Enter(Entry::Watch(last))).await?;
        client.next().await.map(drop)
    }

    async fn seat(&self, nickname: String, mut entry: Entry, presses: Presses) -> Result<RoomCode> {
        let client = Client::signed_in(self.server, nickname).await?;
        if let Some(saves) = &self.saves {
            entry = Entry::Load(saves.lock().await.give(client.proof.key).await?);
        }
        let (player, code) = Player::enter(client, entry, self.tally.clone(), presses).await?;
        let faults = self.faults.clone();
        spawn_local(async move { player.play().await.map_err(|fault| faults.send(fault)) });
        Ok(code)
    }
}

/// Everything that is counted, at one moment.
struct Sample {
    lateness: Lateness,
    server: Usage,
    players: Usage,
    database: Option<Work>,
    /// Since the sample before.
    tally: Tally,
    at: Instant,
}

impl Sample {
    async fn take(serving: &Serving, crowd: &Crowd) -> Result<Self> {
        Ok(Self {
            database: OptionFuture::from(crowd.database.as_deref().map(Work::read))
                .await
                .transpose()?,
            lateness: Lateness::read(serving.metrics).await?,
            server: Usage::of(serving.process.0.id())?,
            players: Usage::of(std::process::id())?,
            tally: crowd.tally.borrow_mut().take(),
            at: Instant::now(),
        })
    }
}

fn main() -> Result<()> {
    if !cfg!(target_os = "linux") {
        eprintln!("This benchmark needs Linux's /proc, so nothing was measured.");
        return Ok(());
    }
    let args = match std::env::args().any(|arg| arg == "--bench") {
        true => Args::parse(),
        // As a test it plays just far enough to check a snapshot. Test runners have their own flags.
        false if std::env::args().any(|arg| arg == "--list") => return Ok(()),
        false => Args {
            rooms: 10,
            seconds: 5,
            warm_up_seconds: Some(3),
            game: Game::Snake,
            postgres: false,
            bench: false,
        },
    };
    rlimit::increase_nofile_limit(u64::MAX)?;
    let folder = tempfile::tempdir()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let database = args.postgres.then(|| runtime.block_on(new_database()));
    let (setup, mut teams) = (args.game.setup(), Vec::new());
    if setup.spec()?.is_coop {
        teams = runtime.block_on(teams::store(folder.path(), &setup, args.rooms))?;
    }
    let serving = Serving::start(folder.path(), database.as_deref())?;
    let (faults, mut fault) = mpsc::unbounded_channel();
    let (server, idle) = (serving.address, Usage::of(serving.process.0.id())?);
    LocalSet::new().block_on(&runtime, async {
        let mut saves = None;
        if setup.spec()?.seats == 1 {
            let game = busiest::find(&setup)?;
            eprintln!(
                "it is busiest after {} s",
                game.ticks().0 / u32::from(game.spec().ticks_per_second)
            );
            saves = Some(Mutex::new(Saves::open(folder.path(), game).await?));
        }
        let crowd = Crowd { server, database, setup, saves, teams, tally: Rc::default(), faults };
        tokio::select! {
            measured = measure(&args, &serving, &crowd, idle) => measured,
            Some(fault) = fault.recv() => Err(fault),
        }
    })
}

async fn measure(args: &Args, serving: &Serving, crowd: &Crowd, idle: Usage) -> Result<()> {
    crowd.await_teams().await?;
    let began = Instant::now();
    let opening = stream::iter(0..args.rooms).map(async |number| {
        sleep_until(
            began
                + OPENING * number / args.rooms
                + LATER_OPENING * number.saturating_sub(QUICK_ROOMS),
        )
        .await;
        crowd.open_room(number).await
    });
    let opening = opening.buffer_unordered(JOINS_AT_ONCE).try_collect::<()>();
    timeout(OPENING_LIMIT, opening).await.context("the rooms did not open in time")??;
    eprintln!("{} rooms opened in {:.1?}", args.rooms, began.elapsed());
    crowd.tally.borrow_mut().has_begun = true;
    let usual_warm_up = match () {
        () if crowd.saves.is_some() => 1,
        () if !crowd.teams.is_empty() => 4,
        () => 10,
    };
    sleep(Duration::from_secs(args.warm_up_seconds.unwrap_or(usual_warm_up))).await;

    let start = Sample::take(serving, crowd).await?;
    let until = start.at + Duration::from_secs(args.seconds);
    while Instant::now() < until {
        eprintln!("measuring for {:.0?} more", until - Instant::now());
        sleep_until(until.min(Instant::now() + PROGRESS_PERIOD)).await;
    }
    report(args, &idle, &start, &Sample::take(serving, crowd).await?)
}

fn rounded(value: f64, digits: i32) -> f64 {
    (value * 10_f64.powi(digits)).round() / 10_f64.powi(digits)
}

fn report(args: &Args, idle: &Usage, start: &Sample, end: &Sample) -> Result<()> {
    let spec = args.game.setup().spec()?;
    let (rooms, seats) = (f64::from(args.rooms), spec.seats as f64);
    let seconds = (end.at - start.at).as_secs_f64();
    let steps = end.tally.steps as f64;
    let bytes = end.tally.bytes as f64;
    let snapshots = end.tally.snapshots;
    ensure!(snapshots > 0, "no snapshot came, so the games went unchecked");
    let within = |countdown: &Range<Instant>| {
        countdown.end.min(end.at).saturating_duration_since(countdown.start.max(start.at))
    };
    let countdowns = start.tally.countdowns.iter().chain(&end.tally.countdowns);
    let counting_down = countdowns.map(within).sum::<Duration>().as_secs_f64();
    let player_seconds = rooms * seats * seconds;
    let owed = (player_seconds - counting_down) * f64::from(spec.ticks_per_second);
    let cpu = end.server.cpu() - start.server.cpu();
    eprintln!(
        "the server used {:.2} cores, {:.0}% in the kernel, and the players {:.2}; idle RSS {:.1} \
         MB; {snapshots} snapshots checked; {:.2} cores stolen by the host",
        cpu / seconds,
        100.0 * (end.server.kernel - start.server.kernel) / cpu,
        (end.players.cpu() - start.players.cpu()) / seconds,
        idle.rss_kb / 1024.0,
        (end.server.stolen - start.server.stolen) / seconds,
    );
    let mut turns = end.tally.opponent_turns.clone();
    turns.sort_unstable();
    let turn_ms = |percent: usize| {
        Some(rounded(turns.get(turns.len() * percent / 100)?.as_secs_f64() * 1e3, 1))
    };
    let mut figures = json!({
        "rooms": args.rooms,
        "server_cpu_us_per_room_step": rounded(cpu * 1e6 / (steps / seats), 1),
        "server_rss_mb": rounded(end.server.rss_kb / 1024.0, 1),
        "rss_kb_per_room": rounded((end.server.rss_kb - idle.rss_kb) / rooms, 1),
        "payload_bytes_per_client_step": rounded(bytes / steps, 1),
        "steps_delivered_fraction": rounded(steps / owed, 4),
        "tick_late_p99_ms": end.lateness.p99_ms(&start.lateness),
        "opponent_turn_ms": { "median": turn_ms(50), "p99": turn_ms(99) },
        "countdown_fraction": rounded(counting_down / player_seconds, 4),
    });
    if let Some((now, then)) = end.database.as_ref().zip(start.database.as_ref()) {
        figures["database"] = now.per_second(then, seconds);
    }
    println!("{figures}");
    Ok(())
}

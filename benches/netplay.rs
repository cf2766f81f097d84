//! How play feels over a given line, in virtual time. `docs/contributors/netcode.md` explains the
//! figures.

#![allow(clippy::unwrap_used)]

#[path = "../tests/netsim/measure/mod.rs"]
mod measure;
// The tests use more of the world than this does.
#[allow(dead_code, unused_imports)]
#[path = "../tests/netsim/world/mod.rs"]
mod world;

use std::time::Duration;

use arcade_games::{Setup, company, fleet};
use clap::{Parser, ValueEnum};
use serde_json::{Map, Value, json};

use self::measure::team::TeamTally;
use self::measure::{Tally, Trial};
use self::world::{Quality, ms, secs, solo_games};

/// Plays duels and solo games, or a co-op game, over a simulated line, and prints the figures as one
/// line of JSON.
#[derive(Parser)]
struct Args {
    /// What to play
    #[arg(long, value_enum, default_value_t = Game::Snake)]
    game: Game,
    /// Play parties of so many, in place of duels, or a co-op game with so many [default there: 4]
    #[arg(long, value_parser = clap::value_parser!(u8).range(2..=8))]
    players: Option<u8>,
    /// Each player's round trip to the server
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u64).range(..=2000))]
    rtt_ms: u64,
    /// Each one-way delay varies by up to this much, either way
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(..=500))]
    jitter_ms: u64,
    /// How long each direction of a line stalls
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=1000))]
    stall_ms: u64,
    /// The share of packets that each direction of a line loses, from 0 to 0.2
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0, value_parser = loss, allow_negative_numbers = true)]
    loss: f64,
    /// The first player's round trip, if it is not the others'
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=2000))]
    first_rtt_ms: Option<u64>,
    /// The same for their jitter
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=500))]
    first_jitter_ms: Option<u64>,
    /// The same for their stalls
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=1000))]
    first_stall_ms: Option<u64>,
    /// The same for their losses
    #[arg(long, value_name = "FRACTION", value_parser = loss, allow_negative_numbers = true)]
    first_loss: Option<f64>,
    /// No step waits for late keys, and no hit is forgiven
    #[arg(long)]
    no_grace: bool,
    /// The first player cheats: they keep fatal steps waiting, and turn away meanwhile. In a team
    /// they claim to have seen none of the others' keys
    #[arg(long)]
    hold_back: bool,
    /// The mean time between two stalls
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u64).range(1000..=600_000))]
    stall_every_ms: u64,
    /// The players' frames in a second
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(10..=1000))]
    fps: u32,
    /// Matches are played until they hold this many turns
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..))]
    turns: u32,
    /// A co-op game's runs are played until they hold this many hits
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    hits: u32,
    /// How long each solo game is played
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    solo_seconds: u64,
    /// Decides the luck, the delays and the moments of the keys
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Game {
    /// Duels or parties, and then every solo game
    Snake,
    /// FLEET, which is RESCUE for a team
    #[value(alias = "fleet")]
    Rescue,
    /// COMPANY, which is DESCENT for a team
    #[value(alias = "company")]
    Descent,
}

fn loss(text: &str) -> Result<f64, &'static str> {
    let fraction = text.parse().ok().filter(|fraction| (0.0..=0.2).contains(fraction));
    fraction.ok_or("expected a fraction from 0 to 0.2, such as 0.02 for 2%")
}

fn in_ms(time: Duration) -> f64 {
    (time.as_secs_f64() * 10_000.0).round() / 10.0
}

fn spread(times: &[Duration]) -> Value {
    let mut sorted = times.to_vec();
    sorted.sort_unstable();
    let p99 = sorted.get(sorted.len() * 99 / 100).copied().map(in_ms);
    json!({ "mean": in_ms(Tally::mean(times)), "p99": p99 })
}

fn figures_of(tally: &Tally) -> Map<String, Value> {
    let per_1000 = |count| json!((tally.per_turn(count) * 1e5).round() / 100.0);
    let figures = [
        ("turns", json!(tally.turns)),
        ("on_cell_fraction", json!(tally.per_turn(tally.on_cell))),
        ("dropped_per_1000_turns", per_1000(tally.dropped)),
        ("desyncs", json!(tally.desyncs)),
        ("key_to_picture_ms", spread(&tally.key_to_picture)),
        ("opponent_turn_ms", spread(&tally.opponent_turns)),
        ("deaths", json!(tally.deaths)),
        ("deaths_per_1000_turns", per_1000(tally.deaths)),
        ("line_deaths_per_1000_turns", per_1000(tally.line_deaths)),
        ("free_cell_deaths_per_1000_turns", per_1000(tally.unseen_deaths)),
        ("opponent_corrections_per_1000_turns", per_1000(tally.opponent_corrections)),
    ];
    figures.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect()
}

fn corrections(sizes: &[f64], played: Duration) -> Value {
    let (mut sorted, round) = (sizes.to_vec(), |value: f64| (value * 100.0).round() / 100.0);
    sorted.sort_unstable_by(f64::total_cmp);
    json!({
        "count": sizes.len(),
        "per_minute": round(sizes.len() as f64 * 60.0 / played.as_secs_f64()),
        "mean": round(sizes.iter().sum::<f64>().abs() / sizes.len().max(1) as f64),
        "p99": round(sorted.get(sorted.len() * 99 / 100).copied().unwrap_or(0.0)),
    })
}

fn team_figures_of(tally: &TeamTally) -> Value {
    json!({
        "inputs": tally.inputs,
        "on_cell_fraction": tally.on_tick_fraction(),
        "desyncs": tally.desyncs,
        "key_to_picture_ms": spread(&tally.key_to_picture),
        "friend_key_ms": spread(&tally.friend_keys),
        "hits": tally.hits,
        "line_hits_fraction": tally.line_hits_fraction(),
        "undone_hits": tally.undone_hits,
        "forgiven_fraction": f64::from(tally.strikes - tally.hits) / f64::from(tally.strikes),
        "corrections_px": {
            "own": corrections(&tally.own, tally.played),
            "friends": corrections(&tally.friends, tally.played),
            "enemies": corrections(&tally.enemies, tally.played),
        },
    })
}

fn play_team(args: &Args, trial: Trial, setup: &Setup) -> [Value; 2] {
    eprintln!("runs of {} with {} hits over {:?}", setup.rules().0, args.hits, trial.others);
    let played = trial.play_as_team(setup, secs(600), args.hits);
    let parts = json!({
        "matches": played.runs,
        "first": team_figures_of(&played.first),
        "others": team_figures_of(&played.others),
    });
    [parts, team_figures_of(&played.all)]
}

fn play_snake(args: &Args, trial: Trial) -> [Value; 2] {
    eprintln!("matches of {} turns over {:?}", args.turns, trial.others);
    let played = trial.play();
    let mut solo = Map::new();
    for setup in solo_games() {
        let (game, _) = setup.rules();
        eprintln!("{} s of {game}", args.solo_seconds);
        let measure::Solo { ticks, stutters, corrections } =
            measure::solo(args.seed, trial.others, setup, secs(args.solo_seconds));
        let figures = json!({ "ticks": ticks, "stutters": stutters, "corrections": corrections });
        solo.insert(game.into(), figures);
    }
    let parts = json!({
        "matches": played.matches,
        "first": figures_of(&played.first),
        "others": figures_of(&played.others),
        "solo": solo,
    });
    [parts, figures_of(&played.all()).into()]
}

fn main() {
    let args = Args::parse();
    let quality = Quality {
        round_trip: ms(args.rtt_ms),
        jitter: ms(args.jitter_ms),
        stall: ms(args.stall_ms),
        stall_every: ms(args.stall_every_ms),
        loss: args.loss,
    };
    let first = Quality {
        round_trip: ms(args.first_rtt_ms.unwrap_or(args.rtt_ms)),
        jitter: ms(args.first_jitter_ms.unwrap_or(args.jitter_ms)),
        stall: ms(args.first_stall_ms.unwrap_or(args.stall_ms)),
        loss: args.first_loss.unwrap_or(args.loss),
        ..quality
    };
    let players = args.players.or((args.game != Game::Snake).then_some(4));
    let trial = Trial {
        seed: args.seed,
        players: players.map(usize::from),
        first,
        frame: secs(1) / args.fps,
        grace: !args.no_grace,
        holds_back: args.hold_back,
        ..Trial::on(quality, args.turns)
    };
    let played = match args.game {
        Game::Snake => play_snake(&args, trial),
        Game::Rescue => play_team(&args, trial, &Setup::Fleet(fleet::Setup {})),
        Game::Descent => play_team(&args, trial, &Setup::Company(company::Setup {})),
    };
    let mut figures = json!({
        "players": players.unwrap_or(2),
        "rtt_ms": args.rtt_ms,
        "jitter_ms": args.jitter_ms,
        "stall_ms": args.stall_ms,
        "loss": args.loss,
        "grace": trial.grace,
    });
    let played = played.iter().flat_map(|part| part.as_object().unwrap().clone());
    figures.as_object_mut().unwrap().extend(played);
    println!("{figures}");
}

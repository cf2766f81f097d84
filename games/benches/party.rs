//! Whether parties of equal computer players are fair, and how long they last.
//! `docs/contributors/balance.md` explains the figures.

use std::time::Instant;

use arcade_games::party::{self, Computer};
use arcade_games::{Agent, Dice, Game, Input, Key, SeatId, Setup, Skill};
use clap::Parser;
use serde_json::{Value, json};

/// Plays seeded parties at the normal speed and length, and prints a line of JSON for each number
/// of players. It fails if a seat wins a fifth more or less than its share.
#[derive(Parser)]
struct Args {
    /// Rounds for each number of players
    #[arg(long, default_value_t = 10_000)]
    rounds: usize,
    /// Numbers of players
    #[arg(long, value_delimiter = ',', default_value = "2,3,4,5,6,7,8", value_parser = clap::value_parser!(u8).range(2..=8))]
    players: Vec<u8>,
    /// Hard computer players, in place of the easy ones that a host adds
    #[arg(long)]
    hard: bool,
    /// Decides the luck and the players' whims
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this to a benchmark, and not to a test.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Times are in ticks.
#[derive(Default)]
struct Tally {
    wins: [u32; SeatId::MAX],
    rounds: Vec<u32>,
    /// From each crash to the first move of the next round.
    waits: Vec<u32>,
    matches: Vec<u32>,
}

fn play(players: usize, skill: Skill, dice: &mut Dice, tally: &mut Tally) {
    let seats = SeatId::all().take(players);
    let mut game = Setup::Party(party::Setup::default()).start(dice.luck());
    let computer = |seat| (seat, Computer::new(skill, dice.roll(u32::MAX).into()));
    let mut computers: Vec<_> = seats.clone().map(computer).collect();
    let mut inputs: Vec<_> = seats.map(|seat| Input::press(seat, Key::Seat)).collect();
    let mut crashes = Vec::new();
    loop {
        game.advance(&inputs, dice.luck(), &mut |_| {});
        let Game::Party(party) = &game else { return };
        if party.is_over {
            return tally.matches.push(party.ticks);
        }
        if party.steps == 1 {
            tally.waits.extend(crashes.drain(..).map(|tick| party.ticks - tick));
        }
        let wrecks = party.snakes().filter_map(|(_, snake)| snake.crash);
        crashes.extend(wrecks.filter(|crash| crash.step == party.steps).map(|_| party.ticks));
        if party.ended == Some(party.steps) {
            tally.rounds.push(party.steps.into());
            party.living().for_each(|(seat, _)| tally.wins[seat.index()] += 1);
        }
        inputs = computers.iter_mut().flat_map(|(seat, it)| it.inputs(&game, *seat)).collect();
    }
}

fn median_seconds(ticks: &mut [u32]) -> f64 {
    ticks.sort_unstable();
    let rate = party::Setup::default().speed.steps_per_second();
    f64::from(ticks[ticks.len() / 2]) / f64::from(rate)
}

fn measure(args: &Args, players: usize) -> Value {
    let skill = if args.hard { Skill::Hard } else { Skill::Easy };
    let (mut dice, mut tally, began) = (Dice::new(args.seed), Tally::default(), Instant::now());
    while tally.rounds.len() < args.rounds {
        play(players, skill, &mut dice, &mut tally);
    }
    let (wins, ticks) = (&tally.wins[..players], tally.matches.iter().map(|&t| u64::from(t)));
    let share = f64::from(wins.iter().sum::<u32>()) / players as f64;
    let worst = wins.iter().map(|&won| (f64::from(won) / share - 1.0).abs()).fold(0.0, f64::max);
    assert!(worst < 0.2, "a seat is favoured among {players}: {wins:?}");
    json!({
        "players": players,
        "rounds": tally.rounds.len(),
        "wins": wins,
        "worst_deviation": (worst * 1000.0).round() / 1000.0,
        "us_per_tick": began.elapsed().as_micros() as u64 / ticks.sum::<u64>(),
        "median_round_s": median_seconds(&mut tally.rounds),
        "median_wait_s": median_seconds(&mut tally.waits),
        "median_match_s": median_seconds(&mut tally.matches),
    })
}

fn main() {
    let args = match std::env::args().any(|arg| arg == "--bench") {
        true => Args::parse(),
        // As a test it only shows that it works. Test runners have their own flags.
        false => Args { rounds: 200, players: vec![2], hard: false, seed: 1, bench: false },
    };
    for &players in &args.players {
        println!("{}", measure(&args, players.into()));
    }
}

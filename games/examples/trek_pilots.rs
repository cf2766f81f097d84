//! Flies every scripted pilot of Star Trek on 100 seeds, and prints the tables of
//! `docs/contributors/balance.md`.

use arcade_games::trek::{self, Autopilot, Style, TICKS_PER_SECOND};
use arcade_games::{Agent, Dice, Game, SeatId, Simulation};

const SEEDS: u64 = 100;
/// A game that is still going after this long is reported as not lost.
const GIVE_UP_TICKS: u32 = 15 * 60 * TICKS_PER_SECOND as u32;

struct Run {
    end: trek::Game,
    most_enemies: usize,
}

fn fly(style: Style, seed: u64, score: i32) -> Run {
    let (mut dice, mut pilot) = (Dice::new(seed), Autopilot::new(style));
    let mut game = trek::Game { score, ..trek::Game::start(&trek::Setup {}, dice.luck()) };
    let mut most_enemies = 0;
    while game.placings().is_none() && game.ticks < GIVE_UP_TICKS {
        let keys = pilot.inputs(&Game::Trek(game.clone()), SeatId::FIRST);
        game.advance(&keys, dice.luck(), &mut |_| {});
        most_enemies = most_enemies.max(game.enemies.len());
    }
    Run { end: game, most_enemies }
}

/// The median of some times, and their range.
fn spread(ticks: impl Iterator<Item = u32>) -> String {
    let mut seconds: Vec<_> = ticks.map(|ticks| ticks / u32::from(TICKS_PER_SECOND)).collect();
    seconds.sort_unstable();
    let Some(last) = seconds.len().checked_sub(1) else { return "-".into() };
    let [least, median, most] =
        [0, last / 2, last].map(|at| format!("{}:{:02}", seconds[at] / 60, seconds[at] % 60));
    format!("{median} ({least} to {most})")
}

fn print_row(name: &str, style: Style, score: i32) {
    let runs: Vec<_> = (0..SEEDS).map(|seed| fly(style, seed, score)).collect();
    let winners = || runs.iter().map(|run| &run.end).filter(|end| end.level == 2);
    let (wins, time_to_win) = if score < trek::Game::WINNING_SCORE {
        (winners().count().to_string(), spread(winners().map(|end| end.ticks - end.level_ticks)))
    } else {
        ("-".into(), "-".into())
    };
    println!(
        "| {name} | {wins} | {time_to_win} | {} | {} | {} |",
        spread(winners().map(|end| end.level_ticks)),
        runs.iter().filter(|run| run.end.placings().is_some()).count(),
        runs.iter().map(|run| run.most_enemies).max().unwrap_or(0),
    );
}

fn main() {
    println!(
        "| Agent | Wins level 1 | Time to win it | Time in level 2 | Lost by 15:00 | Most enemies |"
    );
    println!("|---|---|---|---|---|---|");
    print_row("Idle", Style::Idle, 0);
    print_row("Simple", Style::Simple, 0);
    print_row("Spinner", Style::Spinner, 0);
    print_row("Spinner, from level 2", Style::Spinner, trek::Game::WINNING_SCORE);
    print_row("Best", Style::Best, 0);
}

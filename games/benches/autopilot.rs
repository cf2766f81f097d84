//! Counts the steps in which auto play fills a board, under the rules of twanvl/snake.
//!
//! Those differ from Arcade's: the snake starts as one random cell, and the cell that its tail is
//! on kills. So the referee is here, and shows the pilot each position as an ordinary game.

use std::process::ExitCode;
use std::time::Instant;

use arcade_games::snake::{self, Autopilot, Mode, Setup, Snake};
use arcade_games::{Agent, Cell, Dice, Direction, Game, SeatId};
use clap::Parser;

#[derive(Parser)]
struct Options {
    /// The board, as WIDTHxHEIGHT; both must be even
    #[arg(long, default_value = "30x30", value_parser = parse_size)]
    size: (u8, u8),
    /// How many games to play [default: 200, or 1 under `cargo test`]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Repeats an earlier run [default: a fresh seed]
    #[arg(long)]
    seed: Option<u32>,
    /// Added by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

const DEFAULT_GAMES: u32 = 200;

fn parse_size(text: &str) -> Result<(u8, u8), &'static str> {
    let side =
        |text: &str| text.parse().ok().filter(|side: &u8| *side >= 4 && side.is_multiple_of(2));
    (text.split_once('x').and_then(|(width, height)| side(width).zip(side(height))))
        .ok_or("give two even numbers from 4 to 254, such as 30x30")
}

/// A random cell that the snake is not on, unless the board is full.
fn free_cell(taken: &[bool], (width, height): (u8, u8), dice: &mut Dice) -> Option<Cell> {
    let free: Vec<_> = Cell::all(width, height).filter(|cell| !taken[cell.index(width)]).collect();
    free.get(dice.roll(free.len() as u32) as usize).copied()
}

fn position(shown: &mut Game) -> &mut snake::Game {
    let Game::Snake(game) = shown else { unreachable!("the referee shows only Snake") };
    game
}

/// Plays one game, and tells whether the snake filled the board, and its steps.
fn play(size @ (width, height): (u8, u8), dice: &mut Dice) -> (bool, u32) {
    let cells = usize::from(width) * usize::from(height);
    let mut taken = vec![false; cells];
    let start = free_cell(&taken, size, dice).expect("the board is empty");
    taken[start.index(width)] = true;
    let mut shown = Game::Snake(snake::Game {
        setup: Setup { width, height, ..Setup::standard(Mode::Auto) },
        steps: 0,
        snakes: vec![Snake {
            body: [start].into(),
            heading: Direction::Right,
            turns: Vec::new(),
            score: 0,
            growth: 0,
            crashed: false,
        }],
        grades: Vec::from_iter(free_cell(&taken, size, dice)),
        outcome: None,
    });
    let mut pilot = Autopilot::default();
    loop {
        let keys = pilot.inputs(&shown, SeatId::FIRST);
        let game = position(&mut shown);
        let snake = &mut game.snakes[0];
        snake.heading =
            keys.first().and_then(|it| Direction::of_key(it.key)).unwrap_or(snake.heading);
        game.steps += 1;
        // Even a fixed circuit needs less than a lap for each grade, so this snake is stuck.
        let stuck = game.steps as usize > cells * cells;
        let to = snake.head().step(snake.heading, width, height);
        let Some(to) = to.filter(|to| !taken[to.index(width)] && !stuck) else {
            return (false, game.steps);
        };
        snake.body.push_front(to);
        taken[to.index(width)] = true;
        if game.grades == [to] {
            let Some(grade) = free_cell(&taken, size, dice) else { return (true, game.steps) };
            game.grades = vec![grade];
        } else if let Some(tail) = snake.body.pop_back() {
            taken[tail.index(width)] = false;
        }
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let games = options.games.unwrap_or(if options.bench { DEFAULT_GAMES } else { 1 });
    let seed = options.seed.unwrap_or_else(|| getrandom::u32().expect("no source of randomness"));
    let mut dice = Dice::new(seed.into());
    let (mut wins, mut all_steps) = (Vec::new(), 0.0);
    let began = Instant::now();
    for number in 1..=games {
        let (won, steps) = play(options.size, &mut dice);
        eprintln!(
            "game {number} of {games}: {} in {steps} steps",
            if won { "won" } else { "LOST" }
        );
        wins.extend(won.then_some(f64::from(steps)));
        all_steps += f64::from(steps);
    }
    let us_per_step = began.elapsed().as_secs_f64() * 1e6 / all_steps;
    // Only wins count, so that an early death cannot improve the mean.
    let mean = wins.iter().sum::<f64>() / wins.len() as f64;
    let variance = wins.iter().map(|steps| (steps - mean).powi(2)).sum::<f64>() / wins.len() as f64;
    let lost = games as usize - wins.len();
    let report = serde_json::json!({
        "size": format!("{}x{}", options.size.0, options.size.1),
        "seed": seed,
        "games": games,
        "lost": lost,
        "mean_steps": (mean * 10.0).round() / 10.0,
        "stddev_steps": variance.sqrt().round(),
        "us_per_step": (us_per_step * 100.0).round() / 100.0,
    });
    println!("{report}");
    if lost == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

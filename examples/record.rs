//! Lets computer players play a set-up, and writes the replay: `record SETUP_JSON FILE`.

use anyhow::{Context, Result, bail};
use arcade_games::snake::{self, Mode, Rival, Skill};
use arcade_games::{Agent, Game, Input, Key, SeatId, Setup, nightmare, trek};
use arcade_protocol::v2::Cause;
use arcade_protocol::{Recording, Secret, Tick, codec};

/// The game is saved and loaded here, so that its replay holds two secrets.
const RELOAD: Tick = Tick(20);
const TIME_LIMIT: Tick = Tick(30_000);

/// Zigzags across a party's board, each seat in strides of its own length.
struct Zigzag;

impl Agent for Zigzag {
    fn inputs(&mut self, game: &Game, seat: SeatId) -> Vec<Input> {
        let Game::Party(game) = game else { return Vec::new() };
        let ahead = if seat.index().is_multiple_of(2) { Key::Right } else { Key::Left };
        let turns = [ahead, Key::Up, ahead, Key::Down];
        let stride = game.steps as usize / (1 + seat.index() / 2);
        vec![Input::press(seat, turns[stride % turns.len()])]
    }
}

fn main() -> Result<()> {
    let [_, setup, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("Usage: record SETUP_JSON FILE");
    };
    let setup: Setup = codec::decode_json(setup).context("Cannot read the set-up")?;
    let mut pilot: Box<dyn Agent> = match &setup {
        Setup::Snake(setup) if setup.mode == Mode::Auto => Box::new(snake::Autopilot::default()),
        Setup::Snake(_) => Box::new(Rival::new(Skill::Hard, 0)),
        Setup::Trek(_) => Box::new(trek::Autopilot::new(trek::Style::Best)),
        Setup::Nightmare(_) => Box::new(nightmare::Sleepwalker::default()),
        Setup::Party(_) => Box::new(Zigzag),
        _ => bail!("No computer player knows that game."),
    };
    let mut entropy = Secret([0; 32]);
    let mut recording = Recording::start(setup, entropy.draw())?;
    while recording.replay().cause().is_none() {
        let seats = recording.replay().spec().seat_ids();
        let inputs: Vec<_> = seats.flat_map(|seat| pilot.inputs(recording.game(), seat)).collect();
        recording.advance(&inputs);
        match (recording.replay().ticks(), recording.replay().cause()) {
            (RELOAD, None) => {
                recording = Recording::resume(recording.replay().clone(), entropy.draw())?;
            }
            (TIME_LIMIT, None) => recording.finish(Cause::TimeUp),
            _ => {}
        }
    }
    std::fs::write(file, recording.replay().to_bytes())
        .with_context(|| format!("Cannot write {file}"))
}

//! Lets computer players play a set-up, and writes the replay: `record SETUP_JSON FILE`.

use anyhow::{Context, Result, bail};
use arcade_games::snake::{self, Mode, Rival, Skill};
use arcade_games::{Pilot, Setup, nightmare, trek};
use arcade_protocol::{End, Recording, Secret, Tick, codec};

/// The game is saved and loaded here, so that its replay holds two secrets.
const RELOAD: Tick = Tick(20);
const TIME_LIMIT: Tick = Tick(30_000);

fn main() -> Result<()> {
    let [_, setup, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("Usage: record SETUP_JSON FILE");
    };
    let setup: Setup = codec::decode_json(setup).context("Cannot read the set-up")?;
    let mut pilot: Box<dyn Pilot> = match &setup {
        Setup::Snake(setup) if setup.mode == Mode::Auto => Box::new(snake::Autopilot::default()),
        Setup::Snake(_) => Box::new(Rival::new(Skill::Hard, 0)),
        Setup::Trek(_) => Box::new(trek::Autopilot::new(trek::Style::Best)),
        Setup::Nightmare(_) => Box::new(nightmare::Sleepwalker::default()),
        _ => bail!("No computer player knows that game."),
    };
    let mut entropy = Secret([0; 32]);
    let mut recording = Recording::start(setup, entropy.draw())?;
    while recording.replay().end().is_none() {
        let seats = recording.replay().terms().seats.iter();
        let keys: Vec<_> = seats.flat_map(|&seat| pilot.keys(recording.game(), seat)).collect();
        recording.step(&keys);
        match (recording.replay().ticks(), recording.replay().end()) {
            (RELOAD, None) => {
                recording = Recording::resume(recording.replay().clone(), entropy.draw())?;
            }
            (TIME_LIMIT, None) => recording.end(End::TimeUp),
            _ => {}
        }
    }
    std::fs::write(file, recording.replay().to_bytes())
        .with_context(|| format!("Cannot write {file}"))
}

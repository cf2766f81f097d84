//! Lets computer players play a set-up, and writes the replay: `record SETUP_JSON FILE`.

use anyhow::{Context, Result, bail};
use arcade_games::{Input, Key, SeatId, Setup, Skill};
use arcade_protocol::{Cause, Playback, Recording, Secret, Tick, codec};

/// The game is saved and loaded here, so that its replay holds two secrets.
const RELOAD: Tick = Tick(20);
const TIME_LIMIT: Tick = Tick(30_000);

/// A party fills from two to eight, so that it plays on every size of map. Somebody leaves, and
/// somebody waits now and then.
fn rooms_inputs(Tick(tick): Tick) -> impl Iterator<Item = Input> {
    let arrivals = SeatId::all().zip([0, 0, 100, 100, 400, 400, 400, 400]);
    let arrivals = arrivals.filter(move |it| it.1 == tick).map(|it| Input::press(it.0, Key::Seat));
    arrivals
        .chain((tick == 1000).then_some(Input::release(SeatId::SECOND, Key::Seat)))
        .chain((tick % 50 < 2).then_some(Input::press(SeatId::FIRST, Key::Wait)))
}

fn main() -> Result<()> {
    let [_, setup, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("Usage: record SETUP_JSON FILE");
    };
    let setup: Setup = codec::decode_json(setup).context("Cannot read the set-up")?;
    let mut pilots: Vec<_> =
        (0..SeatId::MAX as u64).map(|seed| setup.computer(Skill::Hard, seed)).collect();
    let mut entropy = Secret([0; 32]);
    let mut recording = Recording::start(setup, entropy.draw())?;
    while recording.replay().cause().is_none() {
        let seats = recording.replay().spec().seat_ids();
        let mut inputs: Vec<_> = seats
            .zip(&mut pilots)
            .flat_map(|(seat, pilot)| pilot.inputs(recording.game(), seat))
            .collect();
        if recording.replay().spec().has_lobby() {
            inputs.extend(rooms_inputs(recording.replay().ticks()));
        }
        recording.advance(&inputs);
        match (recording.replay().ticks(), recording.replay().cause()) {
            (RELOAD, None) => {
                let save = recording.replay().clone();
                recording = Recording::resume(Playback::new(&save), save, entropy.draw())?;
            }
            (TIME_LIMIT, None) => recording.finish(Cause::TimeUp),
            _ => {}
        }
    }
    std::fs::write(file, recording.replay().to_bytes())
        .with_context(|| format!("Cannot write {file}"))
}

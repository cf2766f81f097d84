//! The commands that read a file: `arcade replay verify` and `arcade maze check`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use arcade_games::nightmare::Maze;
use arcade_games::{Column, Game, Outcome, Seat};
use arcade_protocol::limits::REPLAY_BYTES;
use arcade_protocol::{End, Replay, ReplayError, printable};

/// Reads one byte more than `limit` at most, which is enough to know that a file is too large.
fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)))
        .with_context(|| format!("Cannot read {}", shown(path)))?;
    Ok(bytes)
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub(crate) fn read_maze(path: &Path) -> Result<Maze> {
    Maze::parse(&read(path, Maze::MAX_FILE_BYTES)?).with_context(|| shown(path))
}

/// A replay that leads to its stated end, and its last state.
pub(crate) fn read_replay(path: &Path) -> Result<(Replay, Game)> {
    let check = |bytes: &[u8]| -> Result<_, ReplayError> {
        let replay = Replay::from_bytes(bytes)?;
        replay.simulate().map(|last| (replay, last))
    };
    check(&read(path, REPLAY_BYTES)?).with_context(|| format!("Cannot play {}", shown(path)))
}

pub(crate) fn check_maze(path: &Path) -> Result<()> {
    let maze = read_maze(path)?.summary();
    let counts = [
        ("enemies", maze.enemies),
        ("movable walls", maze.movable_walls),
        ("score items", maze.score_items),
        ("bullets", maze.bullets),
        ("health packs", maze.health_packs),
        ("shields", maze.shields),
    ];
    let counts = counts.map(|(name, count)| format!("{name} {count}")).join(", ");
    Ok(writeln!(io::stdout(), "ok: {}x{}, {counts}", maze.width, maze.height)?)
}

pub(crate) fn verify_replay(path: &Path) -> Result<()> {
    let (replay, last) = read_replay(path)?;
    let (is_duel, record) = (replay.terms().seats.len() > 1, last.record());
    let player = |seat: Seat| match replay.names().get(seat.index()) {
        Some(name) => format!("player {} ({name})", seat.index() + 1),
        None => format!("player {}", seat.index() + 1),
    };
    let result = match replay.outcome(&last) {
        None => "unfinished".into(),
        Some(Outcome::Won(seat)) if is_duel => format!("{} wins", player(seat)),
        Some(Outcome::Won(_)) => "won".into(),
        Some(Outcome::Lost) => "lost".into(),
        Some(Outcome::Draw) => "draw".into(),
    };
    let cause = match replay.end() {
        Some(End::Forfeit(_)) => " by forfeit",
        Some(End::TimeUp) => " at the server's time limit",
        Some(End::Rules) | None => "",
    };
    let (game, version) = replay.setup().rules();
    let mut out = io::stdout();
    writeln!(out, "game: {game} (rules {version})\nticks: {}", replay.ticks().0)?;
    writeln!(out, "time: {}", Column::Time.cell(&record))?;
    if !is_duel {
        writeln!(out, "score: {}", record.score)?;
        record.extras.iter().try_for_each(|(name, value)| writeln!(out, "{name}: {value}"))?;
    }
    Ok(writeln!(out, "result: {result}{cause}")?)
}

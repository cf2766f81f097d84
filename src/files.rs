//! The commands that read a file: `arcade replay verify` and `arcade maze check`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use arcade_games::nightmare::{Maze, MazeFile};
use arcade_games::{Column, Game, SeatId};
use arcade_protocol::limits::REPLAY_BYTES;
use arcade_protocol::{Cause, Replay, ReplayError, printable};
use serde_json::{Value, json};

/// Reads one byte more than `limit` at most, which is enough to know that a file is too large.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)))
        .with_context(|| format!("Cannot read {}", shown(path)))?;
    Ok(bytes)
}

pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// `path` as text, if it is no file but the link of a maze.
pub(crate) fn link_in(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| MazeFile::fragment_in(text).is_some() && !path.exists())
}

/// A maze, with notes that are safe to print.
pub(crate) fn read_maze(path: &Path) -> Result<MazeFile> {
    let file = match link_in(path) {
        Some(link) => MazeFile::from_link(link)?,
        None => (MazeFile::decode(&read(path, Maze::MAX_FILE_BYTES)?))
            .and_then(|text| MazeFile::parse(&text))
            .with_context(|| shown(path))?,
    };
    Ok(MazeFile { notes: file.notes.iter().map(|note| printable(note)).collect(), ..file })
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
    let MazeFile { maze, notes, .. } = read_maze(path)?;
    notes.iter().try_for_each(|note| writeln!(io::stderr(), "{note}"))?;
    let maze = maze.summary();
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

fn replay_json(replay: &Replay, last: &Game) -> Value {
    let ((game, rules), record, placings) =
        (replay.setup().rules(), last.record(), replay.placings(last));
    let player = |seat: SeatId| {
        let place = placings.as_ref().map(|placings| placings.of(seat));
        json!({ "seat": seat.index(), "name": replay.names().get(seat.index()), "place": place })
    };
    let seats =
        replay.spec().seat_ids().filter(|&seat| placings.as_ref().is_none_or(|it| it.has(seat)));
    let has_score = replay.spec().seats == 1 || replay.spec().is_coop;
    json!({
        "game": game,
        "rules": rules,
        "setup": replay.setup(),
        "ticks": replay.ticks().0,
        "time_ms": record.time_ms,
        "cause": replay.cause(),
        "winner": placings.as_ref().and_then(|placings| placings.winner()).map(SeatId::index),
        "players": seats.map(player).collect::<Value>(),
        "score": has_score.then_some(record.score),
        "extras": has_score.then_some(&record.extras),
    })
}

pub(crate) fn verify_replay(path: &Path, as_json: bool) -> Result<()> {
    let (replay, last) = read_replay(path)?;
    if as_json {
        return Ok(writeln!(io::stdout(), "{:#}", replay_json(&replay, &last))?);
    }
    let (seats, record, placings) = (replay.spec().seats, last.record(), replay.placings(&last));
    let player = |seat: SeatId| match replay.names().get(seat.index()) {
        Some(name) => format!("player {} ({name})", seat.index() + 1),
        None => format!("player {}", seat.index() + 1),
    };
    let result = match placings.as_ref().map(|placings| (placings.winner(), seats)) {
        None => "unfinished".into(),
        Some(_) if replay.spec().is_coop => format!("team score {}", record.score),
        Some((Some(_), 1)) => "won".into(),
        Some((None, 1)) => "lost".into(),
        Some((Some(seat), _)) => format!("{} wins", player(seat)),
        Some((None, _)) => "draw".into(),
    };
    let cause = match replay.cause() {
        Some(Cause::Forfeit) => " by forfeit",
        Some(Cause::TimeUp) => " at the server's time limit",
        Some(Cause::Rules) | None => "",
    };
    let (game, version) = replay.setup().rules();
    let mut out = io::stdout();
    writeln!(out, "game: {game} (rules {version})\nticks: {}", replay.ticks().0)?;
    writeln!(out, "time: {}", Column::Time.cell(&record))?;
    if let Some(placings) = placings.filter(|_| seats > 2) {
        let mut seats = placings.ranking().into_iter();
        seats
            .try_for_each(|seat| writeln!(out, "{}: place {}", player(seat), placings.of(seat)))?;
    }
    if seats == 1 || replay.spec().is_coop {
        writeln!(out, "score: {}", record.score)?;
        record.extras.iter().try_for_each(|(name, value)| writeln!(out, "{name}: {value}"))?;
    }
    Ok(writeln!(out, "result: {result}{cause}")?)
}

//! Recorded games that pin each version of the rules, and `arcade replay verify`.
//! `docs/contributors/testing.md` says how to add a game.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use arcade_games::{RULES, SeatId};
use arcade_protocol::limits::REPLAY_BYTES;
use arcade_protocol::{Recording, Replay, Secret};

use crate::support::*;

const HEADER_BYTES: usize = 14;
const CHECKSUM_BYTES: usize = 32;

pub(crate) fn recorded(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/replays").join(name)
}

pub(crate) fn recorded_games() -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(recorded("")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|end| end == "replay"))
}

fn verify(folder: &Path, bytes: &[u8]) -> Command {
    let file = folder.join("game.replay");
    fs::write(&file, bytes).unwrap();
    let mut command = arcade(folder, &["replay", "verify"]);
    command.arg(file);
    command
}

/// `file` with `old` replaced by `new`, and a checksum that fits.
fn forged(file: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut file = file[..file.len() - CHECKSUM_BYTES].to_vec();
    let at = file.windows(old.len()).position(|window| window == old).unwrap();
    file[at..at + old.len()].copy_from_slice(new);
    file.extend(blake3::hash(&file).as_bytes());
    file
}

#[test]
fn every_version_of_the_rules_has_recorded_games_that_end_as_they_always_did() {
    let folder = tempfile::tempdir().unwrap();
    let mut pinned = BTreeSet::new();
    for path in recorded_games() {
        let (file, result) = (fs::read(&path).unwrap(), path.with_extension("txt"));
        let said = succeeds(&mut verify(folder.path(), &file));
        assert_eq!(said, fs::read_to_string(result).unwrap(), "{}", path.display());
        let replay = Replay::from_bytes(&file).unwrap();
        assert!(replay.to_bytes() == file, "{} is now written differently", path.display());
        pinned.insert(replay.setup().rules());
    }
    assert_eq!(pinned, RULES.iter().copied().collect());
}

#[test]
fn verify_names_a_duels_winner_and_prints_no_control_character() {
    let folder = tempfile::tempdir().unwrap();
    let mut duel = Recording::start(dual(), Secret([1; 32])).unwrap();
    duel.set_names(vec!["Ada".into(), "Bo\u{1b}[2J".into()]);
    duel.advance(&[]);
    let unfinished = succeeds(&mut verify(folder.path(), &duel.replay().to_bytes()));
    assert!(unfinished.ends_with("result: unfinished\n"), "{unfinished}");
    duel.forfeit(SeatId::FIRST);
    let said = succeeds(&mut verify(folder.path(), &duel.replay().to_bytes()));
    assert!(
        said.contains("result: player 2 (Bo") && said.ends_with(") wins by forfeit\n"),
        "{said}"
    );
    assert!(!said.contains('\u{1b}'));
}

#[test]
fn verify_says_what_is_wrong_with_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let good = fs::read(recorded("snake-1-single.replay")).unwrap();
    let mut altered = good.clone();
    altered[good.len() / 2] ^= 1;
    for (file, complaint) in [
        (Vec::new(), "not an Arcade replay"),
        (b"\x89PNG\r\n\x1a\n and so on".to_vec(), "not an Arcade replay"),
        (good[..3].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        (altered, "altered or damaged"),
        ([&good[..], b"\n"].concat(), "altered or damaged"),
        ([good.clone(), vec![0; REPLAY_BYTES]].concat(), "larger than a replay can be"),
        (forged(&good, b"R\x01\x00", b"R\x03\x00"), "format 3, from a newer Arcade"),
        (forged(&good, b"snake\x01", b"snake\x63"), "version 99 of the snake rules"),
        (forged(&good, b"snake\x01", b"chess\x01"), "version 1 of the chess rules"),
        (forged(&good, b"\"width\":40", b"\"width\": 1"), "its set-up cannot be played"),
        (forged(&good, b"\"width\":40", b"\"width\":10"), "it contradicts itself"),
    ] {
        let said = fails(&mut verify(folder.path(), &file));
        assert!(said.contains("game.replay") && said.contains(complaint), "{complaint}: {said}");
    }
    let missing = fails(&mut arcade(folder.path(), &["replay", "verify", "no-such.replay"]));
    assert!(missing.contains("Cannot read no-such.replay"), "{missing}");
}

#[test]
fn no_cut_or_changed_byte_passes_and_no_forged_one_panics() {
    let good = fs::read(recorded("snake-1-auto.replay")).unwrap();
    for at in 0..good.len() {
        assert!(Replay::from_bytes(&good[..at]).is_err());
        for flip in [0x01, 0x80, 0xFF] {
            let mut file = good.clone();
            file[at] ^= flip;
            assert!(Replay::from_bytes(&file).is_err());
            let header = file[..HEADER_BYTES].to_vec();
            if let Ok(replay) = Replay::from_bytes(&forged(&file, &header, &header)) {
                assert!(replay.simulate().ok().is_none_or(|game| game.is_sound()));
            }
        }
    }
}

//! Teams' runs for a server to start with, as a spool file.

use std::path::Path;

use arcade_protocol::{Identity, Secret, Timestamp};
use serde_json::{Value, json};

/// Eight names of the greatest length.
pub(crate) const LONG_NAMES: [&str; 8] = [
    "Maximiliane-Rose",
    "한한한한한한한한한한한한한한한한",
    "WWWWWWWWWWWWWWWW",
    "Александра Юлия",
    "Bartholomew Jnr.",
    "Zoë van der Berg",
    "Captain Kirk 170",
    "xX_dark_lord_Xx9",
];
/// Any replay will do.
pub(crate) const REPLAY: &[u8] = include_bytes!("../replays/party-1.replay");

/// Leaves these runs of FLEET in `folder`: each team's names, its score, and whether it is ranked.
/// The first is match 1. Each name is owned by the key whose secret repeats its first byte.
pub(crate) fn spool(folder: &Path, at: Timestamp, runs: &[(&[&str], i32, bool)]) {
    let entrant = |(seat, name): (usize, &&str)| {
        let key = Identity::new(Secret([name.as_bytes()[0]; 32])).key();
        let owner = json!({ "key": key, "dialled": "127.0.0.1:1" });
        json!({ "seat": seat, "place": 1, "owner": owner, "name": name, "bot": false })
    };
    let line = |(token, &(names, score, is_ranked)): (u8, &(&[&str], i32, bool))| {
        let board = is_ranked.then(|| format!("trek-fleet-{}", names.len()));
        let record =
            json!({ "merit": score, "score": score, "time_ms": 9000, "extras": { "wave": 12 } });
        let played = json!({
            "token": vec![token; 16], "game": "fleet", "is_public": true, "is_duel": false,
            // With a ladder, the store claims the names, as sitting down would have.
            "ladder": "people", "cause": "rules", "time_ms": 9000,
            "entrants": names.iter().enumerate().map(entrant).collect::<Value>(),
            "file": data_encoding::BASE64.encode(REPLAY),
            "team": { "board": board, "record": record },
        });
        format!(
            "{}\n",
            json!({ "at": at, "write": { "owner": null, "change": { "match": played } } })
        )
    };
    let lines: String = (1..).zip(runs).map(line).collect();
    std::fs::write(folder.join("unstored-1.v1.jsonl"), lines).unwrap();
}

//! The fuzz targets, run briefly on seeded damage to good inputs.

#[allow(unreachable_pub, reason = "the fuzz package exports it")]
mod checks;
#[allow(unreachable_pub, reason = "the fuzz package exports it")]
mod samples;

use arcade_games::Dice;

const CASES: u32 = 2000;
const MOST_EDITS: u32 = 3;
const LONGEST_RUN: u32 = 8;
/// Separators, awkward characters, and the largest numbers as bincode and replays write them.
const SPLINTERS: &[&[u8]] = &[
    b"/",
    b":",
    b",",
    b"\n",
    b"9",
    b"\x1b",
    "\u{301}".as_bytes(),
    "\u{202e}".as_bytes(),
    b"\x00",
    b"\xfb\xff\xff",
    b"\xfc\xff\xff\xff\xff",
    b"\xfc\xfe\xff\xff\xff",
    b"\xff\xff\xff\xff\x0f",
];

fn damage(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let start = dice.roll(bytes.len() as u32) as usize;
    let end = bytes.len().min(start + 1 + dice.roll(LONGEST_RUN) as usize);
    let one = start..end.min(start + 1);
    let (place, new) = match dice.roll(4) {
        0 => (one, vec![dice.roll(256) as u8]),
        1 => (one, SPLINTERS[dice.roll(SPLINTERS.len() as u32) as usize].to_vec()),
        2 => (start..end, vec![]),
        _ => (end..end, bytes[start..end].to_vec()),
    };
    bytes.splice(place, new);
}

fn survives(check: fn(&[u8]) -> bool, samples: &[Vec<u8>]) {
    for sample in samples {
        assert!(check(sample), "a sample is refused: {}", sample.escape_ascii());
    }
    let (mut dice, mut accepted) = (Dice::new(0), 0);
    for sample in samples.iter().cycle().take(CASES as usize) {
        let mut input = sample.clone();
        (0..=dice.roll(MOST_EDITS)).for_each(|_| damage(&mut input, &mut dice));
        let Ok(is_accepted) = std::panic::catch_unwind(|| check(&input)) else {
            panic!("the input was b\"{}\"", input.escape_ascii());
        };
        accepted += u32::from(is_accepted);
    }
    // Damage that is always refused would leave everything behind the decoder untried.
    assert!((CASES / 100..CASES).contains(&accepted), "{accepted} of {CASES} were accepted");
}

#[test]
fn binary_client_messages_survive_damage() {
    survives(checks::client_binary, &samples::client_binary());
}

#[test]
fn json_client_messages_survive_damage() {
    survives(checks::client_json, &samples::client_json());
}

#[test]
fn server_messages_and_their_games_survive_damage() {
    survives(checks::server_message, &samples::server_message());
}

#[test]
fn replays_survive_damage_behind_a_right_checksum() {
    survives(checks::replay, &samples::replay());
}

#[test]
fn maze_files_survive_damage() {
    survives(checks::maze, &samples::maze());
}

#[test]
fn nicknames_addresses_and_invites_survive_damage() {
    survives(checks::typed_text, &samples::typed_text());
}

#[test]
fn word_lists_survive_damage() {
    survives(checks::word_list, &samples::word_list());
}

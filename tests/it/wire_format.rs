//! The exact form of every message in both encodings. Released clients depend on every byte.
//!
//! A line of the files in `wire_format/` is a message in hexadecimal, a space, and the same in JSON.

use std::fmt::Debug;

use arcade_games::nightmare::{self, Difficulty, Maze};
use arcade_games::{Game, Key, Luck, Outcome, Setup};
use arcade_protocol::codec::{self, DecodeError, Message};
use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::{
    Call, Cause, Challenge, ClientMessage, Command, DailyAttempt, Entry, Greeting, Hello,
    HistoryScope, LobbyCall, Occasion, Period, Recording, Refusal, Replay, Request, Response,
    Secret, ServerMessage, Stage, Tick, TournamentAction, Welcome,
};
use serde::de::DeserializeOwned;

use crate::replays::recorded;
use crate::support::unnumbered;

const CLIENT: &str = include_str!("wire_format/client.txt");
const SERVER: &str = include_str!("wire_format/server.txt");
const MANUAL: &str = include_str!("../../docs/api/protocol.md");
const SAMPLE_TICKS: u32 = 50;

fn check<T>(pins: &str, decode: fn(&[u8]) -> Result<T, DecodeError>)
where
    T: Message + PartialEq + Debug,
{
    let mut changed = Vec::new();
    for line in pins.lines() {
        let message: T = codec::decode_json(line.split_once(' ').unwrap().1).expect(line);
        let bytes = codec::encode(&message);
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let written = format!("{hex} {}", codec::encode_json(&message));
        changed.extend((written != line).then_some(written));
        assert_eq!(decode(&bytes), Ok(message));
    }
    assert!(changed.is_empty(), "these are now written as:\n{}\n", changed.join("\n"));
}

#[test]
fn client_messages_keep_their_form() {
    check(CLIENT, codec::decode_client);
}

#[test]
fn server_messages_keep_their_form() {
    check(SERVER, codec::decode_server);
}

/// Checks that `pins` holds each variant of `T`, straight after `before`.
fn check_variants<T: DeserializeOwned + Debug>(pins: &str, before: &str) {
    // serde's complaint about an unknown variant lists the known ones.
    let complaint = serde_json::from_str::<T>(r#""?""#).unwrap_err().to_string();
    let names: Vec<&str> = complaint.split('`').skip(3).step_by(2).collect();
    assert!(names.len() > 1, "{complaint}");
    for name in names {
        let forms = [format!("{before}\"{name}\""), format!("{before}{{\"{name}\":")];
        assert!(forms.iter().any(|form| pins.contains(form)), "add a line with {}", forms[0]);
    }
}

#[test]
fn every_variant_is_pinned() {
    check_variants::<ClientMessage>(CLIENT, " ");
    check_variants::<Entry>(CLIENT, r#""enter":"#);
    check_variants::<Command>(CLIENT, r#""command":"#);
    check_variants::<Request>(CLIENT, r#""request":"#);
    check_variants::<Setup>(CLIENT, r#""start":"#);
    check_variants::<Key>(CLIENT, r#""key":"#);
    check_variants::<Period>(CLIENT, r#""period":"#);
    check_variants::<ServerMessage>(SERVER, " ");
    check_variants::<Refusal>(SERVER, r#""refused":"#);
    check_variants::<Outcome>(SERVER, r#""outcome":"#);
    check_variants::<Call>(CLIENT, r#""body":"#);
    check_variants::<LobbyCall>(CLIENT, r#""lobby":"#);
    check_variants::<Response>(SERVER, r#""body":"#);
    check_variants::<Stage>(SERVER, r#""stage":"#);
    check_variants::<Occasion>(SERVER, r#""occasion":"#);
    check_variants::<DailyAttempt>(SERVER, r#""own":"#);
    check_variants::<HistoryScope>(CLIENT, r#""of":"#);
    check_variants::<TournamentAction>(CLIENT, r#""tournament":[3,"#);
    check_variants::<Cause>(SERVER, r#""cause":"#);
}

#[test]
fn the_numbers_of_protocol_1s_messages_are_refused() {
    for number in [0, 2, 3, 4, 5, 10, 255] {
        let error = codec::decode_client(&[number, 0]).unwrap_err().to_string();
        assert_eq!(error, format!("malformed message: unknown kind {number}"));
    }
}

#[test]
fn the_manual_shows_every_call_and_each_is_well_formed() {
    let table = MANUAL.split("### Every call").nth(1).unwrap().split("\n\n").nth(2).unwrap();
    let cells =
        table.lines().flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2));
    let read = |cell: &str| {
        let json = cell
            .replace("TOKEN", &format!("{:?}", [0; 16]))
            .replace("KEY", "SECRET")
            .replace("SECRET", &format!("{:?}", [0; 32]));
        format!(" {}", codec::encode_json(&codec::decode_explained::<Call>(&json).expect(cell)))
    };
    let shown: String = cells.map(read).collect();
    check_variants::<Call>(&shown, " ");
    check_variants::<Entry>(&shown, r#""enter":"#);
    check_variants::<Command>(&shown, r#""command":"#);
    check_variants::<Request>(&shown, r#""request":"#);
    check_variants::<TournamentAction>(&shown, r#""tournament":[3,"#);
}

#[test]
fn the_manual_names_every_field_of_every_games_snapshots() {
    let section = include_str!("../../docs/api/snapshots.md");
    let mut unnamed = std::collections::BTreeSet::new();
    for path in crate::replays::recorded_games() {
        let replay = Replay::from_bytes(&std::fs::read(path).unwrap()).unwrap();
        let json = codec::encode_json(&[replay.start(), replay.simulate().unwrap()]);
        let fields = json.split("\":").filter_map(|before| Some(before.rsplit_once('"')?.1));
        let fields =
            fields.filter(|field| field.chars().all(|c| c.is_ascii_lowercase() || c == '_'));
        unnamed.extend(
            fields.filter(|field| !section.contains(&format!("`{field}`"))).map(String::from),
        );
    }
    assert!(unnamed.is_empty(), "{unnamed:?}");
}

/// A digest of snapshots from all through a recorded game, in both encodings.
fn snapshots(name: &str) -> String {
    let replay = Replay::from_bytes(&std::fs::read(recorded(name)).unwrap()).unwrap();
    let (mut game, mut digest) = (replay.start(), blake3::Hasher::new());
    for tick in (1..=replay.ticks().0).map(Tick) {
        game.advance(
            &replay.inputs(tick),
            replay.luck_ahead(Tick(tick.0 - 1), &game, 1),
            &mut |_| {},
        );
        if tick.0 % SAMPLE_TICKS == 1 || tick == replay.ticks() {
            let snapshot = ServerMessage::Snapshot { tick, game: Box::new(game.clone()) };
            let bytes = codec::encode(&snapshot);
            digest.update(&bytes).update(codec::encode_json(&snapshot).as_bytes());
            assert_eq!(codec::decode_server(&bytes), Ok(snapshot));
        }
    }
    digest.finalize().to_hex()[..16].to_owned()
}

#[test]
fn each_games_snapshots_keep_their_form() {
    let games = [
        "snake-1-dual.replay",
        "trek-1.replay",
        "nightmare-1-manor-hard.replay",
        "party-1.replay",
        "term-1-level-12.replay",
        "rescue-1.replay",
        "descent-1.replay",
        "fleet-1.replay",
        "company-1.replay",
    ];
    assert_eq!(
        games.map(snapshots),
        [
            "1ff51aa3d7259d37",
            "fa597f919c67609b",
            "23182e14cc31ebc2",
            "c7e9dde125bb1dcd",
            "868268eb05195fb3",
            "bcbde40ebc8f2aa8",
            "882d5962f7cb4364",
            "8f6984bd68462757",
            "0957072c6927b62a"
        ]
    );
}

#[test]
fn the_handshake_keeps_its_form_and_ignores_unknown_fields() {
    let rules = [("snake".to_owned(), 1)].into();
    let hello = Hello { rules, teams: false, ..Hello::new(None) };
    let text = r#"{"protocol":2,"encoding":"bincode","rules":{"snake":1}}"#;
    assert_eq!(codec::encode_json(&hello), text);
    assert_eq!(codec::decode_json(&text.replacen('{', r#"{"later":[],"#, 1)), Ok(hello.clone()));
    let one_seat = Hello { one_seat: true, ..hello.clone() };
    assert_eq!(codec::encode_json(&one_seat), text.replace("}}", r#"},"one_seat":true}"#));
    let teams = Hello { teams: true, ..hello.clone() };
    assert_eq!(codec::encode_json(&teams), text.replace("}}", r#"},"teams":true}"#));

    let welcome = Welcome { rules: hello.rules, ..Welcome::new(Challenge([7; 32]), None) };
    let released = r#"{"protocol":2,"rules":{"snake":1},"challenge":[N],"invite_address":null}"#;
    let released = released.replace('N', &["7"; 32].join(","));
    let text = released
        .replace("null", r#"null,"requests":["check_nickname","check_pairing","team_rank"]"#);
    let greeting = Greeting::Welcome(welcome.clone());
    assert_eq!(codec::encode_json(&greeting), format!(r#"{{"welcome":{text}}}"#));
    let released: Welcome = codec::decode_json(&released).unwrap();
    let code = "K7M3X-9ADEF".parse().unwrap();
    for request in [
        Request::CheckNickname("Ada".into()),
        Request::CheckPairing(code),
        Request::TeamRank("trek-fleet-2".into()),
    ] {
        assert!(welcome.knows(&request) && !released.knows(&request));
    }
    assert!(released.knows(&Request::About));
    assert_eq!(codec::encode_json(&Greeting::Refused("No.".into())), r#"{"refused":"No."}"#);
}

#[test]
fn the_largest_maze_fits_a_client_message_a_snapshot_and_a_replay() {
    let (width, height) = (usize::from(Maze::MAX_WIDTH), usize::from(Maze::MAX_HEIGHT));
    let mut codes = vec!["4"; width * height];
    codes[..2].copy_from_slice(&["-1", "-2"]);
    codes[width * height - Maze::MAX_ENEMIES..].fill("113");
    let file: Vec<String> = codes.chunks(width).map(|row| row.join(",")).collect();
    let maze = Maze::parse(file.join("\n").as_bytes()).unwrap();
    let setup = Setup::Nightmare(nightmare::Setup::custom(maze, Difficulty::Hard));

    let message = unnumbered(Call::Enter(Entry::Start(setup.clone())));
    let (bytes, text) = (codec::encode(&message), codec::encode_json(&message));
    assert!(bytes.len().max(text.len()) <= CLIENT_MESSAGE_BYTES);
    assert_eq!(codec::decode_client(&bytes), Ok(message.clone()));
    assert_eq!(codec::decode_client_json(&text), Ok(message));

    let game: Box<Game> = Box::new(setup.start(Luck::default()));
    let snapshot = ServerMessage::Snapshot { tick: Tick(0), game };
    assert_eq!(codec::decode_server(&codec::encode(&snapshot)), Ok(snapshot));
    let recording = Recording::start(setup, Secret([1; 32])).unwrap();
    assert_eq!(Replay::from_bytes(&recording.replay().to_bytes()).as_ref(), Ok(recording.replay()));
}

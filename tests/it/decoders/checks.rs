//! What must hold for any input to a decoder. The targets in `fuzz/` run these same checks.
//!
//! Each returns whether the input was accepted, and panics if a promise is broken.

use std::fmt::Display;

use arcade_games::nightmare::{self, Difficulty, Maze, MazeFile};
use arcade_games::{Dice, Game, Input, Key, SeatId, Setup};
use arcade_protocol::{
    BoardId, Call, CallId, ClientMessage, Day, Entry, Greeting, Hello, Invite, Nickname,
    PairingCode, Password, PlayLink, Replay, Request, Response, ServerAddress, ServerMessage,
    codec, printable,
};
use arcade_server::BlockedWords;

/// How far a decoded game is played.
const NAMES_TRIED: usize = 8;
const STEPS: u32 = 40;
/// A few bytes can claim a day of play, which would take the time of a million other inputs.
const SIMULATED_TICKS: u32 = 5000;
/// A replay's magic, which its format version and its length follow.
pub(crate) const REPLAY_MAGIC: &[u8] = b"ARCADE\x1aR";

/// A client's binary message.
pub fn client_binary(bytes: &[u8]) -> bool {
    accepted(codec::decode_client(bytes)).inspect(act_on).is_some()
}

/// A client's JSON message, or either half of the handshake.
pub fn client_json(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let hello = accepted(codec::decode_json::<Hello>(&text));
    let greeting = accepted(codec::decode_json::<Greeting>(&text));
    let message = accepted(codec::decode_client_json(&text)).inspect(act_on);
    hello.is_some() || greeting.is_some() || message.is_some()
}

fn act_on(message: &ClientMessage) {
    assert_eq!(codec::decode_client(&codec::encode(message)).as_ref(), Ok(message));
    assert_eq!(codec::decode_client_json(&codec::encode_json(message)).as_ref(), Ok(message));
    let ClientMessage::Call { call, .. } = message else { return };
    match call {
        Call::Enter(Entry::Start(setup) | Entry::Host(setup) | Entry::Quick(setup)) => {
            start(setup);
        }
        Call::SignIn { nickname: Some(name), .. }
        | Call::Request(Request::Name { nickname: name, .. } | Request::CheckNickname(name)) => {
            nickname(name);
        }
        _ => {}
    }
}

/// A server's message. A game in it is played on.
pub fn server_message(bytes: &[u8]) -> bool {
    let Some(message) = accepted(codec::decode_server(bytes)) else { return false };
    assert_eq!(codec::decode_server(&codec::encode(&message)).as_ref(), Ok(&message));
    match message {
        ServerMessage::Snapshot { game, .. } => play_on(*game),
        ServerMessage::NewMatch { snapshot, .. } => play_on(snapshot.game),
        ServerMessage::Refused(refusal) => assert_printable(refusal),
        ServerMessage::Reply { response, .. } => match response {
            Response::Entered(entered) => play_on(entered.snapshot.game),
            Response::Refused(refusal) => assert_printable(refusal),
            Response::Table(table) => assert!(table.to_json().is_object()),
            _ => {}
        },
        ServerMessage::Delta(delta) => assert_eq!(delta.steps().count(), delta.luck.len()),
        _ => {}
    }
    true
}

/// `bytes` as a whole replay file, and as the body of one in each format whose length and checksum
/// are right.
pub fn replay(bytes: &[u8]) -> bool {
    accepted(Replay::from_bytes(bytes));
    replay_body(1, bytes) | replay_body(2, bytes)
}

fn replay_body(format: u16, bytes: &[u8]) -> bool {
    let length = (bytes.len() as u32).to_le_bytes();
    let mut file = [REPLAY_MAGIC, &format.to_le_bytes(), &length, bytes].concat();
    file.extend(blake3::hash(&file).as_bytes());
    let Some(replay) = accepted(Replay::from_bytes(&file)) else { return false };
    assert_eq!(Replay::from_bytes(&replay.to_bytes()).as_ref(), Ok(&replay));
    replay.names().iter().for_each(assert_printable);
    if replay.ticks().0 <= SIMULATED_TICKS
        && let Some(last) = accepted(replay.simulate())
    {
        assert!(last.is_sound());
        assert_eq!(replay.placings(&last).is_some(), replay.cause().is_some());
    }
    true
}

/// A maze file. A maze that is read can be sent to a server and played.
pub fn maze(bytes: &[u8]) -> bool {
    let linked = accepted(MazeFile::from_link(&String::from_utf8_lossy(bytes))).map(|it| it.maze);
    let Some(maze) = accepted(Maze::parse(bytes)).or(linked) else { return false };
    let file = MazeFile { maze: maze.clone(), title: String::new(), notes: Vec::new() };
    assert_eq!(MazeFile::from_link(&file.fragment()).unwrap().maze, maze);
    let summary = maze.summary();
    assert!(summary.width <= Maze::MAX_WIDTH && summary.height <= Maze::MAX_HEIGHT);
    let setup = Setup::Nightmare(nightmare::Setup::custom(maze, Difficulty::Hard));
    assert_eq!(setup.spec().err(), None);
    act_on(&ClientMessage::Call { id: CallId(0), call: Call::Enter(Entry::Start(setup)) });
    true
}

/// Typed text as a nickname, an address, an invite and a pairing code. Each reads back from how it is shown.
pub fn typed_text(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let address = accepted(text.parse::<ServerAddress>()).inspect(|address| {
        assert_eq!(urls(&address.to_string().parse().unwrap()), urls(address));
    });
    let invite = accepted(text.parse::<Invite>()).inspect(|invite| {
        let again: Invite = invite.to_string().parse().unwrap();
        assert_eq!(again.code, invite.code);
        assert_eq!(again.server.as_ref().map(urls), invite.server.as_ref().map(urls));
        assert_eq!(invite.link().parse::<Invite>().unwrap().link(), invite.link());
    });
    let code = accepted(text.parse::<PairingCode>())
        .inspect(|code| assert_eq!(code.to_string().parse(), Ok(*code)));
    let day = accepted(text.parse::<Day>()).inspect(|day| assert_eq!(day.to_string(), text));
    let board = BoardId::find(&text).inspect(|board| assert_eq!(board.to_string(), text));
    let race = PlayLink::find(&text).and_then(accepted).inspect(|link| {
        assert!(
            PlayLink::find(&link.url()).is_some_and(|again| again.is_ok_and(|it| it.to == link.to))
        );
    });
    accepted(text.parse::<Password>());
    let is_known = day.is_some() || board.is_some() || race.is_some();
    nickname(&text) || address.is_some() || invite.is_some() || code.is_some() || is_known
}

/// An operator's list of words. A line that counts as one entry is found in itself.
pub fn word_list(bytes: &[u8]) -> bool {
    let Some(words) = accepted(BlockedWords::from_file(bytes)) else { return false };
    for line in String::from_utf8_lossy(bytes).lines().take(NAMES_TRIED) {
        let name: String = line.chars().take(Nickname::MAX_CHARACTERS).collect();
        words.occur_in(&name);
        let alone = BlockedWords::from_file(name.as_bytes()).unwrap_or_default();
        assert!(alone.count() == 0 || alone.occur_in(&name), "{name:?}");
    }
    true
}

fn urls(address: &ServerAddress) -> Vec<String> {
    address.ports().into_iter().map(|port| address.socket_url(port)).collect()
}

fn nickname(text: &str) -> bool {
    let Some(name) = accepted(text.parse::<Nickname>()) else { return false };
    assert_eq!(name.as_str().parse().as_ref(), Ok(&name));
    assert!(name.likenesses().iter().all(|likeness| !likeness.is_empty()));
    assert_printable(name);
    true
}

fn start(setup: &Setup) {
    if accepted(setup.spec()).is_some() {
        play_on(setup.start(Dice::new(0).luck()));
    }
}

fn play_on(mut game: Game) {
    let mut dice = Dice::new(0);
    for _ in 0..STEPS {
        assert!(game.is_sound(), "{game:?}");
        game.record();
        SeatId::all().for_each(|seat| game.earned_by(seat, &mut |_| {}));
        let ended = game.placings();
        game.advance(&[any_input(&mut dice, SeatId::MAX)], dice.luck(), &mut |_| {});
        assert!(ended.is_none() || game.placings() == ended, "{game:?}");
    }
}

pub(crate) fn any_input(dice: &mut Dice, seats: usize) -> Input {
    let seat = SeatId::new(dice.roll(seats as u32) as usize).unwrap();
    let key = Key::ALL[dice.roll(Key::ALL.len() as u32) as usize];
    Input { seat, key, down: dice.roll(4) > 0 }
}

/// The value, or `None` for an error, whose message must be safe to print.
fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(assert_printable).ok()
}

fn assert_printable(text: impl Display) {
    let text = text.to_string();
    assert_eq!(printable(&text), text);
}

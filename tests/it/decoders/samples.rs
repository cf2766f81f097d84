//! Good inputs for each decoder, from which the bad ones are bred.

use arcade_games::nightmare::{self, BuiltIn, Difficulty, Maze, MazeFile};
use arcade_games::{
    Dice, Input, Key, Placings, SeatId, Setup, company, descent, fleet, party, rescue, snake, term,
    trek,
};
use arcade_protocol::{
    Call, CallId, Cause, Challenge, ClientMessage, Command, Delta, Entered, Entry, Greeting, Hello,
    Identity, Inputs, LiveMatch, Lobby, LobbyCall, MatchResult, MatchSnapshot, Occasion,
    PastPlayer, Period, Player, RatingAgreement, Recording, Refusal, Request, Response, RoomState,
    Row, RunId, Secret, ServerMessage, Stage, Table, TableQuery, Tick, TimedInput, Timestamp,
    Token, Welcome, codec,
};

use super::checks::{REPLAY_MAGIC, any_input};

const MAZE: &str =
    "1,1,1,1,1,1,1\n1,-1,2,5,0,90,1\n1,3,4,6,91,0,1\n1,92,0,93,0,-2,1\n1,1,1,1,1,1,1\n";
const FORMAT_AND_LENGTH_BYTES: usize = 6;

pub fn client_binary() -> Vec<Vec<u8>> {
    client_messages().iter().map(codec::encode).collect()
}

pub fn client_json() -> Vec<Vec<u8>> {
    let welcome = Greeting::Welcome(Welcome::new(Challenge([7; 32]), Some("example.org".into())));
    let hello = Hello { one_seat: true, ..Hello::new(None) };
    let mut texts = vec![codec::encode_json(&hello), codec::encode_json(&welcome)];
    texts.extend(client_messages().iter().map(codec::encode_json));
    texts.into_iter().map(String::into_bytes).collect()
}

pub fn server_message() -> Vec<Vec<u8>> {
    let players = vec![Player { name: Some("Юля".into()), ..Player::default() }];
    let row = Row {
        rank: 1,
        run: RunId(1),
        nickname: "Юля".into(),
        record: recordings()[0].game().record(),
        finished: Timestamp(1_798_223_400),
        has_replay: true,
        is_own: false,
        members: Vec::new(),
    };
    let member = PastPlayer {
        seat: SeatId::SECOND,
        place: 1,
        name: Some("Юля".into()),
        is_owned: true,
        bot: false,
        rating: None,
    };
    let (code, game) = ("K7M3X".parse().unwrap(), "snake".to_owned());
    let reply = |response| ServerMessage::Reply { id: CallId(300), response };
    let table = Table { board: game.clone(), period: Period::Day, rows: vec![row], more: false };
    let result = MatchResult {
        placings: Placings::by_merit([3, 1, 3]),
        cause: Cause::Forfeit,
        forfeit: Some(SeatId::SECOND),
        record: table.rows[0].record.clone(),
        run: None,
    };
    let (seats, setup) = (vec![SeatId::SECOND], Setup::Party(party::Setup::default()));
    let lobby =
        Lobby { setup, host: None, ready: seats.clone(), computers: seats, starts_in_ms: Some(9) };
    let (stage, wins) = (Stage::Over(result), vec![1, 0, 2]);
    let state = RoomState {
        epoch: 1,
        stage,
        players: players.clone(),
        ranked: false,
        wins,
        lobby: Some(lobby),
        occasion: Occasion::Duel(RatingAgreement {
            changes: Some([-9, 9]),
            ..RatingAgreement::default()
        }),
    };
    let inputs = vec![any_input(&mut Dice::new(1), SeatId::MAX)];
    let mut messages = vec![
        ServerMessage::Delta(Delta {
            inputs: inputs.into_iter().map(|it| (1, it)).collect(),
            luck: vec![Dice::new(1).luck(); 2],
        }),
        ServerMessage::State(Box::new(state.clone())),
        reply(Response::TeamTable(table.clone(), vec![vec![member]])),
        reply(Response::Table(table)),
        ServerMessage::Refused(Refusal::Rules { game: game.clone(), version: 2 }),
        reply(Response::Matches(vec![LiveMatch {
            code,
            game,
            players,
            seconds: 9,
            spectators: 1,
        }])),
    ];
    for recording in recordings() {
        let (tick, game) = (recording.replay().ticks(), recording.game().clone());
        messages.push(ServerMessage::Snapshot { tick, game: Box::new(game.clone()) });
        let (setup, luck) = (recording.replay().setup().clone(), vec![Dice::new(1).luck()]);
        let (snapshot, state) =
            (MatchSnapshot { number: 1, setup, tick, game, luck }, state.clone());
        messages.push(ServerMessage::NewMatch {
            snapshot: Box::new(snapshot.clone()),
            state: Box::new(state.clone()),
        });
        let entered = Entered { code, seats: vec![SeatId::SECOND], token: None, snapshot, state };
        messages.push(reply(Response::Entered(Box::new(entered))));
    }
    messages.iter().map(codec::encode).collect()
}

/// The bodies of replay files.
pub fn replay() -> Vec<Vec<u8>> {
    let body = |mut recording: Recording| {
        recording.set_names(vec!["Юля".into(); recording.replay().spec().seats.max(2)]);
        recording.finish(Cause::TimeUp);
        let file = recording.replay().to_bytes();
        file[REPLAY_MAGIC.len() + FORMAT_AND_LENGTH_BYTES..file.len() - blake3::OUT_LEN].to_vec()
    };
    recordings().into_iter().map(body).collect()
}

pub fn maze() -> Vec<Vec<u8>> {
    vec![
        MAZE.into(),
        MazeFile::parse(MAZE).unwrap().text().into(),
        MazeFile::parse(MAZE).unwrap().fragment().into(),
        "Attic\n#,>,'=,$\n#,,R,*\n".into(),
        format!("My maze\r\n{}", MAZE.replace(',', " ").replace('\n', "\r\n")).into(),
        format!("sep=;\n{}", MAZE.replace(',', ",0;").replace('\n', ",0\n")).into(),
        "\"-1\",,4,\n,,,\n,5,,\u{2212}2\n".into(),
        format!("\u{FEFF}{MAZE}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ]
}

pub fn typed_text() -> Vec<Vec<u8>> {
    [
        "Zoe\u{308} 가나다 👩‍🚀",
        "می‌خواهم नमस्ते",
        "192.168.1.20:9000",
        "HTTPS://bücher.example/games/ws/",
        "arcade join '[fd00::2]:9/K7M3X'",
        "K7M3X-9ADEF",
        "2026-12-25",
        "trek-rescue-2024-02-29",
        "Beat this! <https://a.org/arcade/play?race=12&b=c>",
        "Cup: http://a.org/tournament?id=3",
        "wss://example.org/arcade/ws/k7m-3x.",
        "Ann: [a.org/K7M3X](https://a.org/K7M3X?b=c#d), or a.org/api/v1/x/healthz。",
    ]
    .map(Vec::from)
    .into()
}

pub fn word_list() -> Vec<Vec<u8>> {
    vec![
        "\u{feff}# ours\r\nturnip, \"Bad Apple\"\r\nморковь;바보\tgra$$ # why\n💩".into(),
        "● turnip|swede\n1 leek*\n(2) **バカ**\n③변태 // why\na)\tкапуста".into(),
    ]
}

fn client_messages() -> Vec<ClientMessage> {
    let (code, token) = ("K7M3X".parse().unwrap(), Token([3; 16]));
    let proof = Identity::new(Secret([1; 32])).prove(&Challenge([2; 32]), "example.org:7878");
    let events = vec![TimedInput { tick: Tick(3), input: any_input(&mut Dice::new(1), 2) }];
    let query = TableQuery { around: Some("Юля".into()), ..TableQuery::top("snake") };
    let call = |call| ClientMessage::Call { id: CallId(1), call };
    let mut messages = vec![
        ClientMessage::Inputs(Inputs { epoch: 1, through: Tick(9), events }),
        call(Call::SignIn { proof: Some(proof), nickname: Some("Юля".into()), bot: false }),
        call(Call::Enter(Entry::Rejoin { code, token })),
        call(Call::Command(Command::Pace(8))),
        call(Call::Request(Request::Table(query))),
        call(Call::Request(Request::Name { run: token, nickname: "가나다".into() })),
        call(Call::Request(Request::CheckNickname("Zoe\u{308}".into()))),
        call(Call::Request(Request::TeamRank("trek-fleet-2".into()))),
        call(Call::Request(Request::CheckPairing("K7M3X-9ADEF".parse().unwrap()))),
    ];
    messages.extend(setups().map(|setup| call(Call::Enter(Entry::Start(setup)))));
    let name = LobbyCall::Name { seat: SeatId::SECOND, nickname: "Юля".into() };
    let calls = [name, LobbyCall::Configure(Setup::Party(party::Setup::default()))];
    messages.extend(calls.map(Call::Lobby).map(call));
    messages
}

fn setups() -> [Setup; 12] {
    let maze = Maze::parse(MAZE.as_bytes()).unwrap();
    [
        Setup::Snake(snake::Setup::standard(snake::Mode::Single)),
        Setup::Snake(snake::Setup::standard(snake::Mode::Dual)),
        Setup::Party(party::Setup::default()),
        Setup::Trek(trek::Setup {}),
        Setup::Term(term::Setup::Level(12)),
        Setup::Term(term::Setup::Attack),
        Setup::Rescue(rescue::Setup {}),
        Setup::Descent(descent::Setup {}),
        Setup::Fleet(fleet::Setup {}),
        Setup::Company(company::Setup {}),
        Setup::Nightmare(nightmare::Setup::built_in(BuiltIn::Nursery, Difficulty::Easy)),
        Setup::Nightmare(nightmare::Setup::custom(maze, Difficulty::Hard)),
    ]
}

/// Each set-up just after its start, and after long enough for enemies to have come.
fn recordings() -> Vec<Recording> {
    let play = |setup: &Setup, ticks: u32| {
        let mut recording = Recording::start(setup.clone(), Secret([5; 32])).unwrap();
        let mut dice = Dice::new(ticks.into());
        if recording.replay().spec().has_lobby() {
            recording
                .advance(&SeatId::all().map(|it| Input::press(it, Key::Seat)).collect::<Vec<_>>());
        }
        while recording.replay().ticks().0 < ticks && recording.replay().cause().is_none() {
            let input = any_input(&mut dice, recording.replay().spec().seats);
            recording.advance((dice.roll(3) == 0).then_some(input).as_slice());
        }
        recording
    };
    setups().iter().flat_map(|setup| [8, 600].map(|ticks| play(setup, ticks))).collect()
}

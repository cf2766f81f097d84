//! What a session makes of replies. Whole matches are in `tests/netsim`.

use arcade_games::{Luck, SeatId};
use arcade_protocol::{
    CallId, Challenge, Checksum, Entered, MatchSnapshot, Occasion, RoomState, RunId, Stage, Tick,
};

use super::*;

fn reply(session: &mut Session, id: u32, response: Response) {
    session.receive(ServerMessage::Reply { id: CallId(id), response }, Duration::ZERO);
}

/// Its next call has the id 2.
fn signed_in() -> Session {
    let mut session = Session::new("127.0.0.1".parse().unwrap(), Credentials::default());
    let welcome = Welcome::new(Challenge([0; 32]), None);
    session.handle(TransportEvent::Opened { welcome, dialled: String::new() }, Duration::ZERO);
    reply(&mut session, 1, Response::SignedIn);
    session
}

#[test]
fn only_a_reply_to_an_open_call_is_passed_on() {
    let (mut session, replay) = (signed_in(), Response::Replay(vec![1, 2, 3]));
    reply(&mut session, 2, replay.clone());
    session.request(Request::Replay(RunId(1)));
    for id in [7, 2, 2] {
        reply(&mut session, id, replay.clone());
    }
    assert_eq!(Vec::from(session.events), [SessionEvent::Response(replay)]);
}

#[test]
fn refusals_that_come_out_of_order_name_their_own_calls() {
    let mut session = signed_in();
    session.request(Request::Shelf);
    session.enter(Entry::Join("K7M3X".parse().unwrap()));
    let why = |words: &str| Refusal::Limit(words.into());
    reply(&mut session, 3, Response::Refused(why("entry")));
    reply(&mut session, 2, Response::Refused(why("shelf")));
    let failed = |purpose, words| SessionEvent::Failed(Some(purpose), why(words).into());
    assert_eq!(
        Vec::from(session.events),
        [failed(Purpose::Enter, "entry"), failed(Purpose::Request(Request::Shelf), "shelf")]
    );
}

#[test]
fn a_checksum_that_differs_asks_for_a_snapshot() {
    let (setup, tick) = (arcade_games::duel(), Tick(0));
    let (game, mut session) = (setup.start(Luck::default()), signed_in());
    let state = RoomState {
        epoch: 0,
        stage: Stage::Waiting,
        players: Vec::new(),
        ranked: false,
        wins: Vec::new(),
        lobby: None,
        occasion: Occasion::Plain,
    };
    let snapshot = MatchSnapshot { number: 1, setup, tick, game: game.clone(), luck: Vec::new() };
    let (code, seats) = ("K7M3X".parse().unwrap(), vec![SeatId::FIRST]);
    session.enter(Entry::Join(code));
    reply(
        &mut session,
        2,
        Response::Entered(Entered { code, seats, token: None, snapshot, state }.into()),
    );
    for (tick, differs) in [(tick, false), (tick + 1, true)] {
        session.outbox.clear();
        session.receive(ServerMessage::Checksum(Checksum::of(tick, &game)), Duration::ZERO);
        session.send_waiting();
        let asks = |sent: &TransportCommand| {
            matches!(
                sent,
                TransportCommand::Send(ClientMessage::Call {
                    call: Call::Command(Command::Snapshot),
                    ..
                })
            )
        };
        assert_eq!(session.outbox.iter().any(asks), differs);
    }
}

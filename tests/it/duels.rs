//! Two players in one room.

use arcade_client::{Credentials, Headless};
use arcade_games::{Input, Key, SeatId};
use arcade_protocol::{
    Call, Cause, ClientMessage, Command, Entry, Inputs, Refusal, Replay, Response, RoomCode,
    ServerMessage, Stage, Tick, TimedInput,
};

use crate::support::*;

async fn host(client: &mut Headless) -> RoomCode {
    soon(client.enter(Entry::Host(dual()))).await.unwrap();
    client.session.play().unwrap().code()
}

/// Plays round `round`, pressing `key` at its start, and gives its winner and the tally.
async fn play_round(
    client: &mut Headless,
    round: u32,
    mut key: Option<Key>,
) -> (Option<SeatId>, Vec<u32>) {
    in_play(client, |play| {
        if play.match_number() == round && play.is_running() {
            key.take()
                .inspect(|&key| play.input(Input::press(play.real_time_seat().unwrap(), key)));
        }
        let result = play.result().filter(|_| play.match_number() == round)?;
        Some((result.placings.winner(), play.state().wins.clone()))
    })
    .await
}

#[tokio::test]
async fn two_clients_duel_agree_on_the_winner_and_play_a_rematch() {
    let server = TestServer::start().await;
    let named = Credentials { nickname: Some("Юля".into()), ..credentials(1) };
    // One key for both, as with two windows on one data folder.
    let (mut first, mut second) = (Headless::new(server.address(), named), server.player(1));
    let code = host(&mut first).await;
    soon(second.enter(Entry::Join(code))).await.unwrap();

    let results =
        tokio::join!(play_round(&mut first, 1, Some(Key::Up)), play_round(&mut second, 1, None));
    assert_eq!(results, ((Some(SeatId::SECOND), vec![0, 1]), (Some(SeatId::SECOND), vec![0, 1])));
    let last = first.session.play().unwrap().shown().1.clone();
    assert_eq!(second.session.play().unwrap().shown().1, &last);

    second.session.play_mut().unwrap().command(Command::Replay);
    let Ok(Response::Replay(file)) = soon(second.until(|_, answer| answer)).await else { panic!() };
    let replay = Replay::from_bytes(&file).unwrap();
    assert_eq!(
        (replay.simulate(), replay.names()),
        (Ok(last), &["Юля".into(), "Guest".into()][..])
    );

    for client in [&mut first, &mut second] {
        client.session.play_mut().unwrap().command(Command::Restart);
    }
    let results =
        tokio::join!(play_round(&mut first, 2, None), play_round(&mut second, 2, Some(Key::Down)));
    assert_eq!(results, ((Some(SeatId::FIRST), vec![1, 1]), (Some(SeatId::FIRST), vec![1, 1])));
}

#[tokio::test]
async fn an_unknown_or_full_room_is_named_and_the_player_carries_on() {
    let server = TestServer::start().await;
    let (mut first, mut second, mut third) = (server.player(1), server.player(2), server.player(3));
    let unknown = "AAAAA".parse().unwrap();
    assert_eq!(
        refusal(soon(second.enter(Entry::Join(unknown))).await),
        Refusal::UnknownRoom(unknown)
    );

    let code = host(&mut first).await;
    soon(second.enter(Entry::Join(code))).await.unwrap();
    assert_eq!(refusal(soon(third.enter(Entry::Join(code))).await), Refusal::RoomFull(code));
    soon(third.enter(Entry::Start(single()))).await.unwrap();
}

async fn wired_duel(server: &TestServer) -> (Wire, Wire) {
    let (mut first, mut second) = (server.wire(1).await, server.wire(2).await);
    let code = first.enter(Entry::Host(dual())).await.code;
    second.enter(Entry::Join(code)).await;
    assert!(matches!(first.state().await.stage, Stage::Playing { countdown_ms: 3000.., .. }));
    (first, second)
}

#[tokio::test]
async fn exit_forfeits() {
    let (mut first, mut second) = wired_duel(&TestServer::start().await).await;
    first.command(Command::Leave).await;
    let ending = second.result().await;
    assert_eq!(
        (ending.placings.winner(), ending.cause, ending.forfeit),
        (Some(SeatId::SECOND), Cause::Forfeit, Some(SeatId::FIRST))
    );
}

#[tokio::test]
async fn a_player_has_three_pauses_and_then_play_goes_on() {
    let (mut first, _second) = wired_duel(&TestServer::start().await).await;
    for left in [2, 1, 0] {
        first.command(Command::Pause).await;
        let state = first.state().await;
        assert_eq!((state.stage, state.players[0].pauses), (Stage::Paused, left));
        assert_eq!(state.players[0].hold_ms, Some(30_000));
        first.command(Command::Resume).await;
        assert!(matches!(first.state().await.stage, Stage::Playing { countdown_ms: 3000.., .. }));
    }
    first.command(Command::Pause).await;
    assert!(matches!(first.state().await.stage, Stage::Playing { .. }));
}

#[tokio::test]
async fn restart_needs_both_players() {
    let (mut first, mut second) = wired_duel(&TestServer::start().await).await;
    first.command(Command::Restart).await;
    let ServerMessage::State(state) = second.next().await else { panic!("a new round") };
    assert!(state.players[0].wants_restart);
    second.command(Command::Restart).await;
    assert!(
        matches!(second.next().await, ServerMessage::NewMatch { snapshot, .. } if snapshot.number == 2)
    );
}

#[tokio::test]
async fn a_player_cannot_press_the_others_keys() {
    let (mut first, _second) = wired_duel(&TestServer::start().await).await;
    let events = vec![TimedInput { tick: Tick(1), input: Input::press(SeatId::SECOND, Key::Up) }];
    first.send(ClientMessage::Inputs(Inputs { epoch: 1, through: Tick(0), events })).await;
    assert_eq!(
        first.refusal().await.to_string(),
        "The key events are for a seat that is not yours."
    );
}

#[tokio::test]
async fn only_the_token_takes_a_seat_back_and_the_old_line_then_counts_for_nothing() {
    let server = TestServer::start().await;
    let (mut old, mut second, mut new) =
        (server.wire(1).await, server.wire(2).await, server.wire(1).await);
    let seated = old.enter(Entry::Host(dual())).await;
    let (code, token) = (seated.code, seated.token.unwrap());
    second.enter(Entry::Join(code)).await;

    new.post(Call::Enter(Entry::Rejoin { code, token: arcade_protocol::Token([0; 16]) })).await;
    assert_eq!(new.refusal().await, Refusal::UnknownRoom(code));
    new.enter(Entry::Rejoin { code, token }).await;
    assert!(matches!(old.refusal().await, Refusal::RoomClosed(_)));

    old.command(Command::Leave).await;
    old.command(Command::Pause).await;
    assert!(matches!(old.refusal().await, Refusal::Invalid(_)));
    new.command(Command::Pause).await;
    let state = new.state().await;
    assert_eq!((state.stage, state.players[0].pauses), (Stage::Paused, 2));
}

#[tokio::test]
async fn the_invite_carries_the_public_url_or_else_the_dialled_server() {
    let plain = TestServer::start().await;
    let mut client = plain.player(1);
    let code = host(&mut client).await;
    assert_eq!(client.session.invite().unwrap().to_string(), format!("{}/{code}", plain.address()));

    let public = TestServer::with(|c| c.public_url = "https://arcade.example".parse().ok()).await;
    let mut client = public.player(1);
    let code = host(&mut client).await;
    assert_eq!(
        client.session.invite().unwrap().to_string(),
        format!("wss://arcade.example/{code}")
    );
}

#[tokio::test]
async fn a_duellist_whose_program_crashed_joins_again_and_has_the_seat() {
    for way_in in [Entry::Host, Entry::Quick] {
        let server = TestServer::start().await;
        let (mut host, mut guest) = (server.wire(1).await, server.wire(2).await);
        let code = host.enter(way_in(dual())).await.code;
        let again =
            if way_in(dual()) == Entry::Host(dual()) { Entry::Join(code) } else { way_in(dual()) };
        guest.enter(again.clone()).await;
        drop(guest);
        while host.state().await.stage != Stage::Paused {}

        let stranger = soon(server.player(3).enter(Entry::Join(code))).await;
        assert_eq!(refusal(stranger), Refusal::RoomFull(code));
        let mut back = server.player(2);
        soon(back.enter(again)).await.unwrap();
        let play = back.session.play().unwrap();
        assert_eq!((play.code(), play.real_time_seat()), (code, Some(SeatId::SECOND)));
        assert!(matches!(play.state().stage, Stage::Playing { .. }));
    }
}

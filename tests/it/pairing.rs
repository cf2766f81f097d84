//! One player with a key on each of several devices.

use arcade_protocol::{Call, Entry, PairingCode, Refusal, Request, Response};

use crate::support::*;

async fn ask(server: &TestServer, key: u8, request: Request) -> Response {
    Wire::signed_in(&server.address(), key).await.call(Call::Request(request)).await
}

pub(crate) async fn code_of(server: &TestServer, key: u8) -> PairingCode {
    match ask(server, key, Request::PairingCode).await {
        Response::PairingCode(code) => code,
        other => panic!("no code: {other:?}"),
    }
}

async fn pair(server: &TestServer, key: u8, code: PairingCode) -> Result<Option<String>, Refusal> {
    match ask(server, key, Request::Pair(code)).await {
        Response::Paired { nickname } => Ok(nickname),
        Response::Refused(why) => Err(why),
        other => panic!("no answer: {other:?}"),
    }
}

pub(crate) async fn enter_table(server: &TestServer, key: u8, name: &str) -> Result<(), Refusal> {
    let mut wire = server.wire(key).await;
    let run = wire.finish_run().await;
    wire.name(run, name).await.map(drop)
}

#[tokio::test]
async fn paired_keys_share_what_each_had_and_still_do_after_a_restart() {
    let mut server = TestServer::start().await;
    let prepare = async |key, nickname| {
        enter_table(&server, key, nickname).await.unwrap();
        let mut wire = server.wire(key).await;
        wire.enter(Entry::Start(single())).await;
        wire.save().await.unwrap();
    };
    tokio::join!(prepare(1, "Ada"), prepare(2, "Phone"), prepare(3, "Tablet"));

    // The third key comes along with the second.
    assert_eq!(pair(&server, 3, code_of(&server, 2).await).await, Ok(Some("Phone".into())));
    assert_eq!(pair(&server, 2, code_of(&server, 1).await).await, Ok(Some("Ada".into())));
    server.restart().await;

    let shelf = server.shelf(1).await;
    assert_eq!(shelf.saves.len(), 3);
    assert_eq!([server.shelf(2).await, server.shelf(3).await], [shelf.clone(), shelf]);
    let (own, others, strangers) = tokio::join!(
        enter_table(&server, 3, "Ada"),
        enter_table(&server, 1, "Tablet"),
        enter_table(&server, 4, "Phone"),
    );
    assert_eq!((own, others), (Ok(()), Ok(())));
    assert!(matches!(strangers, Err(Refusal::Nickname(_))), "{strangers:?}");
}

#[tokio::test]
async fn a_code_works_once_for_another_key_and_only_while_it_is_the_newest_and_fresh() {
    let server = TestServer::start().await;
    let is_unknown = |answer| matches!(answer, Err(Refusal::NotFound(_)));
    let (replaced, code) = (code_of(&server, 1).await, code_of(&server, 1).await);
    assert!(is_unknown(pair(&server, 2, replaced).await));
    assert!(matches!(pair(&server, 1, code).await, Err(Refusal::Invalid(_))));
    assert_eq!(pair(&server, 2, code).await, Ok(None));
    assert_eq!(pair(&server, 2, code).await, Ok(None), "an answer may be lost, and asked again");
    assert!(is_unknown(pair(&server, 3, code).await));

    let old = code_of(&server, 1).await;
    let age = sqlx::query("UPDATE pairing_codes SET expires = expires - 600");
    age.execute(&mut server.database().await).await.unwrap();
    assert!(is_unknown(pair(&server, 3, old).await));
}

#[tokio::test]
async fn a_player_can_ask_often_whether_their_own_code_still_works() {
    let server = TestServer::start().await;
    let works = async |key, code| match ask(&server, key, Request::CheckPairing(code)).await {
        Response::Done => true,
        Response::Refused(Refusal::NotFound(_)) => false,
        other => panic!("no answer: {other:?}"),
    };
    let (replaced, code) = (code_of(&server, 1).await, code_of(&server, 1).await);
    code_of(&server, 2).await;
    for _ in 0..30 {
        assert!(works(1, code).await);
    }
    assert!(!works(1, replaced).await && !works(2, code).await && !works(3, code).await);
    assert_eq!(pair(&server, 2, code).await, Ok(None));
    assert!(!works(1, code).await);

    let old = code_of(&server, 2).await;
    assert!(works(2, old).await);
    let age = sqlx::query("UPDATE pairing_codes SET expires = expires - 600");
    age.execute(&mut server.database().await).await.unwrap();
    assert!(!works(2, old).await);
}

#[tokio::test]
async fn a_nickname_is_checked_for_its_asker_without_being_claimed() {
    let server = TestServer::start().await;
    let is_free = async |key, name: &str| match ask(
        &server,
        key,
        Request::CheckNickname(name.into()),
    )
    .await
    {
        Response::Done => true,
        Response::Refused(Refusal::Nickname(_)) => false,
        other => panic!("no answer: {other:?}"),
    };
    assert!(is_free(2, "Ada").await);
    enter_table(&server, 1, "Ada").await.unwrap();
    assert!(is_free(1, "Ada").await);
    assert!(!is_free(2, "ADA").await && !is_free(2, " ").await);
    pair(&server, 2, code_of(&server, 1).await).await.unwrap();
    assert!(is_free(2, "Ada").await);
}

#[tokio::test]
async fn guesses_are_limited_for_the_address_whatever_keys_it_uses() {
    let server = TestServer::start().await;
    let (guess, mut guesses) = ("AAAAA-AAAAA".parse().unwrap(), 0);
    while matches!(pair(&server, guesses, guess).await, Err(Refusal::NotFound(_))) {
        guesses += 1;
        assert!(guesses < 100, "there is no limit");
    }
    assert!(guesses >= 20);
}

#[tokio::test]
async fn a_key_with_a_game_in_play_cannot_pair() {
    let server = TestServer::start().await;
    let mut playing = server.wire(2).await;
    playing.enter(Entry::Start(single())).await;
    let refused = pair(&server, 2, code_of(&server, 1).await).await;
    assert_eq!(refused, Err(Refusal::Invalid("Finish or save your game first.".into())));
}

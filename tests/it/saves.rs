//! SAVE and LOAD, and games that were cut off.

use arcade_games::Key;
use arcade_protocol::{
    Call, ClientMessage, Command, Entry, Inputs, Refusal, Response, SaveId, ServerMessage, Tick,
};
use futures_util::future::join_all;

use crate::support::*;

async fn newest_save(server: &TestServer) -> SaveId {
    server.shelf(1).await.saves[0].id
}

#[tokio::test]
async fn load_continues_exactly_where_the_game_stood_after_a_restart() {
    let mut server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    let stood = wire.play_on(&seated, 5, &[(2, Key::Up), (5, Key::Left), (5, Key::Down)]).await;
    wire.save().await.unwrap();

    server.restart().await;

    let loaded = server.wire(1).await.enter(Entry::Load(newest_save(&server).await)).await;
    assert_eq!((loaded.snapshot.tick, &loaded.snapshot.game), (Tick(5), &stood));
    assert_ne!(
        loaded.snapshot.luck[..15],
        seated.snapshot.luck[5..],
        "a load draws a fresh secret"
    );
}

#[tokio::test]
async fn only_the_first_continuation_of_a_save_is_ranked() {
    let server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    wire.enter(Entry::Start(single())).await;
    wire.save().await.unwrap();
    let id = newest_save(&server).await;

    let first = wire.enter(Entry::Load(id)).await;
    assert!(first.state.ranked && wire.crash(&first).await.run.is_some());

    assert!(!server.shelf(1).await.saves[0].ranked);
    assert!(!wire.enter(Entry::Load(id)).await.state.ranked);
    wire.save().await.unwrap();
    let practice = wire.enter(Entry::Load(newest_save(&server).await)).await;
    assert!(!practice.state.ranked && wire.crash(&practice).await.run.is_none());

    wire.command(Command::Restart).await;
    assert!(wire.state().await.ranked, "a restart is a new game");
}

#[tokio::test]
async fn a_save_stays_ranked_until_a_step_of_it_is_played() {
    let server = TestServer::start().await;
    let mut wire = Wire::signed_in(&server.address(), 1).await;
    let play = async |wire: &mut Wire, entry, steps| {
        let Response::Entered(room) = wire.call(Call::Enter(entry)).await else { panic!() };
        let (epoch, through) = (room.state.epoch, room.snapshot.tick + steps);
        wire.send(ClientMessage::Inputs(Inputs { epoch, through, events: vec![] })).await;
        if steps > 0 {
            wire.until(|it| matches!(it, ServerMessage::Delta(_)).then_some(())).await;
        }
        room.state.ranked
    };
    for steps in [0, 1] {
        play(&mut wire, Entry::Start(single()), steps).await;
        assert_eq!(wire.call(Call::Command(Command::Save)).await, Response::Saved);
        let before = server.shelf(1).await;
        let load = || Entry::Load(before.saves[0].id);
        for way_out in [Command::Leave, Command::Suspend, Command::Restart] {
            assert!(play(&mut wire, load(), 0).await, "{way_out:?}");
            wire.call(Call::Command(way_out)).await;
            assert_eq!(server.shelf(1).await, before, "{way_out:?}");
        }
        assert!(play(&mut wire, load(), 1).await);
        wire.call(Call::Command(Command::Leave)).await;
        let after = server.shelf(1).await;
        assert!(!after.saves[0].ranked && after.cut_off.is_empty());
    }
}

#[tokio::test]
async fn the_five_newest_saves_are_kept_and_are_their_owners_alone() {
    let server = TestServer::start().await;
    join_all((0..7).map(|_| async {
        let mut wire = server.wire(1).await;
        wire.enter(Entry::Start(single())).await;
        wire.save().await.unwrap();
    }))
    .await;
    let ids: Vec<_> = server.shelf(1).await.saves.iter().map(|save| save.id.0).collect();
    assert_eq!(ids, [7, 6, 5, 4, 3]);

    let stolen = soon(server.player(2).enter(Entry::Load(SaveId(7)))).await;
    assert!(matches!(refusal(stolen), Refusal::NotFound(_)));
}

#[tokio::test]
async fn exit_keeps_nothing() {
    let server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    wire.play_on(&seated, 2, &[]).await;
    wire.command(Command::Leave).await;
    wire.send(ClientMessage::Probe(0)).await;
    wire.next().await;
    assert_eq!(server.shelf(1).await, Default::default());
}

#[tokio::test]
async fn a_game_cut_off_by_a_shutdown_continues_once_and_stays_ranked() {
    let mut server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    let stood = wire.play_on(&seated, 3, &[(1, Key::Up)]).await;

    server.restart().await;

    assert_eq!(wire.refusal().await, Refusal::ShuttingDown);
    let id = server.shelf(1).await.cut_off[0].id;
    let mut wire = server.wire(1).await;
    let continued = wire.enter(Entry::Load(id)).await;
    assert_eq!((continued.snapshot.game, continued.state.ranked), (stood, true));
    assert!(matches!(
        refusal(soon(server.player(1).enter(Entry::Load(id))).await),
        Refusal::NotFound(_)
    ));
}

#[tokio::test]
async fn a_solo_room_waits_for_its_client_and_keeps_its_secret() {
    let server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    assert_eq!(seated.snapshot.luck.len(), 20, "two seconds of luck");
    wire.play_on(&seated, 2, &[]).await;

    // Another game runs through a second of ticks meanwhile, and this one takes none.
    server.wire(2).await.finish_run().await;
    wire.command(Command::Replay).await;
    assert!(matches!(wire.reply().await, Response::Refused(Refusal::Invalid(_))));

    wire.keys(&seated, 2, &[(24, Key::Up)]).await;
    assert_eq!(wire.refusal().await.to_string(), "The key events are stamped too far ahead.");
}

//! What a node's players were shown stands, though its line to the database fails.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use arcade_client::{Credentials, Headless};
use arcade_protocol::{Call, Command as RoomCommand, Entry, Refusal, Response};

use super::*;
use crate::support::delay::{Line, proxy};

/// A node whose line to the database can be changed.
fn node_on_a_line(database: &str) -> (Node, Arc<Mutex<Line>>) {
    let (line, port) = (Arc::default(), std::env::var("PGPORT").unwrap());
    let near = proxy(format!("127.0.0.1:{port}"), Duration::ZERO, Arc::clone(&line));
    (Node::start(&(database.replace("///", &format!("//{near}/")) + "?sslmode=disable"), ""), line)
}

/// Wyn wins a rated duel while the line is cut, and its last checkpoint has it in play.
async fn win_while_cut(database: &str, node: &Node, line: &Mutex<Line>) {
    let [mut winner, mut loser] = [(1, "Wyn"), (2, "Lou")].map(|(key, name)| {
        Headless::new(
            node.address(),
            Credentials { nickname: Some(name.into()), ..credentials(key) },
        )
    });
    for player in [&mut winner, &mut loser] {
        soon(player.enter(Entry::Quick(dual()))).await.unwrap();
    }
    let has_begun = |play: &mut arcade_client::Play| (play.confirmed().0.0 > 0).then_some(());
    tokio::join!(in_play(&mut winner, has_begun), in_play(&mut loser, has_begun));
    assert_eq!(count(database, "checkpoints WHERE image LIKE '%Wyn%Lou%'").await, 1);

    *line.lock().unwrap() = Line::Cut;
    loser.session.play_mut().unwrap().command(RoomCommand::Leave);
    tokio::select! {
        () = in_play(&mut winner, |play| play.result().map(drop)) => {}
        _ = async { loser.until(|_, _| None::<()>).await.ok(); std::future::pending::<()>().await } => {}
    }
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_result_and_a_new_game_are_stored_after_their_node_has_lost_its_rooms() {
    let tell = async |stops: bool| {
        let database = new_database().await;
        let ((mut cut, line), other) = (node_on_a_line(&database), Node::start(&database, ""));
        let mut soloist = cut.served.wire(3).await;
        win_while_cut(&database, &cut, &line).await;
        let seated = soloist.enter(Entry::Start(single())).await;
        soloist.play_on(&seated, 3, &[]).await;
        assert!(!stops || cut.served.process.end_by("TERM").success());
        other.served.until_metric("rooms", 1).await;

        *line.lock().unwrap() = Line::Sound;
        if stops {
            cut.start_again();
        }

        eventually(async || count(&database, "matches").await == 1).await;
        assert!(admin(&database, "matches").ends_with("rated duel, forfeit: Wyn beat Lou\n"));
        eventually(async || count(&database, "saves WHERE cut_off AND ranked").await == 1).await;
        eventually(async || std::fs::read_dir(cut.folder.path()).unwrap().count() == 0).await;
    };
    tell(false).await;
    tell(true).await;
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_try_at_the_daily_survives_a_lost_answer_and_is_one_on_two_nodes() {
    let database = new_database().await;
    let ((node, line), other) = (node_on_a_line(&database), Node::start(&database, ""));
    let daily = || Call::Enter(Entry::Daily(arcade_games::courses().next().unwrap().0));
    let is_ranked =
        |it: &Response| if let Response::Entered(it) = it { Some(it.state.ranked) } else { None };
    let mut wire = Wire::signed_in(&node.address(), 1).await;

    *line.lock().unwrap() = Line::LosesAnswerTo("INSERT INTO daily_tries");
    assert!(matches!(wire.call(daily()).await, Response::Refused(Refusal::Storage(_))));

    assert_eq!(count(&database, "daily_tries").await, 1);
    assert_eq!(is_ranked(&wire.call(daily()).await), Some(true));
    for key in 2..12 {
        let (mut a, mut b) = (
            Wire::signed_in(&node.address(), key).await,
            Wire::signed_in(&other.address(), key).await,
        );
        let answers: [_; 2] = tokio::join!(a.call(daily()), b.call(daily())).into();
        assert_eq!(answers.iter().filter_map(is_ranked).collect::<Vec<_>>(), [true], "{answers:?}");
    }
}

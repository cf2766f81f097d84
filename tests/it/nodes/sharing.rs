//! The nodes are one arcade.

use std::time::Duration;

use arcade_client::Headless;
use arcade_games::{SeatId, Setup, party};
use arcade_protocol::{Call, Command, Entry, LobbyCall, Refusal, Request, Response, Token};

use super::*;
use crate::release;
use crate::support::delay::delaying_proxy;

fn player(node: &Node, key: u8) -> Headless {
    Headless::new(node.address(), credentials(key))
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_freed_seat_is_known_as_such_through_any_node() {
    let database = new_database().await;
    let [a, b, _] = three_nodes(&database, "").await;
    let (mut host, mut guest) = (a.served.wire(1).await, a.served.wire(2).await);
    let code = host.enter(Entry::Host(dual())).await.code;
    host.call(Call::Command(Command::Pause)).await;
    let token = guest.enter(Entry::Join(code)).await.token.unwrap();
    host.call(Call::Lobby(LobbyCall::Remove(SeatId::SECOND))).await;
    // By then the checkpoint no longer has the seat.
    tokio::time::sleep(Duration::from_secs(2)).await;

    let rejoin = Call::Enter(Entry::Rejoin { code, token });
    let elsewhere = Response::Elsewhere { node: a.address().to_string(), code: Some(code) };
    assert_eq!(b.served.wire(2).await.call(rejoin.clone()).await, elsewhere);
    let freed = Refusal::RoomClosed("The host has freed your seat.".into());
    assert_eq!(a.served.wire(2).await.call(rejoin).await, Response::Refused(freed));
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_code_works_on_every_node() {
    let database = new_database().await;
    let [a, b, c] = three_nodes(&database, "--max-match-seconds 2").await;
    let mut first = a.served.wire(1).await;
    let code = first.enter(Entry::Host(dual())).await.code;

    let mut guest = b.served.wire(2).await;
    let elsewhere = Response::Elsewhere { node: a.address().to_string(), code: Some(code) };
    assert_eq!(guest.call(Call::Enter(Entry::Join(code))).await, elsewhere);
    guest.post(Call::Enter(Entry::Rejoin { code, token: Token([0; 16]) })).await;
    assert_eq!(guest.refusal().await, Refusal::UnknownRoom(code));
    let wrong = "AAAAA".parse().unwrap();
    assert_eq!(
        refusal(soon(player(&b, 3).enter(Entry::Join(wrong))).await),
        Refusal::UnknownRoom(wrong)
    );

    let mut host = player(&b, 1);
    drop(first);
    a.served.until_metric("connections", 0).await;
    soon(host.enter(Entry::Join(code))).await.unwrap();
    let mut bot =
        Running::start(&mut c.arcade(&format!("bot join {}/{code} --rounds 1", c.served.host)));
    in_play(&mut host, |play| play.result().map(drop)).await;
    bot.line("result: ");
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn quick_matches_the_live_list_ratings_and_bans_span_the_nodes() {
    let database = new_database().await;
    let [a, b, c] = three_nodes(&database, "--max-match-seconds 3 --region eu").await;
    let mut bots = [(&a, "Hal"), (&b, "Marvin")].map(|(node, name)| {
        let args = format!("bot quick --rounds 1 --name {name} --server {}", node.served.host);
        Running::start(&mut node.arcade(&args))
    });
    eventually(async || c.get("/api/v1/live").await.to_string().contains("Marvin")).await;
    bots.iter_mut().for_each(|bot| _ = bot.line("result: "));
    eventually(async || c.get("/api/v1/players/Hal").await["standing"]["games"] == 1).await;

    let quick = Entry::Quick(Setup::Party(party::Setup::default()));
    let (mut first, mut second) = (player(&c, 1), player(&b, 2));
    let meet = async |client: &mut Headless| {
        soon(client.enter(quick.clone())).await.unwrap();
        let joined =
            |play: &arcade_client::Play| play.state().players.iter().filter(|it| !it.left).count();
        in_play(client, |play| (joined(play) == 2).then(|| play.code())).await
    };
    let (one, other) = tokio::join!(meet(&mut first), meet(&mut second));
    assert_eq!(one, other);

    assert_eq!(admin(&database, "status").matches("region: eu").count(), 3);
    admin(&database, "ban --address 127.0.0.1 --reason noise");
    for node in [a, b, c] {
        let refused = soon(player(&node, 3).ask(Request::Shelf)).await.unwrap_err();
        assert!(refused.to_string().contains("noise"), "{refused}");
    }
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_room_is_hosted_on_the_nearest_node_and_the_password_is_given_once() {
    let database = new_database().await;
    let far = |ms| {
        let listen = free_port();
        let public = delaying_proxy(listen.clone(), Duration::from_millis(ms));
        (Node::at(&database, &listen, &public, "--password sesame"), public)
    };
    let [(home, dialled), (_near, nearest), (_farthest, _)] = [300, 10, 600].map(far);
    home.until_other_nodes(2).await;
    let mut bot = home.arcade(&format!("bot host --server {dialled}"));
    let mut bot = Running::start(bot.env("ARCADE_PASSWORD", "sesame"));
    let code = bot.line("room ");
    assert_eq!(bot.line("invite "), format!("http://{nearest}/{code}"));
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_solo_game_that_was_dropped_on_one_node_is_continued_once_through_another() {
    let database = new_database().await;
    let [a, b, c] = three_nodes(&database, "").await;
    let mut wire = a.served.wire(1).await;
    let seated = wire.enter(Entry::Start(single())).await;
    wire.play_on(&seated, 3, &[]).await;
    eventually(async || count(&database, "checkpoints").await == 1).await;
    drop(wire);
    a.served.until_metric("connections", 0).await;

    let Ok(Response::Shelf(shelf)) = soon(player(&b, 1).ask(Request::Shelf)).await else {
        panic!()
    };
    let (load, mut playing) = (Entry::Load(shelf.cut_off[0].id), player(&b, 1));
    soon(playing.enter(load.clone())).await.unwrap();
    assert!(playing.session.play().unwrap().state().ranked);
    assert!(matches!(refusal(soon(player(&c, 1).enter(load)).await), Refusal::NotFound(_)));

    // The other nodes know of a room from its first checkpoint on.
    let kept = format!("checkpoints WHERE code = '{}'", playing.session.play().unwrap().code());
    eventually(async || count(&database, &kept).await == 1).await;
    let mut other_window = c.served.wire(1).await;
    other_window.enter(Entry::Start(single())).await;
    let daily = Entry::Daily(arcade_games::courses().next().unwrap().0);
    assert!(refusal(soon(player(&c, 1).enter(daily)).await).to_string().contains("other windows"));
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn a_tournament_goes_on_when_its_director_stops() {
    let database = new_database().await;
    let [mut a, b, c] = three_nodes(&database, "--max-match-seconds 4").await;
    admin(&database, "tournament open Cup --best-of 1");
    let mut bots = [(&a, "Al"), (&b, "Bo"), (&c, "Cy")].map(|(node, name)| {
        let link = format!("http://{}/play?tournament=1", node.served.host);
        let mut bot = Running::start(&mut node.arcade(&format!("bot join {link} --name {name}")));
        bot.line("checked in");
        bot
    });
    admin(&database, "tournament start 1");
    eventually(async || admin(&database, "rooms").contains("playing")).await;

    assert!(a.served.process.end_by("TERM").success());

    let fates = bots.each_mut().map(|bot| bot.line("result: "));
    assert_eq!(fates.iter().filter(|fate| *fate == "champion").count(), 1, "{fates:?}");
    assert_eq!(b.get("/api/v1/tournaments/1").await.to_string().matches("\"played\"").count(), 2);
}

#[tokio::test]
#[ignore = "needs pg_virtualenv"]
async fn the_data_of_release_1_is_copied_whole() {
    let (database, folder) = (new_database().await, release::data_folder());
    let done = succeeds(&mut arcade(folder.path(), &["admin", "copy-to", &database]));
    assert!(done.starts_with("copied and checked"), "{done}");
    let node = Node::start(&database, "");
    release::check_is_whole(&folder, &node.served, &["--database-url", &database]).await;
}

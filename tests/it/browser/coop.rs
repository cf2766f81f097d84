//! The co-op games with a window, a phone, a gamepad and a bot in one team.

use arcade_client::Headless;
use arcade_games::rescue::Power;
use arcade_games::trek::Heading;
use arcade_games::{Direction, Game, SeatId};
use arcade_protocol::Entry;
use serde_json::json;

use super::GAMEPAD;
use super::courses::drag;
use crate::support::chromium::Chromium;
use crate::support::visitor::UPRIGHT;
use crate::support::*;

/// Whether `seat` faces down, and whether it has used its last button.
fn state(game: &Game, seat: usize) -> Option<(bool, bool)> {
    let seat = SeatId::new(seat)?;
    match game {
        Game::Fleet(game) => {
            let ship = game.pilot(seat)?.ship;
            Some((ship.heading == Heading::Down, ship.power == Power::Shield))
        }
        Game::Company(game) => {
            game.dreamer(seat).map(|it| (it.facing == Direction::Down, it.bullets < 4))
        }
        _ => None,
    }
}

#[tokio::test]
#[ignore = "needs Chromium, Xvfb and xdotool"]
async fn a_window_a_phone_a_gamepad_and_a_bot_play_each_co_op_game_together() {
    for (game, button, on_gamepad) in [("rescue", "SHIELD", 1), ("descent", "SHOOT", 0)] {
        let (desktop, folder) = (desktop::Desktop::start(), tempfile::tempdir().unwrap());
        let (_server, address) = Running::server(folder.path(), &[]);
        let (mut phone, mut console) = (Chromium::start().await, Chromium::start().await);
        let host = desktop.open(
            &mut desktop.arcade(folder.path(), &["host", "--game", game, "--server", &address]),
        );
        let title = host.title_with("waiting - room");
        let code = &title[title.len() - 5..];
        let link = format!("http://{address}/{code}");
        phone.be_phone(UPRIGHT).await;
        phone.open(&link).await;
        phone.tap(&["PLAY", "I AM READY"]).await;
        console.prepare(GAMEPAD).await;
        console.arrive(&link).await;
        console.choose(&["I AM READY"]).await;
        let _bot = Running::start(&mut arcade(folder.path(), &["bot", "join", &link]));
        console.until("sheet.textContent.split('✓ ready').length === 4").await;
        let mut spectator = Headless::new(address.parse().unwrap(), credentials(9));
        soon(spectator.enter(Entry::Watch(code.parse().unwrap()))).await.unwrap();
        host.keys(&["Return"]);
        let mut until = async |holds: &dyn Fn(&Game) -> bool| {
            in_play(&mut spectator, |play| holds(play.confirmed().1).then_some(())).await
        };
        until(&|game| game.record().time_ms > 4200).await;

        host.keys(&["Down"]);
        drag(&mut phone, (90., 650.), (90., 700.)).await;
        console.evaluate("push(13)").await;
        until(&|game| (0..3).all(|seat| state(game, seat) == Some((true, false)))).await;
        let place = phone.find(button).await;
        phone.touch("Start", &[place]).await;
        console.evaluate(&format!("held = {on_gamepad}")).await;
        until(&|game| (1..3).all(|seat| state(game, seat).is_some_and(|it| it.1))).await;
        phone.touch("End", &[]).await;
        phone.screenshot(&format!("phone-team-{game}")).await;

        host.close();
        until(&|game| state(game, 0).is_none() && game.placings().is_none()).await;
        phone.reload().await;
        phone.reads("(you)").await;
        assert_eq!((phone.complaints(), console.complaints()), (json!([]), json!([])));
    }
}

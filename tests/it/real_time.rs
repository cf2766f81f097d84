//! Over any stretch of real time, by any route, a ranked game gains at most that stretch plus the
//! horizon. A slow machine only makes these tests easier to pass.

use std::time::{Duration, Instant};

use arcade_games::{Input, Key, SeatId, Setup, trek};
use arcade_protocol::limits::HORIZON_SECONDS;
use arcade_protocol::{
    ClientMessage, Command, Entered, Entry, Inputs, ServerMessage, Stage, Tick, TimedInput,
};

use crate::support::*;

const RATE: u32 = trek::TICKS_PER_SECOND as u32;
const HORIZON: u32 = HORIZON_SECONDS * RATE;
const LOOPS: u32 = 8;

fn trek() -> Entry {
    Entry::Start(Setup::Trek(trek::Setup {}))
}

#[track_caller]
fn assert_within_real_time(ticks: u32, since: Instant) {
    let allowed = since.elapsed().as_secs_f64() * f64::from(RATE) + f64::from(HORIZON);
    assert!(f64::from(ticks) <= allowed, "{ticks} ticks in {:?}", since.elapsed());
}

/// Claims a whole horizon of ticks and sends `command`, again and again. Gives the ticks gained.
async fn rush(wire: &mut Wire, seated: &Entered, command: Command) -> u32 {
    let mut tick = 0;
    for _ in 0..LOOPS {
        wire.keys(seated, tick + HORIZON, &[]).await;
        wire.command(command).await;
        // A snapshot follows the steps that the server has held back.
        wire.command(Command::Snapshot).await;
        for message in wire.sync().await {
            if let ServerMessage::Snapshot { tick: played, .. } = message {
                tick = played.0;
            }
        }
    }
    tick
}

#[tokio::test]
async fn a_refused_save_gains_no_time() {
    let server = TestServer::start().await;
    let (mut wire, since) = (server.wire(1).await, Instant::now());
    let seated = wire.enter(trek()).await;
    assert_within_real_time(rush(&mut wire, &seated, Command::Save).await, since);
}

#[tokio::test]
async fn suspending_and_loading_gains_no_time() {
    let server = TestServer::start().await;
    let (mut wire, since) = (server.wire(1).await, Instant::now());
    let mut seated = wire.enter(trek()).await;
    wire.play_on(&seated, 1, &[]).await;
    for _ in 0..LOOPS {
        wire.keys(&seated, seated.snapshot.tick.0 + HORIZON, &[]).await;
        wire.command(Command::Suspend).await;
        let id = wire.shelf().await.cut_off[0].id;
        seated = wire.enter(Entry::Load(id)).await;
    }
    assert!(seated.state.ranked);
    assert_within_real_time(seated.snapshot.tick.0, since);
}

#[tokio::test]
async fn time_spent_waiting_cannot_be_played_later() {
    let server = TestServer::start().await;
    let mut wire = server.wire(1).await;
    let seated = wire.enter(trek()).await;
    tokio::time::sleep(Duration::from_secs(2 * u64::from(HORIZON_SECONDS))).await;
    let since = Instant::now();
    let ticks = rush(&mut wire, &seated, Command::Resume).await;
    assert!(ticks > 0);
    assert_within_real_time(ticks, since);
}

#[tokio::test]
async fn keys_that_came_in_time_apply_on_their_tick_however_late_the_server_is() {
    let server = TestServer::start().await;
    let (mut first, mut second) = (server.wire(1).await, server.wire(2).await);
    let code = first.enter(Entry::Host(dual())).await.code;
    let state = second.enter(Entry::Join(code)).await.state;
    assert!(matches!(state.stage, Stage::Playing { .. }));
    // Silent duellists would count as dropped before the countdown ends.
    tokio::time::sleep(Duration::from_millis(1500)).await;
    tokio::join!(first.sync(), second.sync());
    let presses = [SeatId::FIRST, SeatId::SECOND].map(|seat| Input::press(seat, Key::Up));
    for (wire, input) in [&mut first, &mut second].into_iter().zip(presses) {
        let events = vec![TimedInput { tick: Tick(1), input }];
        wire.send(ClientMessage::Inputs(Inputs { epoch: state.epoch, through: Tick(0), events }))
            .await;
    }
    // The server shares this thread, so it is busy until after the first step is due.
    std::thread::sleep(Duration::from_millis(1700));
    assert_eq!(first.steps().await[0], presses);
}

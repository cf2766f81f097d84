//! The players whom a flood must not delay: one who saves and loads, and two who duel.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Result, ensure};
use arcade_games::snake::Mode;
use arcade_games::{Key, SeatId};
use arcade_protocol::{
    Call, ClientMessage, Command, Entry, Hello, Identity, Secret, ServerMessage, Stage,
};
use tokio::time::{Instant, interval, sleep};

use crate::client::Client;
use crate::steps::{enter, keys, newest_save, save, snake};

const REST: Duration = Duration::from_millis(150);
/// A duellist's keys are sent this many ticks ahead, and make a square with sides of `SIDE`.
const LEAD: u32 = 10;
const SIDE: u32 = 3;

/// The longest of each wait.
#[derive(Default)]
pub(crate) struct Waits {
    pub(crate) sign_in: Duration,
    pub(crate) save: Duration,
    pub(crate) load: Duration,
    pub(crate) visits: u32,
    pub(crate) nicknames_refused: u32,
}

async fn timed<T>(longest: &mut Duration, work: impl Future<Output = Result<T>>) -> Result<T> {
    let began = Instant::now();
    work.await.inspect(|_| *longest = began.elapsed().max(*longest))
}

/// Connects, signs in, saves a game and loads it, again and again until `end`.
pub(crate) async fn visit(server: SocketAddr, end: Instant) -> Result<Waits> {
    let (identity, mut waits) = (Identity::new(Secret::random()), Waits::default());
    while Instant::now() < end {
        let sign_in = async {
            let client = Client::open(server, server.ip(), Hello::new(None), &identity).await?;
            client.sign_in(Some("Bystander".into())).await
        };
        let client = &mut timed(&mut waits.sign_in, sign_in).await?;
        let (_, state) = enter(client, Entry::Start(snake(Mode::Single))).await?;
        waits.nicknames_refused += u32::from(state.players[0].name.is_none());
        timed(&mut waits.save, save(client)).await?;
        let load = async {
            let id = newest_save(client).await?;
            enter(client, Entry::Load(id)).await
        };
        timed(&mut waits.load, load).await?;
        client.post(Call::Command(Command::Leave)).await?;
        waits.visits += 1;
        sleep(REST).await;
    }
    Ok(waits)
}

/// Duels until `end`, and gives the longest time from one step to the next.
pub(crate) async fn duel(server: SocketAddr, end: Instant) -> Result<Duration> {
    let mut host = Client::signed_in(server, "Host".into()).await?;
    let mut guest = Client::signed_in(server, "Guest".into()).await?;
    let (code, _) = enter(&mut host, Entry::Host(snake(Mode::Dual))).await?;
    let epoch = enter(&mut guest, Entry::Join(code)).await?.1.epoch;
    let gaps = tokio::try_join!(
        circle(host, SeatId::FIRST, epoch, end),
        circle(guest, SeatId::SECOND, epoch, end)
    )?;
    Ok(gaps.0.max(gaps.1))
}

async fn circle(mut client: Client, seat: SeatId, epoch: u8, end: Instant) -> Result<Duration> {
    let (ahead, back) =
        if seat == SeatId::FIRST { (Key::Right, Key::Left) } else { (Key::Left, Key::Right) };
    let turns = [Key::Up, back, Key::Down, ahead];
    // A key on every tick makes each step news to the other duellist, who is then sent it at once.
    for tick in 1..=LEAD {
        client.send(&keys(epoch, 0, Some((tick, seat, ahead)))).await?;
    }
    let (mut probes, mut tick) = (interval(Duration::from_secs(1)), 0);
    let (mut last_step, mut longest) = (None, Duration::ZERO);
    loop {
        let message = tokio::select! {
            next = client.next() => next?.0,
            _ = probes.tick() => {
                client.send(&ClientMessage::Probe(0)).await?;
                continue;
            }
        };
        match message {
            ServerMessage::Delta(delta) => {
                let now = Instant::now();
                longest = longest.max(now - last_step.replace(now).unwrap_or(now));
                for _ in delta.steps() {
                    tick += 1;
                    let turn = turns[(tick / SIDE) as usize % turns.len()];
                    client.send(&keys(epoch, 0, Some((tick + LEAD, seat, turn)))).await?;
                }
                if now >= end && tick > LEAD {
                    return Ok(longest);
                }
            }
            // The other duellist may have reached `end` a step sooner.
            ServerMessage::State(_) if Instant::now() >= end && tick > LEAD => return Ok(longest),
            ServerMessage::State(state) => {
                ensure!(matches!(state.stage, Stage::Playing { .. }), "the duel stopped");
            }
            _ => {}
        }
    }
}

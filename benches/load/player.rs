//! One player: it probes, presses keys and asks for rematches, and checks all that it is sent.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arcade_games::{Dice, Seat, Terms};
use arcade_protocol::{
    ClientMessage, Command, End, Entry, Phase, RoomCode, Round, Secret, ServerMessage, Status, Tick,
};
use tokio::time::{Instant, sleep_until};

use crate::client::Client;
use crate::hands::{Confirmed, Hands};

const PROBE_PERIOD: Duration = Duration::from_secs(1);

/// What all players together have received.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub(crate) steps: u64,
    pub(crate) bytes: u64,
    /// Snapshots that equalled the player's own state. Any other ends the run.
    pub(crate) snapshots: u64,
    pub(crate) countdowns: Vec<Range<Instant>>,
}

pub(crate) struct Player {
    client: Client,
    tally: Rc<RefCell<Tally>>,
    seat: Seat,
    terms: Terms,
    confirmed: Confirmed,
    hands: Hands,
    /// From a round's start to its end: its epoch, and when its countdown ends.
    running: Option<(u8, Instant)>,
    next_keys: Instant,
}

fn dice() -> Dice {
    Secret::random().luck(Tick(0)).dice()
}

fn begin(round: Round) -> (Confirmed, Hands) {
    let hands = Hands::for_round(&round.game, dice());
    (Confirmed { game: round.game, tick: round.tick, luck: round.luck.into() }, hands)
}

impl Player {
    pub(crate) async fn enter(
        mut client: Client,
        entry: Entry,
        tally: Rc<RefCell<Tally>>,
    ) -> Result<(Self, RoomCode)> {
        client.send(&ClientMessage::Enter(entry)).await?;
        let (code, seat) = match client.next().await?.0 {
            ServerMessage::Seated { code, seats, .. } => (code, seats[0]),
            other => bail!("no seat: {other:?}"),
        };
        let ServerMessage::Round(round) = client.next().await?.0 else { bail!("no round") };
        let (terms, next_keys) = (round.setup.terms()?, Instant::now());
        let (confirmed, hands) = begin(*round);
        Ok((Self { client, tally, seat, terms, confirmed, hands, running: None, next_keys }, code))
    }

    /// Plays until something is wrong.
    pub(crate) async fn play(mut self) -> Result<Infallible> {
        let (mut probe, mut next_probe) = (0_u8, Instant::now());
        let mut timer = pin!(sleep_until(next_probe));
        loop {
            tokio::select! {
                biased;
                next = self.client.next() => {
                    let (message, bytes) = next?;
                    self.tally.borrow_mut().bytes += bytes as u64;
                    self.receive(message).await?;
                }
                () = &mut timer => if timer.deadline() == next_probe {
                    (probe, next_probe) = (probe.wrapping_add(1), next_probe + PROBE_PERIOD);
                    self.client.send(&ClientMessage::Probe(probe)).await?;
                } else {
                    self.press_keys().await?;
                },
            }
            let next = self.running.map_or(next_probe, |_| next_probe.min(self.next_keys));
            if next != timer.deadline() {
                timer.as_mut().reset(next);
            }
        }
    }

    async fn press_keys(&mut self) -> Result<()> {
        let Some((epoch, start)) = self.running else { return Ok(()) };
        self.next_keys += self.hands.pause();
        let due = start.elapsed().as_secs_f64() * f64::from(self.terms.ticks_per_second);
        let keys = self.hands.keys(&self.confirmed, self.seat, Tick(due as u32), epoch);
        self.client.send(&ClientMessage::Keys(keys)).await
    }

    async fn receive(&mut self, message: ServerMessage) -> Result<()> {
        let at = &mut self.confirmed;
        match message {
            ServerMessage::Step { keys, luck, .. } => {
                ensure!(at.game.outcome().is_none(), "a step came after the end");
                at.game.step(&keys, at.luck.pop_front().context("no luck")?, &mut |_| {});
                at.luck.push_back(luck);
                at.tick = at.tick + 1;
                self.tally.borrow_mut().steps += 1;
            }
            ServerMessage::Snapshot { tick, game } => {
                ensure!(tick == at.tick && *game == at.game, "the steps do not lead to {game:?}");
                self.tally.borrow_mut().snapshots += 1;
            }
            ServerMessage::Round(round) => (self.confirmed, self.hands) = begin(*round),
            ServerMessage::Status(status) => self.take_status(*status).await?,
            ServerMessage::Echo(_) | ServerMessage::Achieved(_) => {}
            other => bail!("a player was sent {other:?}"),
        }
        Ok(())
    }

    async fn take_status(&mut self, status: Status) -> Result<()> {
        match (status.phase, self.running) {
            (Phase::Playing { countdown_ms, .. }, None) => {
                let countdown = match self.hands {
                    Hands::Duellist(_) => Duration::from_millis(countdown_ms.into()),
                    Hands::Solo { .. } => Duration::from_secs(self.terms.countdown_seconds.into()),
                };
                let now = Instant::now();
                self.tally.borrow_mut().countdowns.push(now..now + countdown);
                self.running = Some((status.epoch, now + countdown));
                self.next_keys = now + countdown + self.hands.pause();
            }
            (Phase::Over(ending), Some(_)) => {
                let is_earned = self.confirmed.game.outcome() == Some(ending.outcome);
                ensure!(
                    ending.end == End::Rules && is_earned,
                    "the steps do not lead to {ending:?}"
                );
                self.running = None;
                self.client.send(&ClientMessage::Command(Command::Restart)).await?;
            }
            (Phase::Paused, _) => bail!("the server took a player for dropped"),
            _ => {}
        }
        Ok(())
    }
}

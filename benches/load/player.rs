//! One player: it probes, presses keys and asks for rematches, and checks all that it is sent.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arcade_games::{Dice, Input, Luck, SeatId, Spec};
use arcade_protocol::v2::{Call, CallId, Inputs, LobbyCall, Response, RoomState, TimedInput};
use arcade_protocol::{
    ClientMessage, Command, End, Entry, Keys, Phase, RoomCode, Round, Secret, ServerMessage,
    Stamped, Status, Tick,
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
    seat: SeatId,
    spec: Spec,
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

fn in_protocol_1(Inputs { epoch, through, events }: Inputs) -> Keys {
    let stamped = |TimedInput { tick, input }| Some(Stamped { tick, event: input.to_v1()? });
    Keys { epoch, through, events: events.into_iter().filter_map(stamped).collect() }
}

impl Player {
    pub(crate) async fn enter(
        mut client: Client,
        entry: Entry,
        tally: Rc<RefCell<Tally>>,
    ) -> Result<(Self, RoomCode)> {
        client.send(&ClientMessage::Enter(entry)).await?;
        let (code, seat, round) = match client.next().await?.0 {
            ServerMessage::Seated { code, seats, .. } => match client.next().await?.0 {
                ServerMessage::Round(round) => (code, seats[0].into(), *round),
                other => bail!("no round: {other:?}"),
            },
            ServerMessage::Reply { response: Response::Entered(it), .. } => {
                (it.code, it.seats[0], it.round)
            }
            other => bail!("no seat: {other:?}"),
        };
        let (spec, next_keys) = (round.setup.spec()?, Instant::now());
        let (confirmed, hands) = begin(round);
        let mut player =
            Self { client, tally, seat, spec, confirmed, hands, running: None, next_keys };
        if spec.has_lobby {
            player.get_ready().await?;
        }
        Ok((player, code))
    }

    /// The host always is.
    async fn get_ready(&mut self) -> Result<()> {
        if self.seat == SeatId::FIRST {
            Ok(())
        } else {
            self.call_lobby(LobbyCall::Ready(true)).await
        }
    }

    async fn call_lobby(&mut self, call: LobbyCall) -> Result<()> {
        self.client.send(&ClientMessage::Call { id: CallId(0), call: Call::Lobby(call) }).await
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
        let due = start.elapsed().as_secs_f64() * f64::from(self.spec.ticks_per_second);
        let keys = self.hands.keys(&self.confirmed, self.seat, Tick(due as u32), epoch);
        match self.spec.has_lobby {
            true if keys.events.is_empty() => Ok(()),
            true => self.client.send(&ClientMessage::Inputs(keys)).await,
            false => self.client.send(&ClientMessage::Keys(in_protocol_1(keys))).await,
        }
    }

    fn step(&mut self, inputs: &[Input], luck: Luck) -> Result<()> {
        let at = &mut self.confirmed;
        ensure!(at.game.placings().is_none(), "a step came after the end");
        at.game.advance(inputs, at.luck.pop_front().context("no luck")?, &mut |_| {});
        at.luck.push_back(luck);
        at.tick = at.tick + 1;
        self.tally.borrow_mut().steps += 1;
        Ok(())
    }

    async fn receive(&mut self, message: ServerMessage) -> Result<()> {
        let at = &self.confirmed;
        match message {
            ServerMessage::Step { keys, luck, .. } => {
                self.step(&keys.into_iter().map(Input::from).collect::<Vec<_>>(), luck)?;
            }
            ServerMessage::Delta(delta) => self.step(&delta.inputs, delta.luck)?,
            ServerMessage::Snapshot { tick, game } => {
                ensure!(tick == at.tick && *game == at.game, "the steps do not lead to {game:?}");
                self.tally.borrow_mut().snapshots += 1;
            }
            ServerMessage::Round(round) => (self.confirmed, self.hands) = begin(*round),
            ServerMessage::NewRound { round, state } => {
                (self.confirmed, self.hands) = begin(*round);
                self.take_state(*state).await?;
            }
            ServerMessage::Status(status) => self.take_status(*status).await?,
            ServerMessage::State(state) => self.take_state(*state).await?,
            ServerMessage::Echo(_)
            | ServerMessage::Achieved(_)
            | ServerMessage::Reply { response: Response::Seats(_), .. } => {}
            other => bail!("a player was sent {other:?}"),
        }
        Ok(())
    }

    /// A party's host starts it once every seat is ready.
    async fn take_state(&mut self, state: RoomState) -> Result<()> {
        ensure!(
            state.players.iter().all(|it| it.connected || it.left),
            "the server took a player for dropped"
        );
        self.take_status(state.to_v1()).await?;
        let lobby = state.lobby.context("no lobby")?;
        if self.running.is_none()
            && lobby.host == Some(self.seat)
            && lobby.ready.len() == self.spec.seats
        {
            self.call_lobby(LobbyCall::Start).await?;
        }
        Ok(())
    }

    async fn take_status(&mut self, status: Status) -> Result<()> {
        match (status.phase, self.running) {
            (Phase::Playing { countdown_ms, .. }, None) => {
                let countdown = match self.hands {
                    Hands::Duellist(_) | Hands::Guest(_) => {
                        Duration::from_millis(countdown_ms.into())
                    }
                    Hands::Solo { .. } => Duration::from_secs(self.spec.countdown_seconds.into()),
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
                match self.spec.has_lobby {
                    true => self.get_ready().await?,
                    false => self.client.send(&ClientMessage::Command(Command::Restart)).await?,
                }
            }
            (Phase::Paused, _) => bail!("the server took a player for dropped"),
            _ => {}
        }
        Ok(())
    }
}

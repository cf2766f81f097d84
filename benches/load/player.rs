//! One player: it probes, presses keys and asks for rematches, and checks all that it is sent.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::ops::Range;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arcade_games::{Dice, Input, Luck, SeatId, Spec};
use arcade_protocol::{
    Call, Cause, Checksum, ClientMessage, Command, Entered, Entry, Inputs, LobbyCall,
    MatchSnapshot, Response, RoomCode, RoomState, Secret, ServerMessage, Shown, Stage, Tick,
    TimedInput,
};
use tokio::time::{Instant, sleep_until};

use crate::client::Client;
use crate::hands::{Confirmed, Hands};

const PROBE_PERIOD: Duration = Duration::from_secs(1);
/// How often a co-op game's client says what it has shown.
const REPORTS_PER_SECOND: u16 = 30;
/// A solo or co-op game that has ended is not started again, since it would not be busy.
const FOR_GOOD: Duration = Duration::from_secs(24 * 60 * 60);
/// How far a real client on such a line runs ahead of the server.
const LEAD: Duration = Duration::from_millis(25);

/// For each seat of one room: when its keys were pressed that the other player has not heard of.
pub(crate) type Presses = Rc<RefCell<[VecDeque<Instant>; 2]>>;

/// What all players together have received.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) steps: u64,
    pub(crate) bytes: u64,
    /// Snapshots and checksums that fitted the player's own state. Any other ends the run.
    pub(crate) snapshots: u64,
    /// Times in which a player is owed no step.
    pub(crate) countdowns: Vec<Range<Instant>>,
    /// From each of a duellist's keys until the other player has its step.
    pub(crate) opponent_turns: Vec<Duration>,
    /// Solo players wait for this, so that all are at their busiest together.
    pub(crate) has_begun: bool,
}

impl Tally {
    /// Counts anew. A copy would hold the players up, and their burst afterwards would make the server late.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self { has_begun: self.has_begun, ..Self::default() })
    }
}

pub(crate) struct Player {
    client: Client,
    tally: Rc<RefCell<Tally>>,
    presses: Presses,
    seat: SeatId,
    spec: Spec,
    confirmed: Confirmed,
    /// Own keys for ticks that are not confirmed.
    sent: Vec<TimedInput>,
    hands: Hands,
    /// From a round's start to its end: its epoch, when its countdown ends, and on which tick.
    running: Option<(u8, Instant, Tick)>,
    next_keys: Instant,
    /// The tick of the last [`Shown`].
    reported: Tick,
}

fn dice() -> Dice {
    Secret::random().luck(Tick(0)).dice()
}

fn begin(round: MatchSnapshot) -> (Confirmed, Hands) {
    let hands = Hands::for_round(&round, dice());
    (Confirmed { game: round.game, tick: round.tick, luck: round.luck.into() }, hands)
}

impl Player {
    pub(crate) async fn enter(
        mut client: Client,
        entry: Entry,
        tally: Rc<RefCell<Tally>>,
        presses: Presses,
    ) -> Result<(Self, RoomCode)> {
        client.post(Call::Enter(entry)).await?;
        let Entered { code, seats, snapshot: round, state, .. } = match client.next().await?.0 {
            ServerMessage::Reply { response: Response::Entered(entered), .. } => *entered,
            other => bail!("no seat: {other:?}"),
        };
        let (seat, spec, next_keys) = (seats[0], round.setup.spec()?, Instant::now());
        let ((confirmed, hands), (sent, running, reported)) = (begin(round), Default::default());
        let mut player = Self {
            client,
            tally,
            presses,
            seat,
            spec,
            confirmed,
            sent,
            hands,
            running,
            next_keys,
            reported,
        };
        player.take_state(state).await?;
        if spec.has_lobby() && !spec.is_coop {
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
        self.client.post(Call::Lobby(call)).await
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
        let Some((epoch, start, from)) = &mut self.running else { return Ok(()) };
        self.next_keys += self.hands.pause();
        let is_solo = self.spec.seats == 1;
        if is_solo && !self.tally.borrow().has_begun {
            *start = Instant::now();
            return Ok(());
        }
        let lead = match self.hands {
            Hands::Solo { .. } => Duration::ZERO,
            // Its timer is not in phase with the ticks, so one can be due for a whole period.
            Hands::Teammate { period, .. } => LEAD + period,
            Hands::Duellist(_) | Hands::Guest(_) => LEAD,
        };
        let played = start.elapsed() + lead;
        let due = *from + (played.as_secs_f64() * f64::from(self.spec.ticks_per_second)) as u32;
        let keys = self.hands.keys(&self.confirmed, &self.sent, self.seat, due, *epoch);
        self.sent.extend(&keys.events);
        if let Hands::Duellist(_) = self.hands {
            self.presses.borrow_mut()[self.seat.index()].push_back(Instant::now());
        }
        let shown = Shown { epoch: *epoch, tick: keys.through, confirmed: self.confirmed.tick };
        if !keys.events.is_empty() || is_solo {
            self.client.send(&ClientMessage::Inputs(keys)).await?;
        }
        let period = self.spec.ticks_per_second / REPORTS_PER_SECOND;
        if self.spec.is_coop && shown.tick.since(self.reported) >= period.into() {
            self.reported = shown.tick;
            self.client.send(&ClientMessage::Shown(shown)).await?;
        }
        Ok(())
    }

    /// Says that no key will avert a crash in the next step, for which the server would wait.
    async fn own_up(&mut self) -> Result<()> {
        let (at, through) = (&self.confirmed, self.confirmed.tick + 1);
        match self.running {
            Some((epoch, ..))
                if self.spec.seats > 1
                    && !self.spec.is_coop
                    && at.game.is_alive(self.seat)
                    && !at.guess(through, &self.sent).is_alive(self.seat) =>
            {
                self.client
                    .send(&ClientMessage::Inputs(Inputs { epoch, through, events: Vec::new() }))
                    .await
            }
            _ => Ok(()),
        }
    }

    fn step(&mut self, inputs: &[Input], luck: Luck) -> Result<()> {
        let (at, mut tally) = (&mut self.confirmed, self.tally.borrow_mut());
        ensure!(at.game.placings().is_none(), "a step came after the end");
        at.game.advance(inputs, at.luck.pop_front().context("no luck")?, &mut |_| {});
        at.luck.push_back(luck);
        at.tick = at.tick + 1;
        self.sent.retain(|key| key.tick > at.tick);
        tally.steps += 1;
        for input in inputs.iter().filter(|it| it.seat != self.seat && !self.spec.has_lobby()) {
            let pressed = self.presses.borrow_mut()[input.seat.index()].pop_front();
            tally.opponent_turns.extend(pressed.map(|at| at.elapsed()));
        }
        Ok(())
    }

    fn begin(&mut self, round: MatchSnapshot) {
        (self.confirmed, self.hands) = begin(round);
        self.sent.clear();
        self.presses.borrow_mut()[self.seat.index() % 2].clear();
    }

    async fn receive(&mut self, message: ServerMessage) -> Result<()> {
        let at = &self.confirmed;
        match message {
            ServerMessage::Delta(delta) => {
                delta.steps().try_for_each(|(inputs, luck)| self.step(&inputs, luck))?;
                self.own_up().await?;
            }
            ServerMessage::Snapshot { tick, game } => {
                ensure!(tick == at.tick && *game == at.game, "the steps do not lead to {game:?}");
                self.tally.borrow_mut().snapshots += 1;
            }
            ServerMessage::Checksum(checksum) => {
                ensure!(checksum == Checksum::of(at.tick, &at.game), "a checksum differs");
                self.tally.borrow_mut().snapshots += 1;
            }
            ServerMessage::NewMatch { snapshot: round, state } => {
                self.begin(*round);
                self.take_state(*state).await?;
            }
            ServerMessage::State(state) => self.take_state(*state).await?,
            ServerMessage::Echo(_)
            | ServerMessage::Achieved(_)
            | ServerMessage::Reply { response: Response::Seats(_) | Response::Done, .. } => {}
            other => bail!("a player was sent {other:?}"),
        }
        Ok(())
    }

    /// A party's host starts it once every seat is ready.
    async fn take_state(&mut self, state: RoomState) -> Result<()> {
        let are_all_here = state.players.iter().all(|it| it.connected || it.left);
        // A restored run counts down anew once its last player is back.
        if self.spec.is_coop && self.running.is_none() && !are_all_here {
            return Ok(());
        }
        ensure!(are_all_here, "the server took a player for dropped");
        self.take_stage(&state).await?;
        if let Some(lobby) = state.lobby
            && self.running.is_none()
            && lobby.host == Some(self.seat)
            && lobby.ready.len() == self.spec.seats
        {
            self.call_lobby(LobbyCall::Start).await?;
        }
        Ok(())
    }

    async fn take_stage(&mut self, state: &RoomState) -> Result<()> {
        match (&state.stage, self.running) {
            (&Stage::Playing { countdown_ms, from, .. }, None) => {
                let (now, countdown) = (Instant::now(), Duration::from_millis(countdown_ms.into()));
                self.tally.borrow_mut().countdowns.push(now..now + countdown);
                self.running = Some((state.epoch, now + countdown, from));
                self.next_keys = now + countdown + self.hands.pause();
            }
            (Stage::Over(ending), Some(_)) => {
                let is_earned = self.confirmed.game.placings().as_ref() == Some(&ending.placings);
                ensure!(
                    ending.cause == Cause::Rules && is_earned,
                    "the steps do not lead to {ending:?}"
                );
                self.running = None;
                match self.spec.has_lobby() {
                    _ if self.spec.seats == 1 || self.spec.is_coop => {
                        let now = Instant::now();
                        self.tally.borrow_mut().countdowns.push(now..now + FOR_GOOD);
                    }
                    true => self.get_ready().await?,
                    false => self.client.post(Call::Command(Command::Restart)).await?,
                }
            }
            (Stage::Paused, _) => bail!("the server took a player for dropped"),
            _ => {}
        }
        Ok(())
    }
}

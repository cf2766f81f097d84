//! How Linux's TCP recovers from lost packets, for a sender of small messages with `TCP_NODELAY`.
//! `docs/contributors/netcode.md` compares this model with the kernel.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_games::Dice;

use super::{ms, secs, up_to};

const MIN_RTO: Duration = ms(200);
/// The time-out doubles so many times, to about Linux's limit of two minutes.
const MAX_BACKOFF: u32 = 9;
/// The kernel's timer wheel, at 250 Hz, rounds a time-out up to this.
const TIMER_STEP: Duration = ms(32);
const DELAYED_ACK: Duration = ms(40);
const INITIAL_WINDOW: f64 = 10.0;
/// The share of the congestion window that CUBIC keeps after a loss.
const BETA: f64 = 0.7;
/// The scale of CUBIC's curve.
const C: f64 = 0.4;
/// The least that CUBIC adds to the window in each round trip.
const ALPHA: f64 = 3.0 * (1.0 - BETA) / (1.0 + BETA);

#[derive(Clone, Copy, PartialEq)]
enum State {
    InFlight,
    /// Waits for its retransmission.
    Lost,
    Acked,
}

struct Segment<T> {
    /// Those that have not been delivered yet.
    messages: Vec<T>,
    state: State,
    /// When its last copy was sent.
    sent: Duration,
    copies: u32,
    is_through: bool,
    /// When the sender will hear that it got through.
    ack: Option<Duration>,
}

/// One direction of a connection. It decides when the packet leaves that lets a message be
/// delivered, and the caller adds the way there.
pub(crate) struct Tcp<T> {
    round_trip: Duration,
    loss: f64,
    dice: Dice,
    now: Duration,
    /// Messages that wait for the congestion window. They will share a packet.
    unsent: Vec<T>,
    /// From the oldest that is not acknowledged.
    segments: VecDeque<Segment<T>>,
    delivered: VecDeque<(Duration, T)>,
    /// When the newest segment was first sent.
    last_sent: Duration,
    srtt: Duration,
    rttvar: Duration,
    /// When the newest of the acknowledged packets was sent.
    rack_sent: Duration,
    /// When the retransmission timer was started.
    timer: Duration,
    backoff: u32,
    has_probed: bool,
    cwnd: f64,
    ssthresh: f64,
    /// When the window was last reduced, and from what.
    epoch: (Duration, f64),
    /// The window grows only for a round trip after it was full.
    limited_until: Duration,
    /// The segments that must still be acknowledged for the recovery to end.
    recovering: usize,
}

impl<T> Tcp<T> {
    pub(crate) fn new(round_trip: Duration, loss: f64, dice: Dice) -> Self {
        Self {
            round_trip,
            loss,
            dice,
            now: Duration::ZERO,
            unsent: Vec::new(),
            segments: VecDeque::new(),
            delivered: VecDeque::new(),
            last_sent: Duration::ZERO,
            srtt: round_trip,
            rttvar: Duration::ZERO,
            rack_sent: Duration::ZERO,
            timer: Duration::ZERO,
            backoff: 0,
            has_probed: false,
            cwnd: INITIAL_WINDOW,
            ssthresh: f64::INFINITY,
            epoch: (Duration::ZERO, INITIAL_WINDOW),
            limited_until: Duration::ZERO,
            recovering: 0,
        }
    }

    pub(crate) fn send(&mut self, message: T, now: Duration) {
        self.advance(now);
        match self.segments.back_mut() {
            Some(segment) if self.last_sent == self.now => segment.messages.push(message),
            _ => self.unsent.push(message),
        }
        self.transmit();
    }

    /// The next message that is on its way for good, and since when.
    pub(crate) fn poll(&mut self, now: Duration) -> Option<(Duration, T)> {
        self.advance(now);
        self.delivered.pop_front()
    }

    /// When `poll` should be called next.
    pub(crate) fn next_event(&self) -> Option<Duration> {
        self.segments.back()?;
        let is_waiting = self.segments.iter().any(|it| !it.is_through) || !self.unsent.is_empty();
        is_waiting.then(|| self.next_timer())?
    }

    fn next_timer(&self) -> Option<Duration> {
        let timeout = self.timeout()?;
        let pending = self.segments.iter().filter(|it| it.state != State::Acked);
        let events = pending.flat_map(|it| [it.ack, self.rack_deadline(it)]);
        Some(events.flatten().fold(timeout, Duration::min).max(self.now))
    }

    /// RACK: a packet is lost once a later one is acknowledged, and a reordering window has passed.
    fn rack_deadline(&self, segment: &Segment<T>) -> Option<Duration> {
        let is_overtaken = segment.state == State::InFlight && segment.sent < self.rack_sent;
        is_overtaken.then(|| {
            let is_sure = self.recovering > 0 || self.count(State::Acked) >= 3;
            segment.sent + self.round_trip + self.round_trip / 4 * u32::from(!is_sure)
        })
    }

    fn may_probe(&self) -> bool {
        !self.has_probed && self.recovering == 0 && self.count(State::Acked) == 0
    }

    /// When the tail loss probe is due, or else the retransmission time-out.
    fn timeout(&self) -> Option<Duration> {
        self.segments.front()?;
        let rto = self.timer + (self.srtt + MIN_RTO.max(4 * self.rttvar)) * (1 << self.backoff);
        let rto = TIMER_STEP * rto.as_nanos().div_ceil(TIMER_STEP.as_nanos()) as u32;
        match self.segments.len() {
            2.. if self.may_probe() => {
                Some(rto.min(self.timer.max(self.last_sent) + 2 * self.srtt + ms(2)))
            }
            _ => Some(rto),
        }
    }

    fn count(&self, state: State) -> usize {
        self.segments.iter().filter(|it| it.state == state).count()
    }

    fn advance(&mut self, now: Duration) {
        while let Some(at) = self.next_timer().filter(|at| *at <= now) {
            self.now = at;
            self.take_acks();
            self.detect_losses();
            if self.timeout().is_some_and(|timeout| timeout <= at) {
                self.time_out();
            }
            self.transmit();
        }
        self.now = self.now.max(now);
    }

    fn take_acks(&mut self) {
        let mut sample = None;
        for segment in &mut self.segments {
            if segment.state != State::Acked && segment.ack.is_some_and(|at| at <= self.now) {
                segment.state = State::Acked;
                // An answer that comes sooner is to an earlier copy, and RACK ignores it.
                if self.now >= segment.sent + self.round_trip {
                    self.rack_sent = self.rack_sent.max(segment.sent);
                }
                sample = sample.or((segment.copies == 1).then(|| self.now - segment.sent));
            }
        }
        if let Some(sample) = sample {
            self.rttvar = (3 * self.rttvar + self.srtt.abs_diff(sample)) / 4;
            self.srtt = (7 * self.srtt + sample) / 8;
        }
        while self.segments.pop_front_if(|it| it.state == State::Acked).is_some() {
            (self.timer, self.backoff, self.has_probed) = (self.now, 0, false);
            if self.cwnd < self.ssthresh && self.now <= self.limited_until {
                self.cwnd += 1.0;
            } else if self.recovering == 0 && self.now <= self.limited_until {
                self.cwnd += self.cubic_growth() / self.cwnd;
            }
            self.recovering = self.recovering.saturating_sub(1);
        }
    }

    fn detect_losses(&mut self) {
        for index in 0..self.segments.len() {
            if self.rack_deadline(&self.segments[index]).is_some_and(|at| at <= self.now) {
                self.segments[index].state = State::Lost;
                if self.recovering == 0 {
                    self.reduce_window();
                    self.recovering = self.segments.len();
                    // Fast retransmit does not wait for the window.
                    self.emit(index);
                }
            }
        }
    }

    fn time_out(&mut self) {
        if self.may_probe() {
            self.has_probed = true;
            if self.unsent.is_empty() {
                // If the probe repairs a loss, that counts as congestion.
                if self.segments.back().is_some_and(|it| !it.is_through) {
                    self.reduce_window();
                }
                self.emit(self.segments.len() - 1);
            } else {
                self.emit_unsent();
            }
        } else {
            if self.recovering == 0 {
                self.reduce_window();
            }
            for segment in self.segments.iter_mut().filter(|it| it.state == State::InFlight) {
                segment.state = State::Lost;
            }
            (self.cwnd, self.recovering) = (1.0, self.segments.len());
            self.backoff = (self.backoff + 1).min(MAX_BACKOFF);
        }
        self.timer = self.now;
    }

    /// The packets to add to the window in a round trip.
    fn cubic_growth(&self) -> f64 {
        let (reduced, before) = self.epoch;
        let plateau = ((before - self.ssthresh) / C).cbrt();
        let target = before + C * ((self.now - reduced).as_secs_f64() - plateau).powi(3);
        (target - self.cwnd).min(self.cwnd / 2.0).max(ALPHA)
    }

    fn reduce_window(&mut self) {
        self.epoch = (self.now, self.cwnd.floor());
        self.ssthresh = (self.cwnd.floor() * BETA).floor().max(2.0);
        self.cwnd = self.ssthresh;
    }

    /// Sends what the window allows, retransmissions first, and delivers what is in order.
    fn transmit(&mut self) {
        while self.count(State::InFlight) < self.cwnd as usize {
            match self.segments.iter().position(|it| it.state == State::Lost) {
                Some(index) => self.emit(index),
                None if self.unsent.is_empty() => break,
                None => self.emit_unsent(),
            }
        }
        if self.count(State::InFlight) >= self.cwnd as usize {
            self.limited_until = self.now + self.round_trip + DELAYED_ACK;
        }
        for segment in self.segments.iter_mut().take_while(|it| it.is_through) {
            self.delivered.extend(segment.messages.drain(..).map(|message| (self.now, message)));
        }
    }

    fn emit_unsent(&mut self) {
        let messages = std::mem::take(&mut self.unsent);
        self.segments.push_back(Segment {
            messages,
            state: State::Lost,
            sent: self.now,
            copies: 0,
            is_through: false,
            ack: None,
        });
        self.emit(self.segments.len() - 1);
        self.last_sent = self.now;
    }

    /// Puts one copy of a segment on the line.
    fn emit(&mut self, index: usize) {
        if index == 0 {
            self.timer = self.now;
        }
        let is_through = !self.is_lost();
        let segment = &mut self.segments[index];
        (segment.state, segment.sent) = (State::InFlight, self.now);
        segment.copies += 1;
        let is_new = segment.copies == 1;
        segment.is_through |= is_through;
        if is_through && !self.is_lost() {
            let mut ack = self.now + self.round_trip;
            if is_new && self.segments.iter().all(|it| it.is_through) {
                // It waits for a packet of the other direction, if one comes soon. That direction is
                // taken to be as busy as this one.
                let wait = up_to(&mut self.dice, (self.now - self.last_sent).min(secs(1)));
                if wait < DELAYED_ACK {
                    ack += wait;
                }
            }
            for covered in self.segments.iter_mut().filter(|it| it.is_through) {
                covered.ack = Some(covered.ack.map_or(ack, |earlier| earlier.min(ack)));
            }
        }
    }

    fn is_lost(&mut self) -> bool {
        f64::from(self.dice.roll(u32::MAX)) < self.loss * f64::from(u32::MAX)
    }
}

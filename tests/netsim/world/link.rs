//! A simulated line. Like TCP it keeps order, so a lost packet holds up those behind it.

use std::collections::VecDeque;
use std::time::Duration;

use arcade_client::{ConnectionError, Transport, TransportCommand, TransportEvent};
use arcade_games::Dice;
use arcade_protocol::limits::CLIENT_MESSAGE_BYTES;
use arcade_protocol::{ClientMessage, Tick, Welcome, codec};

use super::{ADDRESS, Tcp, ms, up_to};

/// How long a dial takes to fail while the network is away.
const FAILED_DIAL: Duration = ms(500);

/// How good a line is. Each direction has its own jitter, stalls and losses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quality {
    pub(crate) round_trip: Duration,
    /// Each one-way delay is uniform within this much of half the round trip.
    pub(crate) jitter: Duration,
    pub(crate) stall: Duration,
    /// The mean time from the end of one stall to the next.
    pub(crate) stall_every: Duration,
    /// The share of packets that are lost.
    pub(crate) loss: f64,
}

impl Quality {
    pub(crate) fn steady(round_trip_ms: u64) -> Self {
        Self { round_trip: ms(round_trip_ms), ..Self::default() }
    }
}

/// Which ends learn that a connection has broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Told {
    Both,
    Client,
    Server,
    Neither,
}

impl Told {
    pub(crate) const ALL: [Self; 4] = [Self::Both, Self::Client, Self::Server, Self::Neither];
}

pub(super) enum Packet {
    Hello,
    Welcome(Welcome),
    Frame(Vec<u8>),
    Close,
}

/// One direction of a connection.
pub(super) struct Pipe {
    quality: Quality,
    dice: Dice,
    /// Only on a line that loses packets. What it lets through then meets the delay and the stalls.
    tcp: Option<Tcp<Packet>>,
    packets: VecDeque<(Duration, Packet)>,
    stalled_until: Duration,
    next_stall: Duration,
    has_delivered: bool,
    is_broken: bool,
}

impl Pipe {
    fn new(quality: Quality, dice: &mut Dice, now: Duration) -> Self {
        Self {
            quality,
            dice: dice.luck().dice(),
            tcp: (quality.loss > 0.0)
                .then(|| Tcp::new(quality.round_trip, quality.loss, dice.luck().dice())),
            packets: VecDeque::new(),
            stalled_until: now,
            next_stall: now + up_to(dice, quality.stall_every),
            has_delivered: false,
            is_broken: false,
        }
    }

    pub(super) fn send(&mut self, packet: Packet, now: Duration) {
        match &mut self.tcp {
            Some(tcp) => tcp.send(packet, now),
            None => self.carry(packet, now),
        }
        self.run_tcp(now);
    }

    fn run_tcp(&mut self, now: Duration) {
        while let Some((sent, packet)) = self.tcp.as_mut().and_then(|tcp| tcp.poll(now)) {
            self.carry(packet, sent);
        }
    }

    fn carry(&mut self, packet: Packet, now: Duration) {
        let Quality { round_trip, jitter, stall, stall_every, .. } = self.quality;
        if !stall.is_zero() && now >= self.next_stall {
            self.stalled_until = self.stalled_until.max(now + stall);
            self.next_stall = now + stall + stall_every / 2 + up_to(&mut self.dice, stall_every);
        }
        let delay = (round_trip / 2 + up_to(&mut self.dice, 2 * jitter)).saturating_sub(jitter);
        if !self.is_broken {
            self.packets.push_back((now.max(self.stalled_until) + delay, packet));
        }
    }

    /// Nothing arrives before this.
    pub(super) fn next_arrival(&self) -> Option<Duration> {
        let recovery = self.tcp.as_ref().and_then(Tcp::next_event);
        self.packets.front().map(|(at, _)| *at).into_iter().chain(recovery).min()
    }

    pub(super) fn receive(&mut self, now: Duration) -> Option<Packet> {
        self.run_tcp(now);
        let (_, packet) = self.packets.pop_front_if(|(at, _)| *at <= now)?;
        self.has_delivered = true;
        Some(packet)
    }

    /// Loses all that is on its way, and all that follows.
    fn cut(&mut self, is_told: bool, at: Duration) {
        self.tcp = None;
        self.packets.clear();
        self.packets.extend(is_told.then_some((at, Packet::Close)));
        self.is_broken = true;
    }
}

pub(super) struct Connection {
    pub(super) up: Pipe,
    pub(super) down: Pipe,
    /// While the server holds the connection open: when it last heard from it.
    pub(super) heard: Option<Duration>,
}

/// All the connections that one client has made. The older ones may still deliver to the server.
pub(crate) struct Link {
    quality: Quality,
    dice: Dice,
    pub(super) now: Duration,
    pub(super) connections: Vec<Connection>,
    /// Whether the client listens to the newest connection.
    is_listening: bool,
    away_until: Duration,
    /// Whether the client cheats: it never says that its keys are complete, or that it had a step.
    pub(crate) holds_back: bool,
    /// Whether its next keys claim to have been made in time for any step.
    pub(crate) backdates: bool,
}

impl Link {
    pub(super) fn new(quality: Quality, dice: Dice, now: Duration) -> Self {
        let (connections, is_listening, holds_back, backdates) = Default::default();
        Self {
            quality,
            dice,
            now,
            connections,
            is_listening,
            away_until: now,
            holds_back,
            backdates,
        }
    }

    /// Breaks the connection, and fails every dial for `outage`.
    pub(super) fn cut(&mut self, told: Told, outage: Duration, now: Duration) {
        self.away_until = now + outage;
        if let Some(connection) = self.connections.last_mut().filter(|c| !c.up.is_broken) {
            // A dial has a timeout, so its client always learns of the failure.
            let is_dialling = connection.heard.is_none() || !connection.down.has_delivered;
            connection.up.cut(matches!(told, Told::Both | Told::Server), now);
            connection.down.cut(is_dialling || matches!(told, Told::Both | Told::Client), now);
        }
    }

    /// The server's system closes every connection, after what was sent, and dials fail for `outage`.
    pub(super) fn reset(&mut self, outage: Duration, now: Duration) {
        self.away_until = self.away_until.max(now + outage);
        for connection in &mut self.connections {
            connection.heard = None;
            connection.up.cut(false, now);
            connection.down.send(Packet::Close, now);
        }
    }

    /// Holds up what is sent on this connection from now on. A new one is not affected.
    pub(super) fn stall(&mut self, up: Duration, down: Duration, now: Duration) {
        if let Some(connection) = self.connections.last_mut() {
            (connection.up.stalled_until, connection.down.stalled_until) = (now + up, now + down);
        }
    }

    /// Whether the server holds a connection open that is broken or given up.
    pub(crate) fn has_ghost(&self) -> bool {
        let mut newest_first = self.connections.iter().rev().enumerate();
        newest_first
            .any(|(age, c)| c.heard.is_some() && (age > 0 || c.up.is_broken || !self.is_listening))
    }

    fn send(&mut self, packet: Packet) {
        if let Some(connection) = self.connections.last_mut().filter(|_| self.is_listening) {
            connection.up.send(packet, self.now);
        }
    }
}

impl Transport for Link {
    fn run(&mut self, command: TransportCommand) {
        match command {
            TransportCommand::Dial(_) => {
                self.send(Packet::Close);
                let [mut up, mut down] =
                    [(); 2].map(|()| Pipe::new(self.quality, &mut self.dice, self.now));
                if self.now < self.away_until {
                    up.cut(false, self.now);
                    down.cut(true, self.now + FAILED_DIAL);
                }
                // TCP and the WebSocket upgrade take a round trip each.
                up.send(Packet::Hello, self.now + 2 * self.quality.round_trip);
                self.connections.push(Connection { up, down, heard: None });
                self.is_listening = true;
            }
            TransportCommand::Send(mut message) => {
                if let (ClientMessage::Inputs(inputs), true) = (&mut message, self.holds_back) {
                    inputs.through = Tick(0);
                    if !inputs.events.is_empty() && std::mem::take(&mut self.backdates) {
                        inputs.events.iter_mut().for_each(|event| event.tick = Tick(0));
                    }
                }
                if let (ClientMessage::Shown(shown), true) = (&mut message, self.holds_back) {
                    shown.confirmed = Tick(0);
                }
                let bytes = codec::encode(&message);
                assert!(bytes.len() <= CLIENT_MESSAGE_BYTES, "too large: {message:?}");
                self.send(Packet::Frame(bytes));
            }
            TransportCommand::HangUp => {
                self.send(Packet::Close);
                self.is_listening = false;
            }
        }
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        let connection = self.connections.last_mut().filter(|_| self.is_listening)?;
        Some(match connection.down.receive(self.now)? {
            Packet::Welcome(welcome) => TransportEvent::Opened { welcome, dialled: ADDRESS.into() },
            Packet::Frame(bytes) => TransportEvent::Message(codec::decode_server(&bytes).unwrap()),
            Packet::Hello => unreachable!("a server says no hello"),
            Packet::Close => {
                self.is_listening = false;
                TransportEvent::Closed(ConnectionError::Lost("it broke off".into()))
            }
        })
    }
}

//! A server and its clients in virtual time. All that happens follows from one seed.

mod audit;
mod link;
mod server;
mod tcp;

use std::collections::VecDeque;
use std::time::Duration;

use arcade_client::{Credentials, Failure, Play, Session, SessionEvent};
use arcade_games::snake::{self, Mode};
use arcade_games::{Agent, Dice, Record, Setup, Skill, presets};
use arcade_protocol::{
    Command, Entry, Identity, MatchResult, PastMatch, Replay, Request, Response, RoomCode, Secret,
    Shelf, Token,
};
use arcade_server::{Config, Persistence};

use self::audit::{Audit, Bookmark};
use self::link::Link;
pub(crate) use self::link::{Quality, Told};
use self::server::Server;
pub(crate) use self::tcp::Tcp;

const ADDRESS: &str = "arcade.example:7878";
/// The virtual time after which a wait fails.
const PATIENCE: Duration = secs(300);
/// 60 frames a second.
pub(crate) const FRAME: Duration = Duration::from_micros(16_667);

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub(crate) const fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// A uniformly random time below `most`.
pub(crate) fn up_to(dice: &mut Dice, most: Duration) -> Duration {
    Duration::from_micros(dice.roll(most.as_micros() as u32).into())
}

fn secret(dice: &mut Dice) -> Secret {
    Secret(std::array::from_fn(|_| dice.luck().0[0]))
}

pub(crate) fn snake(mode: Mode) -> Setup {
    Setup::Snake(snake::Setup::standard(mode))
}

/// FLEET and COMPANY.
pub(crate) fn team_games() -> [Setup; 2] {
    [Setup::Fleet(Default::default()), Setup::Company(Default::default())]
}

/// A ranked solo game of each kind.
pub(crate) fn solo_games() -> Vec<Setup> {
    let is_ranked = |setup: &Setup| setup.spec().unwrap().board.is_some();
    presets().map(|(_, setup)| setup).filter(is_ranked).collect()
}

pub(crate) fn pilot(setup: &Setup, dice: &mut Dice) -> Box<dyn Agent> {
    // Star Trek's best pilot makes a long game.
    let skill = if matches!(setup, Setup::Trek(_)) { Skill::Easy } else { Skill::Hard };
    setup.computer(skill, dice.roll(u32::MAX).into())
}

/// A client's number in its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Who(usize);

pub(crate) struct Client {
    pub(crate) session: Session,
    pub(crate) link: Link,
    pub(crate) notices: VecDeque<SessionEvent>,
    /// The time between two pumps of the session.
    pub(crate) frame: Duration,
    /// Seconds on its clock for each second on the server's.
    pub(crate) clock_rate: f64,
    next_frame: Duration,
    /// What its clock read at the last frame.
    clock: Duration,
    bookmark: Option<Bookmark>,
}

pub(crate) struct World {
    pub(crate) now: Duration,
    pub(crate) dice: Dice,
    pub(crate) audit: Audit,
    server: Server,
    clients: Vec<Client>,
}

impl World {
    pub(crate) fn new(seed: u64, configure: impl FnOnce(&mut Config)) -> Self {
        let (mut dice, mut config) = (Dice::new(seed), Config::default());
        config.persistence = Persistence::Full;
        configure(&mut config);
        let server = Server::new(config, dice.luck().dice());
        Self { now: Duration::ZERO, dice, audit: Audit::default(), server, clients: Vec::new() }
    }

    /// From now on each wake-up of the server takes up to `longest`.
    pub(crate) fn slow_server(&mut self, longest: Duration) {
        self.server.longest_turn = longest;
    }

    /// A new player, with a key and a nickname of their own.
    pub(crate) fn add(&mut self, quality: Quality) -> Who {
        self.add_client(quality, false)
    }

    /// The same for one who says that they are a program.
    pub(crate) fn add_bot(&mut self, quality: Quality) -> Who {
        self.add_client(quality, true)
    }

    fn add_client(&mut self, quality: Quality, bot: bool) -> Who {
        let identity = Some(Identity::new(secret(&mut self.dice)));
        let nickname = Some(format!("P{}", self.clients.len()));
        let credentials = Credentials { identity, nickname, bot };
        self.clients.push(Client {
            session: Session::new(ADDRESS.parse().unwrap(), credentials),
            link: Link::new(quality, self.dice.luck().dice(), self.now),
            notices: VecDeque::new(),
            frame: FRAME,
            clock_rate: 1.0,
            next_frame: self.now + up_to(&mut self.dice, FRAME),
            clock: up_to(&mut self.dice, secs(1000)),
            bookmark: None,
        });
        Who(self.clients.len() - 1)
    }

    pub(crate) fn client(&mut self, who: Who) -> &mut Client {
        &mut self.clients[who.0]
    }

    pub(crate) fn session(&mut self, who: Who) -> &mut Session {
        &mut self.client(who).session
    }

    #[track_caller]
    pub(crate) fn play(&mut self, who: Who) -> &mut Play {
        self.session(who).play_mut().expect("the client should be in a room")
    }

    /// The time by the client's own clock.
    pub(crate) fn clock(&self, who: Who) -> Duration {
        self.clients[who.0].clock
    }

    /// Checks that each online round whose end a client has seen is stored, and none twice.
    pub(crate) fn check_stored_matches(&mut self) {
        let stored = self.stored_matches();
        self.audit.check_stored(stored);
    }

    pub(crate) fn stored_matches(&mut self) -> Vec<PastMatch> {
        self.server.stored_matches()
    }

    /// Every ranked run that the server has announced.
    pub(crate) fn announced_runs(&self) -> &[(Token, Record)] {
        &self.server.runs
    }

    /// Runs to the next frame of any client and names it, unless `end` comes first.
    pub(crate) fn frame_before(&mut self, end: Duration) -> Option<Who> {
        let frames = self.clients.iter().enumerate().map(|(index, c)| (c.next_frame, index));
        let frame = frames.min().filter(|(at, _)| *at <= end);
        let stop = frame.map_or(end, |(at, _)| at);
        while let Some(at) = Some(self.server.next_event(&self.clients)).filter(|at| *at <= stop) {
            self.now = self.now.max(at);
            self.server.run(&mut self.clients, self.now);
        }
        self.now = stop;
        let who = Who(frame?.1);
        let client = &mut self.clients[who.0];
        client.clock += (stop - client.link.now).mul_f64(client.clock_rate);
        (client.link.now, client.next_frame) = (stop, stop + client.frame);
        client.session.pump(&mut client.link, client.clock);
        let is_notice =
            |it: &_| !matches!(it, SessionEvent::Warning(_) | SessionEvent::Announcement(_));
        client.notices.extend(std::iter::from_fn(|| client.session.next_event()).filter(is_notice));
        let play = client.session.play_mut();
        client.bookmark = play.map(|play| self.audit.observe(play, client.bookmark));
        Some(who)
    }

    pub(crate) fn run(&mut self, time: Duration) {
        let end = self.now + time;
        while self.frame_before(end).is_some() {}
    }

    /// Runs until `find` gives a value.
    #[track_caller]
    pub(crate) fn find<T>(&mut self, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let end = self.now + PATIENCE;
        loop {
            if let Some(found) = find(self) {
                return found;
            }
            assert!(self.frame_before(end).is_some(), "the wait never ended:\n{}", self.describe());
        }
    }

    fn describe(&self) -> String {
        let describe = |client: &Client| match client.session.play() {
            Some(play) => format!(
                "round {}, shown {:?}, confirmed {:?}, closed {:?}, {:?}\n",
                play.match_number(),
                play.shown().0,
                play.confirmed().0,
                play.closed(),
                play.state()
            ),
            None => format!("in no room, {:?}\n", client.notices),
        };
        self.clients.iter().map(describe).collect()
    }

    /// Runs until `holds` for the client's room, and tells how long that took.
    #[track_caller]
    pub(crate) fn until(&mut self, who: Who, holds: impl Fn(&Play) -> bool) -> Duration {
        let start = self.now;
        self.find(|world| world.session(who).play().is_some_and(&holds).then(|| world.now - start))
    }

    #[track_caller]
    pub(crate) fn ending(&mut self, who: Who) -> MatchResult {
        self.find(|world| world.play(who).result().cloned())
    }

    /// Breaks the client's connection, and fails its dials for `outage`.
    pub(crate) fn cut(&mut self, who: Who, told: Told, outage: Duration) {
        self.clients[who.0].link.cut(told, outage, self.now);
    }

    pub(crate) fn stall(&mut self, who: Who, up: Duration, down: Duration) {
        self.clients[who.0].link.stall(up, down, self.now);
    }

    /// The client's program hangs for `time`.
    pub(crate) fn freeze(&mut self, who: Who, time: Duration) {
        self.client(who).next_frame += time;
    }

    pub(crate) fn restart_server(&mut self) {
        self.audit.note_restart();
        self.server.restart(&mut self.clients, self.now);
    }

    /// The server's process ends at once, and another starts after `outage`.
    pub(crate) fn kill_server(&mut self, outage: Duration) {
        for client in &mut self.clients {
            client.link.reset(outage, self.now);
        }
        self.audit.note_restart();
        self.server.kill(self.now);
    }

    /// The next notice that is not the news of an achievement, if one has come.
    pub(crate) fn notice(&mut self, who: Who) -> Option<SessionEvent> {
        let notices = &mut self.client(who).notices;
        notices.retain(|notice| !matches!(notice, SessionEvent::Achieved(_)));
        notices.pop_front()
    }

    #[track_caller]
    pub(crate) fn try_enter(&mut self, who: Who, entry: Entry) -> Result<RoomCode, Failure> {
        self.session(who).enter(entry);
        self.find(|world| match world.session(who).play() {
            Some(play) => Some(Ok(play.code())),
            None => match world.notice(who)? {
                SessionEvent::Failed(_, failure) => Some(Err(failure)),
                other => panic!("not entered: {other:?}"),
            },
        })
    }

    #[track_caller]
    pub(crate) fn enter(&mut self, who: Who, entry: Entry) -> RoomCode {
        self.try_enter(who, entry).unwrap()
    }

    /// Lets computer players press the keys of the client's seats.
    pub(crate) fn autopilot(&mut self, who: Who) {
        let play = self.clients[who.0].session.play_mut().unwrap();
        for seat in play.seat_ids().to_vec() {
            play.set_agent(seat, pilot(play.setup(), &mut self.dice));
        }
    }

    /// Makes a request, again if the line fails, and gives its answer.
    #[track_caller]
    pub(crate) fn ask(&mut self, who: Who, request: Request) -> Response {
        self.session(who).request(request.clone());
        self.find(|world| match world.notice(who)? {
            SessionEvent::Response(answer) => Some(answer),
            SessionEvent::Failed(_, Failure::Connection(_)) => {
                world.session(who).request(request.clone());
                None
            }
            refused => panic!("{request:?} met {refused:?}"),
        })
    }

    #[track_caller]
    pub(crate) fn shelf(&mut self, who: Who) -> Shelf {
        match self.ask(who, Request::Shelf) {
            Response::Shelf(shelf) => shelf,
            other => panic!("no shelf: {other:?}"),
        }
    }

    /// Fetches the replay of the round that has ended, and checks it against all that was seen.
    /// There is none if the room closes first.
    #[track_caller]
    pub(crate) fn replay(&mut self, who: Who) -> Option<Replay> {
        let round = (self.play(who).code(), self.play(who).match_number());
        self.play(who).command(Command::Replay);
        let file = self.find(|world| match world.notice(who) {
            Some(SessionEvent::Replay(file)) => Some(Some(file)),
            Some(other) => panic!("no replay: {other:?}"),
            None => world.play(who).closed().map(|_| None),
        })?;
        let replay = Replay::from_bytes(&file).unwrap();
        self.audit.check_replay(round, &replay);
        Some(replay)
    }
}

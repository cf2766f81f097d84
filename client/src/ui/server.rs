//! The one session with a server, which all screens share.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{Earned, Entry, Refusal, Request, Response, ServerAddress};

use super::mailbox::{Mailbox, Shared};
use crate::session::{Failure, Purpose, Session, SessionEvent};

const THIS_COMPUTER: &str = "this computer";
/// A connection that has carried no room and no request for this long is closed.
const IDLE_TIMEOUT: Duration = Duration::from_secs(45);
/// More of a room's events than this are dropped, until a screen takes them.
const MAX_ROOM_EVENTS: usize = 16;

/// Takes the outcome of a request to whoever asked.
pub(super) type Deliver = Box<dyn FnOnce(Result<Response, Failure>)>;

/// What a server says that is meant for no one screen.
pub(super) enum News {
    Achieved(String),
    Earned(Vec<Earned>),
    Announcement(String),
}

pub(crate) struct Server {
    /// `None` is this computer.
    pub(crate) address: Option<ServerAddress>,
    session: RefCell<Session>,
    pub(super) mailbox: Shared<Mailbox>,
    /// They wait outside the session, so that a screen can ask while it holds that.
    unsent: RefCell<Vec<Request>>,
    /// One for each open request. A session answers them in order.
    deliveries: RefCell<VecDeque<Deliver>>,
    room_events: RefCell<Vec<SessionEvent>>,
    last_used: Cell<Duration>,
    /// Whether the server has left the player's key or nickname out. That may pass, so the session
    /// signs in again when either is needed.
    was_warned: Cell<bool>,
}

/// What the screens call a server. Its scheme means nothing to a player.
pub(super) fn server_name(address: Option<&ServerAddress>) -> String {
    let address = address.map_or(THIS_COMPUTER.into(), ToString::to_string);
    address.split_once("://").map_or(&*address, |(_, rest)| rest).into()
}

impl Server {
    pub(super) fn new(address: Option<ServerAddress>, session: Session) -> Self {
        let (unsent, deliveries, room_events, last_used, was_warned) = Default::default();
        let mailbox = Rc::new(Mailbox::new(address.is_none()).into());
        Self {
            address,
            session: session.into(),
            mailbox,
            unsent,
            deliveries,
            room_events,
            last_used,
            was_warned,
        }
    }

    pub(crate) fn name(&self) -> String {
        server_name(self.address.as_ref())
    }

    /// For the match screen, of which there is one at a time.
    pub(crate) fn session(&self) -> RefMut<'_, Session> {
        self.session.borrow_mut()
    }

    pub(super) fn send(&self, request: Request, deliver: Deliver) {
        self.unsent.borrow_mut().push(request);
        self.deliveries.borrow_mut().push_back(deliver);
    }

    /// Enters a room, and forgets the events of the last one.
    pub(crate) fn enter(&self, entry: Entry) {
        let mut session = self.session();
        self.room_events.take();
        if self.was_warned.take() {
            session.sign_in_again();
        }
        session.enter(entry);
    }

    /// What has come of the room's entry and its commands, since the last call.
    pub(crate) fn take_room_events(&self) -> Vec<SessionEvent> {
        self.room_events.take()
    }

    /// Moves the session on to `now`, and delivers its answers.
    pub(super) fn update(&self, now: Duration) -> Vec<News> {
        let (mut session, mut news) = (self.session(), Vec::new());
        session.pump(&mut *self.mailbox.borrow_mut(), now);
        if !session.is_idle() {
            self.last_used.set(now);
        } else if now > self.last_used.get() + IDLE_TIMEOUT {
            session.close_connection();
        }
        while let Some(event) = session.next_event() {
            let mut room_events = self.room_events.borrow_mut();
            match event {
                SessionEvent::Warning(_) => self.was_warned.set(true),
                SessionEvent::Failed(
                    _,
                    Failure::Refused(Refusal::SignIn(_) | Refusal::Nickname(_)),
                ) if self.was_warned.take() => session.sign_in_again(),
                _ => {}
            }
            match event {
                SessionEvent::Achieved(id) => news.push(News::Achieved(id)),
                SessionEvent::Announcement(text) => news.push(News::Announcement(text)),
                SessionEvent::Response(response) if response != Response::Saved => {
                    if let Response::Shelf(shelf) = &response {
                        news.push(News::Earned(shelf.achievements.clone()));
                    }
                    self.deliver(Ok(response));
                }
                SessionEvent::Failed(Some(Purpose::Request(_)), why) => self.deliver(Err(why)),
                _ if room_events.len() >= MAX_ROOM_EVENTS || room_events.contains(&event) => {}
                _ => room_events.push(event),
            }
        }
        news
    }

    fn deliver(&self, outcome: Result<Response, Failure>) {
        if let Some(deliver) = self.deliveries.borrow_mut().pop_front() {
            deliver(outcome);
        }
    }

    /// Sends what the screens have asked for, as the player with `nickname`.
    pub(super) fn flush(&self, now: Duration, nickname: &Option<String>) {
        let (mut session, mailbox) = (self.session(), &mut *self.mailbox.borrow_mut());
        session.set_nickname(nickname);
        self.unsent.take().into_iter().for_each(|request| session.request(request));
        // A match moves on only once a frame. Otherwise this dials at once, since a screen that
        // stands still may get no frame for a while.
        if session.play().is_some() { session.flush(mailbox) } else { session.pump(mailbox, now) }
    }
}

//! A screen's own session with a server.

use arcade_protocol::v2::Response;
use arcade_protocol::{Request, ServerAddress};

use super::Ui;
use super::context::THIS_COMPUTER;
use super::effect::{Effect, Mailbox, Shared};
use crate::logbook::Logbook;
use crate::session::{Credentials, Failure, Purpose, Session, SessionEvent};

/// What a server has answered, or what has failed.
pub(crate) type Reply = Result<Response, CallError>;

pub(crate) struct CallError {
    /// The call that failed, if it was a call.
    pub(crate) purpose: Option<Purpose>,
    /// It displays as a sentence for the player.
    pub(crate) why: Failure,
}

/// A session and its transport. Each screen that needs a server has its own, so a player who sits
/// in a menu holds no connection, and a failure shows where it matters.
pub(crate) struct Remote {
    pub(crate) session: Session,
    mailbox: Shared<Mailbox>,
    /// The server's name for the player.
    pub(crate) server: String,
    /// Why the player is only a guest there, though they have a key.
    pub(crate) warning: Option<String>,
}

impl Remote {
    /// `None` is this computer.
    pub(crate) fn new(ui: &mut Ui, server: Option<ServerAddress>) -> Self {
        let name = server.as_ref().map_or(THIS_COMPUTER.into(), ToString::to_string);
        let address = server.unwrap_or_else(|| ui.local.clone());
        Self::named(ui, address, name)
    }

    pub(crate) fn named(ui: &mut Ui, address: ServerAddress, server: String) -> Self {
        let mailbox = Shared::<Mailbox>::default();
        mailbox.borrow_mut().is_local = address == ui.local;
        let (identity, nickname) = (ui.identity.clone(), ui.settings().nickname.clone());
        let session = Session::new(address, Credentials { identity, nickname, bot: false });
        ui.effects.push(Effect::Connect(mailbox.clone()));
        Self { session, mailbox, server, warning: None }
    }

    pub(crate) fn home(ui: &mut Ui) -> Self {
        Self::new(ui, ui.home.clone())
    }

    /// Runs the session, and gives its replies. It logs achievements itself.
    pub(crate) fn pump(&mut self, ui: &mut Ui) -> Vec<Reply> {
        self.start(ui);
        let mut replies = Vec::new();
        while let Some(event) = self.session.next_event() {
            match event {
                SessionEvent::Achieved(id) => announce(ui, id),
                SessionEvent::Warning(warning) => self.warning = Some(warning),
                SessionEvent::Response(response) => {
                    if let Response::Shelf(shelf) = &response {
                        ui.log(Logbook::of_earned(&shelf.achievements));
                    }
                    replies.push(Ok(response));
                }
                SessionEvent::Failed(purpose, why) => {
                    replies.push(Err(CallError { purpose, why }));
                }
            }
        }
        replies
    }

    /// Dials at once, since a screen that stands still may not be updated for a while.
    pub(crate) fn start(&mut self, ui: &Ui) {
        self.session.pump(&mut *self.mailbox.borrow_mut(), ui.now);
    }

    pub(crate) fn flush(&mut self) {
        self.session.flush(&mut *self.mailbox.borrow_mut());
    }
}

fn announce(ui: &mut Ui, id: String) {
    ui.awards.add(&id);
    ui.log(Logbook { earned: [(id, None)].into(), ..Logbook::default() });
}

/// One request to the home server. The connection is closed once it is answered.
#[derive(Default)]
pub(crate) struct Query {
    remote: Option<Remote>,
    /// Why the last one got no answer.
    pub(crate) error: Option<String>,
}

impl Query {
    /// Asks, in place of any request that is still open.
    pub(crate) fn ask(&mut self, ui: &mut Ui, request: Request) {
        self.ask_at(ui, ui.home.clone(), request);
    }

    /// The same of another server. `None` is this computer.
    pub(crate) fn ask_at(&mut self, ui: &mut Ui, server: Option<ServerAddress>, request: Request) {
        let mut remote = Remote::new(ui, server);
        remote.session.request(request);
        remote.start(ui);
        (self.remote, self.error) = (Some(remote), None);
    }

    pub(crate) fn is_open(&self) -> bool {
        self.remote.is_some()
    }

    /// The answer, once.
    pub(crate) fn answer(&mut self, ui: &mut Ui) -> Option<Response> {
        let reply = self.remote.as_mut()?.pump(ui).into_iter().next()?;
        self.remote = None;
        reply.map_err(|error| self.error = Some(error.why.to_string())).ok()
    }
}

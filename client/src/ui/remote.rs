//! A screen's own session with a server.

use std::collections::VecDeque;

use arcade_protocol::{Request, Response, ServerAddress};

use super::Ui;
use super::context::THIS_COMPUTER;
use super::effect::{Effect, Mailbox, Shared};
use super::password::PasswordPrompt;
use super::widgets::Field;
use crate::logbook::Logbook;
use crate::session::{ConnectionError, Credentials, Failure, Purpose, Session, SessionEvent};

/// One for the key, and one for the nickname.
const MAX_WARNINGS: usize = 2;

/// What a server has answered, or what has failed.
pub(crate) type Reply = Result<Response, CallError>;

pub(crate) struct CallError {
    /// The call that failed, if it was a call.
    pub(crate) purpose: Option<Purpose>,
    /// It displays as a sentence for the player.
    pub(crate) why: Failure,
}

/// Whether the server has refused the connection, so that asking again is of no use.
pub(crate) fn is_final(failure: &Failure) -> bool {
    matches!(failure, Failure::Connection(ConnectionError::Refused(_)))
}

/// A session and its transport. Each screen that needs a server has its own, so a player who sits
/// in a menu holds no connection, and a failure shows where it matters.
pub(crate) struct Remote {
    pub(crate) session: Session,
    mailbox: Shared<Mailbox>,
    /// What was dialled first.
    address: ServerAddress,
    /// What the screens call the server.
    pub(crate) server: String,
    /// Why the player goes on there without their key or their nickname.
    pub(crate) warnings: Vec<String>,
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
        let mut session =
            Session::new(address.clone(), Credentials { identity, nickname, bot: false });
        *session.roster() = ui.roster.clone().filter(|it| it.0 == address).map(|it| it.1);
        ui.effects.push(Effect::Connect(mailbox.clone()));
        Self { session, mailbox, address, server, warnings: Vec::new() }
    }

    pub(crate) fn home(ui: &mut Ui) -> Self {
        Self::new(ui, ui.home.clone())
    }

    /// Runs the session, and gives its replies. It logs achievements itself.
    pub(crate) fn pump(&mut self, ui: &mut Ui) -> Vec<Reply> {
        self.ask_for_password(ui);
        self.start(ui);
        let is_home = ui.home.as_ref() == Some(&self.address);
        if is_home && let Some(roster) = self.session.roster() {
            ui.roster = Some((self.address.clone(), roster.clone()));
        }
        let mut replies = Vec::new();
        while let Some(event) = self.session.next_event() {
            match event {
                SessionEvent::Achieved(id) => {
                    ui.awards.add(&id);
                    ui.log(Logbook { earned: [(id, None)].into(), ..Logbook::default() });
                }
                SessionEvent::Warning(warning) if self.warnings.len() < MAX_WARNINGS => {
                    self.warnings.push(warning);
                }
                SessionEvent::Warning(_) => {}
                SessionEvent::Announcement(text) => ui.announce(&text),
                SessionEvent::Response(response) => {
                    if let Response::Shelf(shelf) = &response {
                        ui.log(Logbook::of_earned(&shelf.achievements));
                    }
                    replies.push(Ok(response));
                }
                SessionEvent::Failed(purpose, why) => replies.push(Err(CallError { purpose, why })),
            }
        }
        replies
    }

    fn ask_for_password(&self, ui: &mut Ui) {
        let Some((socket, why)) = self.mailbox.borrow_mut().take_password_request() else { return };
        let (server, mailbox) = (self.server.clone(), self.mailbox.clone());
        match ui.prompts.iter_mut().find(|prompt| prompt.socket == socket) {
            Some(prompt) => prompt.waiting.push(mailbox),
            None => {
                let (waiting, field) = (vec![mailbox], Field::secret());
                ui.prompts.push(PasswordPrompt { server, socket, why, waiting, field });
            }
        }
    }

    /// Dials at once, since a screen that stands still may not be updated for a while.
    pub(crate) fn start(&mut self, ui: &Ui) {
        self.session.pump(&mut *self.mailbox.borrow_mut(), ui.now);
    }

    pub(crate) fn flush(&mut self) {
        self.session.flush(&mut *self.mailbox.borrow_mut());
    }
}

/// Requests to a server. The connection is closed once they are answered, or one has failed.
#[derive(Default)]
pub(crate) struct Query {
    remote: Option<Remote>,
    unanswered: usize,
    answers: VecDeque<Response>,
    /// Why the last ones got no answer.
    pub(crate) error: Option<String>,
    /// The same, for a screen that acts on its kind.
    pub(crate) failure: Option<Failure>,
    /// See [`Remote::warnings`].
    pub(crate) warnings: Vec<String>,
}

impl Query {
    /// Asks the home server.
    pub(crate) fn new(ui: &mut Ui, requests: &[Request]) -> Self {
        Self::at(ui, ui.home.clone(), requests)
    }

    /// `None` is this computer.
    pub(crate) fn at(ui: &mut Ui, server: Option<ServerAddress>, requests: &[Request]) -> Self {
        Self::over(Remote::new(ui, server), ui, requests)
    }

    /// [`Self::new`] without signing in, which spares the server a signature check and a log line.
    pub(crate) fn anonymous(ui: &mut Ui, requests: &[Request]) -> Self {
        let mut remote = Remote::home(ui);
        let roster = remote.session.roster().take();
        remote.session = Session::new(remote.address.clone(), Credentials::default());
        *remote.session.roster() = roster;
        Self::over(remote, ui, requests)
    }

    fn over(mut remote: Remote, ui: &Ui, requests: &[Request]) -> Self {
        requests.iter().for_each(|request| remote.session.request(request.clone()));
        remote.start(ui);
        Self { remote: Some(remote), unanswered: requests.len(), ..Self::default() }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.remote.is_some()
    }

    /// Each answer, once.
    pub(crate) fn answer(&mut self, ui: &mut Ui) -> Option<Response> {
        for reply in self.remote.as_mut().map(|remote| remote.pump(ui)).unwrap_or_default() {
            self.unanswered = self.unanswered.saturating_sub(1);
            match reply {
                Ok(response) => self.answers.push_back(response),
                Err(it) => (self.error, self.failure) = (Some(it.why.to_string()), Some(it.why)),
            }
        }
        self.remote.iter_mut().for_each(|remote| self.warnings.append(&mut remote.warnings));
        self.remote.take_if(|_| self.unanswered == 0 || self.error.is_some());
        self.answers.pop_front()
    }
}

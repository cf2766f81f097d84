//! Keeping up with a tournament, by asking for its bracket again and again.

use std::time::Duration;

use arcade_protocol::{Bracket, Refusal, Request, Response, ServerAddress, TournamentId};

use super::Ui;
use super::remote::{Remote, is_final};
use crate::session::Failure;

const PERIOD_SECONDS: f32 = 1.0;

pub(crate) struct BracketPoller {
    /// `None` is this computer.
    pub(crate) server: Option<ServerAddress>,
    pub(crate) id: TournamentId,
    pub(crate) bracket: Option<Bracket>,
    /// Why the last request got no bracket.
    pub(crate) error: Option<String>,
    /// `None` once asking again is of no use.
    pub(crate) remote: Option<Remote>,
    /// `None` while a request is open.
    answered: Option<Duration>,
}

impl BracketPoller {
    pub(crate) fn new(ui: &mut Ui, server: Option<ServerAddress>, id: TournamentId) -> Self {
        let mut remote = Remote::new(ui, server.clone());
        remote.session.request(Request::Bracket(id));
        remote.start(ui);
        Self { server, id, bracket: None, error: None, remote: Some(remote), answered: None }
    }

    pub(crate) fn update(&mut self, ui: &mut Ui) {
        let Some(remote) = &mut self.remote else { return };
        if self.answered.take_if(|then| ui.since(*then) >= PERIOD_SECONDS).is_some() {
            remote.session.request(Request::Bracket(self.id));
        }
        for reply in remote.pump(ui) {
            self.answered = Some(ui.now);
            match reply {
                Ok(Response::Bracket(bracket)) => {
                    (self.bracket, self.error) = (Some(*bracket), None)
                }
                Ok(_) => {}
                Err(error) => {
                    let is_gone = matches!(error.why, Failure::Refused(Refusal::NotFound(_)));
                    if is_final(&error.why) || is_gone {
                        (self.remote, self.bracket) = (None, None);
                    }
                    self.error = Some(error.why.to_string());
                }
            }
        }
    }
}

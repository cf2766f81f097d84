//! Asking a server, once or again and again, and holding its answer.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use arcade_protocol::{Refusal, Response};

use super::requests::TypedRequest;
use super::server::Server;
use crate::session::{ConnectionError, Failure};

/// The longest wait before a [`Poller`] asks again after a failure.
const RETRY_PERIOD: Duration = Duration::from_secs(5);

/// A request, and its outcome once that has come. Dropping it does not call the request off. The
/// default one has asked nothing.
pub(crate) struct Query<T> {
    asked: Option<(Rc<Server>, TypedRequest<T>)>,
    outcome: Rc<OnceCell<Result<T, Failure>>>,
}

impl<T> Default for Query<T> {
    fn default() -> Self {
        Self { asked: None, outcome: Rc::default() }
    }
}

impl Server {
    pub(crate) fn ask<T: 'static>(self: &Rc<Self>, request: TypedRequest<T>) -> Query<T> {
        let mut query = Query { asked: Some((self.clone(), request)), ..Query::default() };
        query.ask_again();
        query
    }
}

impl<T: 'static> Query<T> {
    /// Forgets the outcome, and makes the same request again.
    pub(crate) fn ask_again(&mut self) {
        let Some((server, TypedRequest { request, read })) = self.asked.clone() else { return };
        self.outcome = Rc::default();
        let slot = self.outcome.clone();
        let wrong = || Refusal::Invalid("The server's answer makes no sense.".into()).into();
        let deliver = move |outcome: Result<Response, Failure>| {
            slot.set(outcome.and_then(|response| read(response).ok_or_else(wrong))).ok();
        };
        server.send(request, Box::new(deliver));
    }

    /// Whether it waits for the server.
    pub(crate) fn is_open(&self) -> bool {
        Rc::strong_count(&self.outcome) > 1
    }

    pub(crate) fn answer(&self) -> Option<&T> {
        self.outcome.get()?.as_ref().ok()
    }

    pub(crate) fn failure(&self) -> Option<&Failure> {
        self.outcome.get()?.as_ref().err()
    }

    /// The outcome, once.
    pub(crate) fn take(&mut self) -> Option<Result<T, Failure>> {
        Rc::get_mut(&mut self.outcome)?.take()
    }
}

/// A query that is repeated, and keeps its last answer meanwhile.
pub(crate) struct Poller<T> {
    query: Query<T>,
    period: Duration,
    /// `None` while a request is open, and once asking again is of no use.
    due: Option<Duration>,
    pub(crate) latest: Option<T>,
    /// Why the last request got no answer.
    pub(crate) failure: Option<Failure>,
}

impl<T: 'static> Poller<T> {
    pub(crate) fn new(query: Query<T>, period: Duration) -> Self {
        Self { query, period, due: None, latest: None, failure: None }
    }

    /// Takes an outcome, and asks again when that is due. True if an answer has come.
    pub(crate) fn update(&mut self, now: Duration) -> bool {
        if self.due.take_if(|due| now >= *due).is_some() {
            self.query.ask_again();
        }
        let Some(outcome) = self.query.take() else { return false };
        let wait = match &outcome {
            Ok(_) => Some(self.period),
            // The player has declined to give the password, or the thing is gone for good.
            Err(
                Failure::Connection(ConnectionError::Locked { .. })
                | Failure::Refused(Refusal::NotFound(_)),
            ) => None,
            Err(Failure::Connection(ConnectionError::Refused(_))) => Some(RETRY_PERIOD),
            Err(_) => Some(self.period.min(RETRY_PERIOD)),
        };
        self.due = wait.map(|wait| now + wait);
        self.failure = outcome.map(|answer| self.latest = Some(answer)).err();
        self.failure.is_none()
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.failure.is_some() && self.due.is_none() && !self.query.is_open()
    }
}

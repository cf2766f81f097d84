//! A room on the screen: its waiting room, its lobby or its match, whichever it is at.

use std::rc::Rc;

use arcade_protocol::{BoardId, Invite, Stage};

use super::abandoned_attempt::{AbandonedAttempt, open_attempt};
use super::error_dialog::ErrorDialog;
use super::footer::ConnectionStatus;
use super::invite::RoomInvite;
use super::launch::Launch;
use super::lobby::LobbyView;
use super::match_view::MatchView;
use super::transition::Transition;
use super::waiting::WaitingRoom;
use crate::session::{Play, SessionEvent};
use crate::ui::{Port, Server, Ui};

/// The server of a room.
#[derive(Clone)]
pub(super) struct Venue {
    pub(super) server: Rc<Server>,
    /// Keeps this computer's port open while it hosts.
    pub(super) port: Option<Port>,
}

pub(super) struct RoomView {
    waiting_room: WaitingRoom,
    lobby: LobbyView,
    match_view: MatchView,
    /// The ranking of the daily's try that is being played.
    open_attempt: Option<BoardId>,
    /// A try that RESTART has ended, until it is in that ranking.
    abandoned: Option<AbandonedAttempt>,
}

impl RoomView {
    pub(super) fn new(
        ui: &mut Ui,
        play: &mut Play,
        server: &Rc<Server>,
        launch: &mut Launch,
    ) -> Self {
        let (waiting_room, lobby, open_attempt, abandoned) = Default::default();
        Self {
            waiting_room,
            lobby,
            match_view: MatchView::new(ui, play, server, launch),
            open_attempt,
            abandoned,
        }
    }

    pub(super) fn receive(&mut self, ui: &mut Ui, play: &Play, event: &SessionEvent) {
        if let SessionEvent::Failed(_, why) = event {
            ui.warn(why.to_string());
        }
        if let Some(result_view) = self.match_view.result_view() {
            result_view.receive(ui, play, event);
        }
    }

    /// Gives the dialog that takes its place, once the room has closed.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        play: &mut Play,
        server: &Rc<Server>,
        launch: &mut Launch,
    ) -> Option<ErrorDialog> {
        self.lobby.update(ui, play);
        let before = std::mem::replace(&mut self.open_attempt, open_attempt(play));
        if self.match_view.number != play.match_number() {
            self.match_view.log(ui);
            self.match_view = MatchView::new(ui, play, server, launch);
            if let Some(board) = before.filter(|_| self.open_attempt.is_none()) {
                self.abandoned = AbandonedAttempt::new(ui, server, board);
            }
        }
        if self.abandoned.take_if(|it| it.update(ui)).is_some() {
            self.match_view.ask_for_best(ui);
        }
        self.match_view.update(ui, play, server);
        // A result stays on show, though its room has closed.
        let why =
            play.closed().filter(|_| !self.match_view.shows_result() || play.can_join_again())?;
        Some(ErrorDialog::cut_off(play, why))
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        venue: &Venue,
        launch: &Launch,
    ) -> Option<Transition> {
        let mut session = venue.server.session();
        let state = session.play()?.state();
        let is_between = matches!(state.stage, Stage::Waiting | Stage::Over(_));
        let shows_lobby = state.lobby.is_some() && is_between && !self.match_view.shows_result();
        let shows_waiting = state.lobby.is_none() && state.stage == Stage::Waiting;
        ui.output.keeps_awake = true;
        if !shows_lobby && !shows_waiting {
            let (round_trip, is_bad) = (session.round_trip(), session.is_connection_bad(ui.now));
            let link = ConnectionStatus { server: &venue.server, round_trip, is_bad };
            return self.match_view.show(ui, session.play_mut()?, &link);
        }
        let listening = venue.port.as_ref().and_then(|port| port.borrow().clone()?.ok());
        let (address, note) = listening.map(|it| (it.address, it.note)).unzip();
        let invite = session.invite()?;
        let invite = Invite { server: address.or(invite.server), ..invite };
        let invite = RoomInvite { invite, note: note.flatten(), server: venue.server.name() };
        let play = session.play_mut()?;
        if shows_waiting {
            return self.waiting_room.show(ui, play, launch, &invite);
        }
        self.lobby.show(ui, play, &invite, self.match_view.result_view())
    }

    /// Logs the match, and gives the step that enters a daily's try, if leaving `play` ends one.
    pub(super) fn close(
        self,
        ui: &mut Ui,
        play: Option<&Play>,
        server: &Rc<Server>,
    ) -> Option<AbandonedAttempt> {
        self.match_view.log(ui);
        // With no connection the try does not end, and goes on under CONTINUE.
        let play = play.filter(|play| !play.is_reconnecting() && play.closed().is_none())?;
        open_attempt(play)
            .and_then(|board| AbandonedAttempt::new(ui, server, board))
            .or(self.abandoned)
    }
}

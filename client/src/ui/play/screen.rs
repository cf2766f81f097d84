//! The match screen: the states that a match of any game goes through, from dialling to leaving.

use arcade_games::{Contest, Game};
use arcade_protocol::{Entry, Response, Tick};

use super::abandoned_attempt::AbandonedAttempt;
use super::error_dialog::ErrorDialog;
use super::launch::{Launch, Place};
use super::occasion;
use super::room_view::{RoomView, Venue};
use super::transition::Transition;
use crate::draw::{DIM, Style};
use crate::keys::Position;
use crate::session::{Play, Purpose, SessionEvent};
use crate::ui::widgets::{Hints, Message, page, status};
use crate::ui::{Bookmark, Port, Route, Screen, Ui};

pub(crate) struct MatchScreen {
    launch: Launch,
    state: State,
}

#[derive(Default)]
enum State {
    /// It enters the launch's room when it is next shown, and so not under a message that covers it.
    #[default]
    Ready,
    /// This computer is to host, and its port is not open yet.
    Listening(Port),
    Entering(Venue),
    InRoom(Venue, Box<RoomView>),
    Failed(ErrorDialog),
    /// The player has left a daily's try, and the screen closes once that is in its ranking.
    Leaving(AbandonedAttempt),
    Saved,
}

impl MatchScreen {
    pub(crate) fn new(launch: Launch) -> Self {
        Self { launch, state: State::Ready }
    }

    fn venue(&self) -> Option<&Venue> {
        match &self.state {
            State::Entering(venue) | State::InRoom(venue, _) => Some(venue),
            _ => None,
        }
    }

    /// Takes the steps that need no answer from a server.
    fn start(&mut self, ui: &mut Ui) {
        let port = match &self.state {
            State::Ready => None,
            State::Listening(port) => match port.borrow().clone() {
                Some(answer) => Some(answer.map(|_| port.clone())),
                None => return,
            },
            _ => return,
        };
        let server = ui.server(self.launch.place.address(ui));
        self.state = match port.transpose() {
            Err(why) => State::Failed(ErrorDialog::at_start(why)),
            Ok(None) if server.address.is_none() && matches!(self.launch.entry, Entry::Host(_)) => {
                State::Listening(ui.listen())
            }
            Ok(port) => {
                server.enter(self.launch.rejoin.as_ref().unwrap_or(&self.launch.entry).clone());
                State::Entering(Venue { server, port })
            }
        };
    }

    fn receive(&mut self, ui: &mut Ui, event: SessionEvent) {
        match (event, &mut self.state) {
            (SessionEvent::Warning(warning), _) => ui.warn(warning),
            (SessionEvent::Response(Response::Saved), _) => self.state = State::Saved,
            (SessionEvent::Failed(Some(Purpose::Enter), why), _)
            | (SessionEvent::Failed(_, why), State::Entering(_)) => {
                let dialog = ErrorDialog::not_entered(ui, &why, &mut self.launch);
                self.leave(ui, false);
                self.state = State::Failed(dialog);
            }
            (event, State::InRoom(venue, room)) => {
                venue
                    .server
                    .session()
                    .play()
                    .into_iter()
                    .for_each(|play| room.receive(ui, play, &event));
            }
            _ => {}
        }
    }

    /// Follows the session into its room, and out of it.
    fn follow_room(&mut self, ui: &mut Ui, venue: Venue) {
        let server = venue.server.clone();
        let mut session = server.session();
        // A quick match can move to another node, where it is another room.
        let Some(play) = session.play_mut() else { return self.state = State::Entering(venue) };
        if let State::Entering(_) = self.state {
            let room = RoomView::new(ui, play, &server, &mut self.launch);
            self.state = State::InRoom(venue, Box::new(room));
        }
        if let State::InRoom(_, room) = &mut self.state
            && let Some(dialog) = room.update(ui, play, &server, &mut self.launch)
        {
            drop(session);
            self.leave(ui, false);
            self.state = State::Failed(dialog);
        }
    }

    fn show_waiting(&self, ui: &mut Ui, words: &str) -> Option<Transition> {
        let area = page(ui, "", ui.hues().cyan);
        ui.output.title = format!("{} - waiting", self.launch.game_title(ui));
        status(ui, area.centred(560, 60), words, Style::medium(DIM).centred());
        Hints::bar(ui).offer(ui, Position::Escape, "cancel").then_some(Transition::Leave)
    }

    /// Leaves the room. With `keep`, the server stores a solo game to be continued.
    fn leave(&mut self, ui: &mut Ui, keep: bool) {
        match std::mem::take(&mut self.state) {
            State::Entering(venue) => venue.server.session().leave(keep),
            State::InRoom(Venue { server, .. }, room) => {
                let mut session = server.session();
                let abandoned = room.close(ui, session.play().filter(|_| !keep), &server);
                session.leave(keep);
                self.state = abandoned.map_or(State::Ready, State::Leaving);
            }
            _ => {}
        }
    }

    fn go_on(&mut self, ui: &mut Ui, transition: Transition) {
        let setup = self.venue().and_then(|it| Some(it.server.session().play()?.setup().clone()));
        self.leave(ui, false);
        let launch = &mut self.launch;
        match transition {
            Transition::Leave if let State::Leaving(_) = self.state => return,
            Transition::Leave => ui.pop(),
            Transition::Report(score) => {
                ui.replace(Message::news("AUTO PLAY", format!("Final score: {score}")))
            }
            Transition::RaceBest if let Some(contest) = setup.as_ref().and_then(Contest::of) => {
                ui.pop();
                ui.go(Route::RaceBest(contest));
            }
            Transition::Next
                if let Some((_, next)) = setup.and_then(|it| (ui.cabinets.of(&it).next)(&it)) =>
            {
                *launch = Launch::solo(next)
            }
            Transition::Alternative if let Some(it) = launch.alternative.take() => *launch = *it,
            Transition::TakeBots if let Entry::Quick(setup) = &launch.entry => {
                launch.entry = Entry::QuickOrBot(setup.clone())
            }
            Transition::Join(code) => launch.entry = Entry::Join(code),
            Transition::Watch(code) => launch.entry = Entry::Watch(code),
            Transition::MoveHere => {
                // The menus show the home server's saves and scores, so it must change too.
                ui.home = None;
                ui.tell("Your home server is this computer, until you close Arcade.");
            }
            _ => {}
        }
        self.state = State::Ready;
    }
}

impl Screen for MatchScreen {
    fn update(&mut self, ui: &mut Ui) {
        for event in self.venue().map(|venue| venue.server.take_room_events()).unwrap_or_default() {
            self.receive(ui, event);
        }
        if let Some(venue) = self.venue().cloned() {
            self.follow_room(ui, venue);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        self.start(ui);
        let transition = match &mut self.state {
            State::Ready | State::Listening(_) => self.show_waiting(ui, "Opening a room…"),
            State::Entering(Venue { server, .. }) => {
                let words = match self.launch.entry {
                    Entry::Quick(_) | Entry::QuickOrBot(_)
                        if server.session().round_trip().is_some() =>
                    {
                        "Looking for an opponent near your rating…".into()
                    }
                    _ => format!("Calling {}…", server.name()),
                };
                self.show_waiting(ui, &words)
            }
            State::InRoom(venue, room) => {
                if std::mem::take(&mut self.launch.is_over_prompt) {
                    ui.drop_screen_below();
                }
                room.show(ui, venue, &self.launch)
            }
            State::Failed(dialog) => dialog.show(ui, self.launch.game_title(ui)),
            State::Leaving(attempt) => {
                let is_done = attempt.update(ui);
                let leaves = self.show_waiting(ui, "Entering your try…");
                ui.output.title = "daily - entering your try".into();
                leaves.or(is_done.then_some(Transition::Leave))
            }
            State::Saved => {
                ui.tell("Saved. LOAD continues the game.");
                Some(Transition::Leave)
            }
        };
        if let Some(transition) = transition {
            self.go_on(ui, transition);
        }
    }

    fn game(&self) -> Option<(Tick, Game)> {
        let session = self.venue()?.server.session();
        let (tick, game) = session.play().filter(|play| play.is_running())?.shown();
        Some((tick, game.clone()))
    }

    fn bookmark(&self) -> Option<Bookmark> {
        let session = self.venue().map(|venue| venue.server.session());
        let play = session.as_ref().and_then(|session| session.play());
        // A finished run waits under ENTER NICKNAME anyway.
        let is_done = |play: &Play| {
            play.closed().is_some() || (play.result().is_some() && play.real_time_seat().is_none())
        };
        let rejoin = match (play, &self.launch.place) {
            (_, Place::At(None)) => None,
            (Some(play), _) => (!is_done(play)).then(|| play.rejoin_entry()),
            (None, _) => self.launch.rejoin.clone(),
        };
        let tournament = play.and_then(occasion::tournament_match).map(|it| it.tournament);
        Some(Bookmark { entry: self.launch.entry.clone(), rejoin: rejoin?, tournament })
    }

    fn closes_for_tournament(&self) -> bool {
        true
    }

    fn close(&mut self, ui: &mut Ui) {
        self.leave(ui, true);
    }
}

//! Taking the player to their next match of a tournament, from whichever screen they are on.

use arcade_protocol::{RoomCode, ServerAddress, Tournament, TournamentId};

use super::bracket_poller::BracketPoller;
use super::context::Navigation;
use super::play::{Launch, MatchScreen};
use super::screens::TournamentPage;
use super::{Port, Ui, sounds};

#[derive(Default)]
pub(super) struct TournamentAutoJoin {
    /// The open tournaments that the player is in.
    tournaments: Vec<BracketPoller>,
    /// The rooms that the player has been taken to. Whoever leaves one is not dragged back.
    pub(super) joined_rooms: Vec<RoomCode>,
    /// A room that waits while the page is hidden. The seat is not taken for somebody who is not there.
    pub(super) pending_room: Option<RoomCode>,
    /// Once this computer has had an open tournament, its players must go on reaching it.
    port: Option<Port>,
}

impl TournamentAutoJoin {
    /// Follows a tournament on `server` if the player is in it. `None` is this computer.
    pub(super) fn register(ui: &mut Ui, server: &Option<ServerAddress>, tournament: &Tournament) {
        if !tournament.progress.is_open() {
            return;
        }
        if server.is_none() && ui.auto_join.port.is_none() {
            ui.auto_join.port = Some(ui.listen());
        }
        let is_known = |it: &BracketPoller| (&it.server, it.id) == (server, tournament.id);
        if tournament.own.is_some() && !ui.auto_join.tournaments.iter().any(is_known) {
            let poller = BracketPoller::new(ui, server.clone(), tournament.id);
            ui.auto_join.tournaments.push(poller);
        }
    }

    pub(super) fn update(ui: &mut Ui) {
        let mut tournaments = std::mem::take(&mut ui.auto_join.tournaments);
        let was_pending = ui.auto_join.pending_room.take();
        for poller in &mut tournaments {
            poller.update(ui);
            let room = poller.bracket.as_ref().and_then(|bracket| bracket.own_room());
            match room.filter(|room| !ui.auto_join.joined_rooms.contains(room)) {
                Some(room) if ui.is_hidden => ui.auto_join.pending_room = Some(room),
                Some(room) => Self::join(ui, poller.server.clone(), poller.id, room),
                None => {}
            }
        }
        if ui.auto_join.pending_room.is_some_and(|room| was_pending != Some(room)) {
            ui.sound(sounds::DOORBELL);
        }
        let is_in = |it: &Tournament| it.progress.is_open() && it.own.is_some();
        tournaments.retain(|it| {
            it.remote.is_some() && it.bracket.as_ref().is_none_or(|it| is_in(&it.tournament))
        });
        ui.auto_join.tournaments = tournaments;
    }

    /// Puts the match over its bracket, in place of any other. A solo game is kept, to be continued.
    pub(super) fn join(
        ui: &mut Ui,
        server: Option<ServerAddress>,
        id: TournamentId,
        room: RoomCode,
    ) {
        ui.auto_join.joined_rooms.push(room);
        ui.navigations.push(Navigation::CloseForTournament);
        ui.open(|ui| TournamentPage::new(ui, server.clone(), id));
        ui.push(MatchScreen::new(Launch::tournament_match(room, server)));
        ui.sound(sounds::DOORBELL);
    }
}

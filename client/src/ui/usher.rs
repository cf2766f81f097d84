//! Taking the player to their next match of a tournament, from whichever screen they are on.

use arcade_protocol::{RoomCode, ServerAddress, Tournament, TournamentId};

use super::context::Navigation;
use super::follower::Follower;
use super::play::{Launch, Match};
use super::screens::TournamentPage;
use super::{Port, Ui, sounds};

#[derive(Default)]
pub(super) struct Usher {
    /// The open tournaments that the player is in.
    entered: Vec<Follower>,
    /// The rooms that the player has been taken to. Whoever leaves one is not dragged back.
    pub(super) visited: Vec<RoomCode>,
    /// A room that waits while the page is hidden. The seat is not taken for somebody who is not there.
    pub(super) called: Option<RoomCode>,
    /// Once this computer has had an open tournament, its players must go on reaching it.
    port: Option<Port>,
}

impl Usher {
    /// Hears of a tournament on `server`, where `None` is this computer.
    pub(super) fn notice(ui: &mut Ui, server: &Option<ServerAddress>, tournament: &Tournament) {
        if !tournament.progress.is_open() {
            return;
        }
        if server.is_none() && ui.usher.port.is_none() {
            ui.usher.port = Some(ui.listen());
        }
        let is_known = |it: &Follower| (&it.server, it.id) == (server, tournament.id);
        if tournament.own.is_some() && !ui.usher.entered.iter().any(is_known) {
            let follower = Follower::new(ui, server.clone(), tournament.id);
            ui.usher.entered.push(follower);
        }
    }

    pub(super) fn update(ui: &mut Ui) {
        let mut entered = std::mem::take(&mut ui.usher.entered);
        let was_called = ui.usher.called.take();
        for follower in &mut entered {
            follower.update(ui);
            let room = follower.bracket.as_ref().and_then(|bracket| bracket.own_room());
            match room.filter(|room| !ui.usher.visited.contains(room)) {
                Some(room) if ui.is_hidden => ui.usher.called = Some(room),
                Some(room) => Self::lead(ui, follower.server.clone(), follower.id, room),
                None => {}
            }
        }
        if ui.usher.called.is_some_and(|room| was_called != Some(room)) {
            ui.sound(sounds::DOORBELL);
        }
        let is_in = |it: &Tournament| it.progress.is_open() && it.own.is_some();
        entered.retain(|it| {
            it.remote.is_some() && it.bracket.as_ref().is_none_or(|it| is_in(&it.tournament))
        });
        ui.usher.entered = entered;
    }

    /// Puts the match over its bracket, in place of any other. A solo game is kept, to be continued.
    pub(super) fn lead(
        ui: &mut Ui,
        server: Option<ServerAddress>,
        id: TournamentId,
        room: RoomCode,
    ) {
        ui.usher.visited.push(room);
        ui.navigations.push(Navigation::MakeWay);
        ui.open(|ui| TournamentPage::new(ui, server.clone(), id));
        ui.push(Match::new(Launch::fixture(room, server)));
        ui.sound(sounds::DOORBELL);
    }
}

//! The names that players show in a room.

use arcade_games::{Setup, party};
use arcade_protocol::{Call, Command, Entered, Entry, LobbyCall, ServerMessage};

use crate::club::{Club, GUEST};
use crate::world::secs;

fn host_party() -> Entry {
    Entry::Host(Setup::Party(party::Setup::default()))
}

fn labels(room: &Entered) -> Vec<String> {
    room.state.players[..4].iter().map(|player| player.label()).collect()
}

#[test]
fn a_guest_loses_a_name_once_a_key_has_it() {
    let mut club = Club::new(1);
    let [guest, owner] = [GUEST, 1].map(|key| club.sign_in(key, "Zed", false));
    assert_eq!(labels(&club.enter(guest, host_party()).unwrap())[0], "Zed");
    club.enter(owner, host_party());
    let code = club.enter(guest, host_party()).unwrap().code;
    assert!(club.inbox(guest).iter().any(|it| matches!(it, ServerMessage::Warning(_))));
    assert_eq!(labels(&club.enter(owner, Entry::Join(code)).unwrap())[..2], ["Guest 1", "Zed"]);
}

#[test]
fn whoever_comes_back_to_a_party_is_in_its_standings_once() {
    let mut club = Club::new(1);
    let [host, leaver, other] = [1, 2, 3].map(|key| club.person(key));
    let code = club.enter(host, host_party()).unwrap().code;
    for id in [leaver, other] {
        club.enter(id, Entry::Join(code));
        club.call(id, Call::Lobby(LobbyCall::Ready(true)));
    }
    club.call(host, Call::Lobby(LobbyCall::Start));
    club.pass(secs(4));
    assert!(club.inbox(host).iter().any(|it| matches!(it, ServerMessage::Delta(_))));
    club.command(leaver, Command::Leave);
    let room = club.enter(leaver, Entry::Join(code)).unwrap();
    assert_eq!(labels(&room), ["P1", "P2", "P3", "Guest 4"]);
    assert!(!room.state.players[1].left);
}

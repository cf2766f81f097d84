//! Who played is decided as they sit down, whatever the operator or a pairing does afterwards.

use std::fs;

use arcade_games::Setup;
use arcade_games::snake::Mode;
use arcade_protocol::{Call, Command, Entry, LobbyCall, MatchId, Nickname, Request, Response};
use arcade_server::admin::Target;
use arcade_server::sim::Fault;

use crate::club::{Club, GUEST, refused};
use crate::results::{club_in_folder, deliver_spool, hold_spool_back};
use crate::world::{ms, snake};

fn name(text: &str) -> Nickname {
    text.parse().unwrap()
}

impl Club {
    pub(crate) fn ban(&mut self, who: &str) {
        self.server
            .operate(async |it| it.ban(&Target::Player(name(who)), None, None).await)
            .unwrap();
        self.follow_operator();
    }

    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        self.server.operate(async |it| it.rename(&name(old), &name(new)).await).unwrap();
        self.follow_operator();
    }

    /// Makes key `joiner` one of `player`'s, and gives the nickname that it is to go by.
    pub(crate) fn pair(&mut self, joiner: u16, player: u16) -> Option<String> {
        let [joiner, player] = [joiner, player].map(|key| self.person(key));
        let Response::PairingCode(code) = self.ask(player, Request::PairingCode) else { panic!() };
        let Response::Paired { nickname } = self.ask(joiner, Request::Pair(code)) else { panic!() };
        nickname
    }

    fn erase(&mut self, who: &str) -> String {
        self.server.operate(async |it| it.erase(&name(who), true).await).unwrap()
    }
}

fn is_anywhere_in(folder: &std::path::Path, text: &str) -> bool {
    let files =
        fs::read_dir(folder.join("data")).unwrap().map(|it| fs::read(it.unwrap().path()).unwrap());
    files.into_iter().any(|bytes| String::from_utf8_lossy(&bytes).contains(text))
}

#[test]
fn a_duel_that_a_ban_ends_is_rated_and_hidden_only_while_the_ban_lasts() {
    let mut club = Club::new(1);
    let [(winner, _), _] = club.begin_duel();

    club.ban("P2");

    assert_eq!(club.results(), [("P1 beat Guest".into(), true)]);
    assert!(refused(club.ask(winner, Request::MatchReplay(MatchId(1)))).contains("no replay"));
    club.server.operate(async |it| it.unban(&Target::Player(name("P2"))).await).unwrap();
    assert_eq!(club.results(), [("P1 beat P2".into(), true)]);
    assert_eq!(club.career(winner, "P2").standing.unwrap().games, 1);
}

#[test]
fn a_duel_stays_rated_through_a_renaming_a_release_and_a_pairing() {
    let mut club = Club::new(1);
    let [_, (loser, _)] = club.begin_duel();

    club.rename("P1", "One");
    club.server.operate(async |it| it.unban(&Target::Nickname(name("P1"))).await).unwrap();
    club.server.operate(async |it| it.release(&name("P2")).await).unwrap();
    club.pair(2, 1);
    club.command(loser, Command::Leave);

    assert_eq!(club.results(), [("One beat P2".into(), true)]);
}

#[test]
fn a_duel_moves_a_rating_just_as_far_if_the_opponent_is_erased_in_it() {
    let rating_after = |end: fn(&mut Club)| {
        let mut club = Club::new(1);
        let [strong, weak] = [3, 2].map(|key| club.person(key));
        club.beat(strong, weak);
        club.begin_duel();
        end(&mut club);
        club.wait(1);
        club.career(strong, "P1").standing.map(|it| it.rating)
    };
    let usual = rating_after(|club| club.ban("P2"));
    assert!(usual.is_some_and(|it| (1550..1650).contains(&it.points)), "{usual:?}");
    assert_eq!(rating_after(|club| drop(club.erase("P2"))), usual);
}

#[test]
fn a_player_who_is_erased_in_a_party_stays_erased() {
    let (mut club, scratch) = club_in_folder();
    let ids = [club.person(1), club.sign_in(2, "Forgetme", false)];
    let code = club.enter(ids[0], Entry::Host(Setup::Party(Default::default()))).unwrap().code;
    club.enter(ids[1], Entry::Join(code));
    club.call(ids[0], Call::Lobby(LobbyCall::AddComputer));
    club.call(ids[0], Call::Lobby(LobbyCall::StartAll));
    club.wait(9);
    assert!(is_anywhere_in(scratch.path(), "Forgetme"));

    assert_eq!(club.erase("Forgetme"), "erased Forgetme");

    assert!(!is_anywhere_in(scratch.path(), "Forgetme"));
    club.wait(20);
    let [played] = &club.server.stored_matches()[..] else { panic!() };
    assert!(played.players.len() == 3 && !played.has_replay);
    club.server.kill();
    assert!(!is_anywhere_in(scratch.path(), "Forgetme"));
}

#[test]
fn a_late_result_does_not_bring_an_erased_player_back_even_if_their_key_has_returned() {
    let (mut club, scratch) = club_in_folder();
    let [_, (loser, _)] = club.begin_duel();
    club.server.set_fault(Fault::Cut);
    club.command(loser, Command::Leave);
    club.wait(1);
    club.server.restart_around(true, async || hold_spool_back(scratch.path()));
    club.follow_operator();
    club.erase("P2");
    let [anew, other] = [club.sign_in(2, "Anew", false), club.person(3)];
    club.beat(anew, other);

    club.server.restart_around(true, async || deliver_spool(scratch.path()));

    let results = [("P1 beat Guest".into(), true), ("Anew beat P3".into(), true)];
    assert_eq!(club.results(), results);
}

#[test]
fn a_name_that_only_a_guest_has_had_can_be_erased() {
    let (mut club, scratch) = club_in_folder();
    let [winner, guest] = [club.person(1), club.sign_in(GUEST, "Forgetme", false)];
    club.beat(winner, guest);
    let code = club.enter(winner, Entry::Host(snake(Mode::Dual))).unwrap().code;
    club.enter(guest, Entry::Join(code));
    club.wait(4);

    assert_eq!(club.erase("forgetme"), "erased forgetme");

    club.wait(20);
    assert_eq!(club.results(), [(); 2].map(|()| ("P1 beat Guest".into(), false)));
    assert!(!is_anywhere_in(scratch.path(), "Forgetme"));
}

#[test]
fn a_paired_device_gets_the_nickname_in_use_or_the_one_that_the_operator_named() {
    let mut club = Club::new(1);
    for nickname in ["Oldest", "P1", "Named", "LuckyMoth123"] {
        let id = club.sign_in(1, nickname, false);
        club.enter(id, Entry::Host(snake(Mode::Dual)));
    }
    assert_eq!(club.pair(2, 1).as_deref(), Some("P1"));

    let issued = club.server.operate(async |it| it.pairing_code(&name("named")).await).unwrap();
    let (code, device) =
        (issued.split_whitespace().nth(1).unwrap().parse().unwrap(), club.person(3));
    assert_eq!(
        club.ask(device, Request::Pair(code)),
        Response::Paired { nickname: Some("Named".into()) }
    );
}

#[test]
fn the_code_that_a_rated_duel_has_listed_opens_no_unlisted_round() {
    let mut club = Club::new(1);
    let [host, guest, stranger] = [1, 2, 3].map(|key| club.person(key));
    let code = club.enter(host, Entry::Host(snake(Mode::Dual))).unwrap().code;
    club.command(host, Command::Rate(true));
    club.enter(guest, Entry::Join(code));
    club.command(guest, Command::Rate(true));
    assert!(
        matches!(club.ask(stranger, Request::Matches), Response::Matches(it) if it[0].code == code)
    );
    club.enter(stranger, Entry::Watch(code));
    club.pass(ms(9000));

    club.command(guest, Command::Rate(false));
    [host, guest].into_iter().for_each(|id| _ = club.command(id, Command::Restart));

    let is_new_round = |it: &_| matches!(it, arcade_protocol::ServerMessage::NewMatch { .. });
    assert!(
        !club.inbox(stranger).iter().any(is_new_round) && club.inbox(host).iter().any(is_new_round)
    );
    assert_eq!(club.farewell(stranger).unwrap(), "The players have gone on in private.");
    club.wait(1);
    club.server.restart();
    let stranger = club.person(3);
    assert!(
        refused(club.call(stranger, Call::Enter(Entry::Watch(code))).unwrap())
            .starts_with("There is no room")
    );
}

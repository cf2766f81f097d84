//! Opening an invite again, and seats that are given up, freed and taken anew.

use arcade_games::party::{self, Length};
use arcade_games::snake::Mode;
use arcade_games::{Game, SeatId, Setup};
use arcade_protocol::{
    Call, Command, Entered, Entry, LobbyCall, Occasion, RatingAgreement, Refusal, Response,
    RoomCode, RoomState, Stage, Token,
};
use arcade_server::sim::{ConnectionId, Fault};

use crate::club::{Club, quick, refused};
use crate::world::{Told, secs, snake};
use crate::{players, start_duel};

const OPENED_ELSEWHERE: &str = "You have opened this room in another tab or on another device.";
const FREED: &str = "The host has freed your seat.";
const GIVEN_UP: &str = "Your seat was given up while you were away.";
const DUEL_OVER: &str = "That duel is over. Ask for a new invite.";
const FREE_SECOND: Call = Call::Lobby(LobbyCall::Remove(SeatId::SECOND));

fn duel() -> Entry {
    Entry::Host(snake(Mode::Dual))
}

fn party(length: Length) -> Setup {
    Setup::Party(party::Setup { length, ..party::Setup::default() })
}

fn rejoin(seat: &Entered) -> Entry {
    Entry::Rejoin { code: seat.code, token: seat.token.unwrap() }
}

fn names(state: &RoomState) -> Vec<String> {
    state.players.iter().filter(|it| !it.left).map(|it| it.label()).collect()
}

fn agreement(state: &RoomState) -> &RatingAgreement {
    let Occasion::Duel(agreement) = &state.occasion else { panic!("{state:?}") };
    agreement
}

impl Club {
    /// P1 opens a room, and the others up to `N` join it.
    fn gather<const N: usize>(&mut self, entry: Entry) -> [(ConnectionId, Entered); N] {
        let (mut entry, mut key) = (entry, 0);
        [(); N].map(|()| {
            key += 1;
            let id = self.tab(key);
            let seat = self.enter(id, entry.clone()).unwrap();
            entry = Entry::Join(seat.code);
            (id, seat)
        })
    }

    /// The room as the player on `id` is shown it.
    fn look(&mut self, id: ConnectionId, code: RoomCode) -> Entered {
        self.enter(id, Entry::Join(code)).unwrap()
    }

    fn refusal(&mut self, key: u16, entry: Entry) -> String {
        let id = self.tab(key);
        refused(self.call(id, Call::Enter(entry)).unwrap())
    }

    fn restart(&mut self) {
        self.wait(1);
        self.server.restart();
        self.settle();
    }
}

#[test]
fn a_second_tab_takes_the_seat_over_in_every_room_and_stage() {
    let long = party(Length::Long);
    for entry in [duel(), quick(), Entry::Host(long.clone()), Entry::Quick(long)] {
        // Before the start, in the match, and after a duel's end.
        for seconds in [0, 4, 15] {
            let mut club = Club::new(1);
            let [(old, first), (guest, _)] = club.gather(entry.clone());
            club.call(old, Call::Lobby(LobbyCall::AddPlayer));
            if seconds > 0 {
                club.call(old, Call::Lobby(LobbyCall::StartAll));
                club.wait(seconds);
            }
            let (before, new) = (club.look(old, first.code), club.tab(1));

            let moved = club.enter(new, Entry::Join(first.code)).unwrap();

            assert_eq!((&moved.seats, &moved.state), (&before.seats, &before.state));
            assert_eq!(moved.snapshot, before.snapshot);
            assert_eq!(club.farewell(old).unwrap(), OPENED_ELSEWHERE);
            club.command(old, Command::Suspend);
            club.disconnect(old);
            assert_eq!(club.refusal(1, rejoin(&first)), OPENED_ELSEWHERE);
            assert_eq!(club.look(guest, first.code).state, before.state);

            club.restart();
            assert_eq!(club.refusal(1, rejoin(&first)), OPENED_ELSEWHERE);
            let reloaded = club.tab(1);
            assert_eq!(club.enter(reloaded, rejoin(&moved)).unwrap().seats, before.seats);
        }
    }
}

#[test]
fn a_host_who_tries_their_own_invite_on_a_paired_device_leaves_the_friend_a_seat() {
    let mut club = Club::new(1);
    club.pair(3, 1);
    let [(_, Entered { code, .. })] = club.gather(duel());
    let [phone, friend] = [club.named_tab(3, "P1"), club.tab(2)];
    assert_eq!(club.enter(phone, Entry::Join(code)).unwrap().seats, [SeatId::FIRST]);
    assert_eq!(names(&club.enter(friend, Entry::Join(code)).unwrap().state), ["P1", "P2"]);
}

#[test]
fn any_client_gets_the_seat_that_waits_for_its_key_but_a_bot_never_a_persons() {
    for (entry, is_bot) in [(duel(), false), (Entry::Host(party(Length::Long)), true)] {
        let mut club = Club::new(1);
        let first = club.sign_in(1, "First", is_bot);
        let code = club.enter(first, entry).unwrap().code;
        club.restart();
        let [same, other] = [is_bot, !is_bot].map(|bot| club.sign_in(1, "First", bot));
        assert_eq!(club.enter(same, Entry::Join(code)).unwrap().seats, [SeatId::FIRST]);
        club.disconnect(same);
        let other_kind = club.sign_in(1, "First", !is_bot);
        assert_eq!(club.enter(other_kind, Entry::Join(code)).unwrap().seats, [SeatId::SECOND]);
        club.disconnect(other_kind);
        assert_eq!(club.enter(other, Entry::Join(code)).unwrap().seats, [SeatId::SECOND]);
    }
}

#[test]
fn a_relative_on_the_same_key_takes_a_free_seat_and_leaves_the_other_nickname_its_own() {
    for is_away in [false, true] {
        let mut club = Club::new(1);
        let mum = club.named_tab(1, "Mum");
        let code = club.enter(mum, Entry::Host(party(Length::Long))).unwrap().code;
        if is_away {
            club.disconnect(mum);
        }
        for _ in 0..2 {
            let kid = club.named_tab(1, "Kid");
            let entered = club.enter(kid, Entry::Join(code)).unwrap();
            assert_eq!(entered.seats, [SeatId::SECOND]);
            assert_eq!(names(&entered.state)[..2], ["Mum", "Kid"]);
        }
    }
}

#[test]
fn only_a_tab_is_told_in_a_new_way_that_its_seat_has_moved() {
    let mut club = Club::new(1);
    for (old, is_tab) in [(club.person(1), false), (club.tab(2), true)] {
        let code = club.enter(old, duel()).unwrap().code;
        let new = club.tab(1 + u16::from(is_tab));
        club.enter(new, Entry::Join(code)).unwrap();
        let why =
            if is_tab { Refusal::SeatMoved } else { Refusal::RoomClosed(OPENED_ELSEWHERE.into()) };
        assert!(club.inbox(old).contains(&arcade_protocol::ServerMessage::Refused(why)));
    }
}

#[test]
fn two_windows_with_one_key_play_each_other_and_a_tab_leaves_a_bot_its_seat() {
    let mut club = Club::new(1);
    let pairs = [[club.person(1), club.person(1)], [club.sign_in(2, "Hal", true), club.tab(2)]];
    for [host, guest] in pairs {
        let code = club.enter(host, duel()).unwrap().code;
        assert_eq!(club.enter(guest, Entry::Join(code)).unwrap().seats, [SeatId::SECOND]);
    }
}

#[test]
fn a_host_frees_the_guests_seat_of_a_duel_that_waits_or_is_over() {
    let mut club = Club::new(1);
    let [(host, Entered { code, .. })] = club.gather(duel());
    let [absent, guest, next] = [2, 3, 4].map(|key| club.tab(key));
    club.command(host, Command::Pause);
    let seat = club.enter(absent, Entry::Join(code)).unwrap();
    club.disconnect(absent);

    assert_eq!(club.call(host, FREE_SECOND), Some(Response::Seats(vec![SeatId::FIRST])));

    assert_eq!(club.refusal(2, rejoin(&seat)), FREED);
    assert_eq!(club.enter(guest, Entry::Join(code)).unwrap().state.stage, Stage::Waiting);
    club.command(host, Command::Resume);
    assert!(refused(club.call(host, FREE_SECOND).unwrap()).contains("until the match is over"));
    club.wait(15);
    for seat in [SeatId::FIRST, SeatId::SECOND] {
        let call = Call::Lobby(LobbyCall::Remove(seat));
        assert!(refused(club.call(guest, call).unwrap()).contains("host"));
    }

    club.call(host, FREE_SECOND);

    assert_eq!(club.farewell(guest).unwrap(), FREED);
    let state = club.look(host, code).state;
    assert_eq!((state.stage, state.players.len(), state.wins), (Stage::Waiting, 1, vec![0, 0]));
    let stage = club.enter(next, Entry::Join(code)).unwrap().state.stage;
    assert!(matches!(stage, Stage::Playing { .. }), "{stage:?}");
    club.wait(15);
    assert_eq!(club.results().len(), 2);
}

#[test]
fn a_quick_duel_has_no_host_to_free_a_seat() {
    let mut club = Club::new(1);
    let [(first, _), _] = club.gather(quick());
    club.wait(15);
    assert!(refused(club.call(first, FREE_SECOND).unwrap()).contains("host"));
}

#[test]
fn a_freed_seat_in_a_party_is_told_so_and_its_player_may_use_the_invite_again() {
    let mut club = Club::new(1);
    let [(host, _), (absent, seat)] = club.gather(Entry::Host(party(Length::Long)));
    club.disconnect(absent);
    club.call(host, FREE_SECOND);
    assert_eq!(club.refusal(2, rejoin(&seat)), FREED);
    let guess = Entry::Rejoin { code: seat.code, token: Token([0; 16]) };
    assert_eq!(club.refusal(2, guess), Refusal::UnknownRoom(seat.code).to_string());
    let back = club.tab(2);
    assert_eq!(names(&club.enter(back, Entry::Join(seat.code)).unwrap().state), ["P1", "P2"]);
}

#[test]
fn a_session_is_told_whether_its_seat_or_its_room_has_gone() {
    for entry in [duel(), Entry::Host(party(Length::Long))] {
        let (mut world, [host, guest, alone]) = players();
        let code = world.enter(host, entry.clone());
        world.play(host).set_paused(true);
        world.enter(guest, Entry::Join(code));
        world.enter(alone, entry);
        // The server gives a seat up after ten minutes, and these clients sleep for longer.
        for who in [guest, alone] {
            world.freeze(who, secs(700));
            world.cut(who, Told::Both, secs(1));
        }
        world.run(secs(710));
        let why = [guest, alone].map(|who| world.play(who).closed().unwrap().to_string());
        assert_eq!(why, [GIVEN_UP, "The room closed while the connection was down."]);
    }
}

#[test]
fn the_seat_of_a_guest_who_has_left_goes_to_a_newcomer_once_the_host_agrees() {
    for (key, wins) in [(2, [1, 0]), (3, [0, 0])] {
        let mut club = Club::new(1);
        let [(_, hosts), (guest, Entered { code, .. })] = club.gather(duel());
        club.wait(4);
        club.command(guest, Command::Leave);
        let newcomer = club.tab(key);

        let seat = club.enter(newcomer, Entry::Join(code)).unwrap();

        assert_eq!((&seat.state.wins[..], seat.snapshot.tick.0), (&wins[..], 0));
        club.restart();
        let [host, newcomer] = [1, key].map(|key| club.tab(key));
        club.enter(host, rejoin(&hosts));
        club.enter(newcomer, rejoin(&seat));
        club.command(newcomer, Command::Restart);
        club.wait(60);
        assert!(club.look(host, code).state.awaits_host());
        club.command(host, Command::Restart);
        club.wait(4);
        club.command(host, Command::Leave);
        let results = [(format!("P{key} beat P1"), false), ("P1 beat P2".into(), false)];
        assert_eq!(club.results(), results);
    }
}

#[test]
fn a_hosts_session_goes_on_with_a_newcomer_who_came_while_it_was_away() {
    let (mut world, [host, guest, newcomer]) = players();
    start_duel(&mut world, host, guest);
    world.session(guest).leave(false);
    world.ending(host);
    world.cut(host, Told::Both, secs(120));
    world.run(secs(5));
    let code = world.play(host).code();
    world.enter(newcomer, Entry::Join(code));
    world.until(host, |play| play.state().awaits_host());

    world.play(host).command(Command::Restart);

    assert_eq!(world.ending(newcomer), world.ending(host));
    world.check_stored_matches();
    assert_eq!(world.stored_matches().len(), 2);
}

#[test]
fn the_seat_of_a_guest_who_never_came_back_is_free_too() {
    let mut club = Club::new(1);
    let [_, (guest, seat)] = club.gather(duel());
    club.disconnect(guest);
    club.wait(31);
    let newcomer = club.tab(3);
    assert_eq!(names(&club.enter(newcomer, Entry::Join(seat.code)).unwrap().state), ["P1", "P3"]);
    assert_eq!(club.refusal(2, rejoin(&seat)), GIVEN_UP);
}

#[test]
fn a_newcomer_inherits_neither_a_rating_that_is_stored_late_nor_an_agreement() {
    let mut club = Club::new(1);
    let [(host, Entered { code, .. })] = club.gather(duel());
    let [guest, newcomer] = [2, 3].map(|key| club.tab(key));
    club.enter(newcomer, duel());
    club.command(host, Command::Rate(true));
    club.enter(guest, Entry::Join(code));
    club.command(guest, Command::Rate(true));
    club.wait(4);
    club.server.set_fault(Fault::Cut);
    club.command(guest, Command::Leave);
    club.enter(newcomer, Entry::Join(code));
    club.server.set_fault(Fault::None);
    club.wait(10);

    let state = club.look(host, code).state;
    let RatingAgreement { is_rated, is_asking, agrees, ratings, changes, .. } = *agreement(&state);
    assert_eq!((is_rated, is_asking, agrees, changes), (false, true, [true, false], None));
    let [hosts, newcomers] = ratings.map(|it| it.unwrap().points);
    assert!(hosts > 1500 && newcomers == 1500, "{ratings:?}");

    // Strangers have seen the code of a rated duel in the live list.
    club.call(host, FREE_SECOND);
    assert!(club.enter(guest, Entry::Join(code)).unwrap().state.awaits_host());
}

#[test]
fn a_duel_that_cannot_go_on_says_that_it_is_over() {
    for (entry, leaver) in [(duel(), 0), (quick(), 0), (quick(), 1)] {
        let mut club = Club::new(1);
        let players = club.gather::<2>(entry);
        let (id, Entered { code, .. }) = players[leaver];
        assert_eq!(club.refusal(3, Entry::Join(code)), Refusal::RoomFull(code).to_string());
        club.command(id, Command::Leave);
        assert_eq!(club.refusal(3, Entry::Join(code)), DUEL_OVER);
    }
}

#[test]
fn a_partys_result_is_there_after_a_reload_and_a_restart() {
    let mut club = Club::new(1);
    let [(host, _), (guest, seat), (leaver, _)] =
        club.gather(Entry::Host(party(Length::Points(1))));
    club.call(host, Call::Lobby(LobbyCall::AddComputer));
    club.call(host, Call::Lobby(LobbyCall::StartAll));
    club.wait(120);
    let end = club.look(guest, seat.code);
    let Game::Party(game) = &end.snapshot.game else { panic!() };
    assert!(matches!(end.state.stage, Stage::Over(_)) && game.is_over);
    club.command(leaver, Command::Leave);
    club.disconnect(guest);
    for _ in 0..2 {
        let reloaded = club.tab(2);
        let Entered { snapshot, state, .. } = club.enter(reloaded, rejoin(&seat)).unwrap();
        assert_eq!((&snapshot, &state.stage), (&end.snapshot, &end.state.stage));
        let labels: Vec<_> = state.players[..4].iter().map(|it| it.label()).collect();
        assert_eq!(labels, ["P1", "P2", "P3", "Bolt (bot)"]);
        club.restart();
    }
}

#[test]
fn a_partys_target_is_for_those_whom_its_lobby_counts_and_none_of_them_is_away() {
    let setup = party(Length::Normal);
    for (entry, start, count) in [
        (Entry::Host(setup.clone()), LobbyCall::Start, 3),
        (Entry::Host(setup.clone()), LobbyCall::StartAll, 3),
        (Entry::Quick(setup), LobbyCall::Ready(true), 6),
    ] {
        let mut club = Club::new(1);
        let seats = club.gather::<5>(entry);
        for (id, _) in &seats {
            club.call(*id, Call::Lobby(LobbyCall::Ready(true)));
        }
        // One drops out, and another does not return after a restart.
        club.disconnect(seats[4].0);
        club.restart();
        let [first, ..] = [1, 2, 3].map(|key| {
            let id = club.tab(key);
            club.enter(id, rejoin(&seats[usize::from(key) - 1].1));
            id
        });
        let code = seats[0].1.code;
        assert_eq!(club.look(first, code).state.next_players(), count);
        club.call(first, Call::Lobby(start));
        club.wait(11);
        let Game::Party(game) = club.look(first, code).snapshot.game else { panic!() };
        assert_eq!((game.playing().count(), game.target), (count, Length::Normal.target(count)));
    }
}

//! Parties: the lobby, and people who come and go.

use arcade_games::party::{self, Length, Presence};
use arcade_games::{Game, Input, Key, SeatId, Setup};
use arcade_protocol::{Entered, Lobby, RoomState, Stage, Tick, TimedInput};

use super::*;

fn setup(points: u8) -> Setup {
    Setup::Party(party::Setup { length: Length::Points(points), ..party::Setup::default() })
}

fn seats(numbers: &[usize]) -> Vec<SeatId> {
    numbers.iter().map(|&number| SeatId::new(number).unwrap()).collect()
}

fn seat(number: usize) -> SeatId {
    SeatId::new(number).unwrap()
}

struct Party {
    bench: Bench,
    code: RoomCode,
    /// In the order of their addresses, from 1.
    ids: Vec<ConnectionId>,
}

impl Party {
    fn open(entry: Entry, people: u8) -> Self {
        let mut bench = Bench::new();
        let (host, response) = bench.enter(1, entry);
        let mut party = Self { bench, code: entered(response).code, ids: vec![host] };
        (2..=people).for_each(|address| _ = entered(party.join(address)));
        party
    }

    fn playing(people: u8) -> Self {
        let mut party = Self::open(Entry::Host(setup(99)), people);
        party.call(0, LobbyCall::StartAll).unwrap();
        party.play(1);
        party
    }

    fn join(&mut self, address: u8) -> Response {
        let (id, response) = self.bench.enter(address, Entry::Join(self.code));
        self.ids.push(id);
        response
    }

    fn call(&mut self, who: usize, call: LobbyCall) -> Result<Vec<SeatId>, String> {
        match self.bench.hub.lobby(self.ids[who], call, None) {
            Ok(Response::Seats(seats)) => Ok(seats),
            Ok(other) => panic!("{other:?}"),
            Err(why) => Err(why.to_string()),
        }
    }

    /// Lets time pass, with everybody probing.
    fn play(&mut self, seconds: u64) {
        for _ in 0..seconds {
            self.ids.iter().for_each(|&id| self.bench.hub.probe(id, 0));
            self.bench.pass(1);
        }
    }

    /// What a spectator is shown.
    fn look(&mut self) -> Entered {
        let (id, response) = self.bench.enter(200, Entry::Watch(self.code));
        self.bench.hub.disconnect(id);
        entered(response)
    }

    fn state(&mut self) -> RoomState {
        self.look().state
    }

    fn lobby(&mut self) -> Lobby {
        self.state().lobby.unwrap()
    }

    fn game(&mut self) -> party::Game {
        let Game::Party(game) = self.look().snapshot.game else { panic!("no party") };
        game
    }

    fn until(&mut self, holds: impl Fn(&party::Game) -> bool) {
        assert!((0..900).any(|_| (self.play(1), holds(&self.game())).1), "{:?}", self.game());
    }
}

#[test]
fn eight_fit_and_a_computer_gives_way_to_a_friend() {
    let mut party = Party::open(Entry::Host(setup(5)), 6);
    assert_eq!(party.call(1, LobbyCall::AddPlayer), Ok(seats(&[1, 6])));
    party.call(0, LobbyCall::AddComputer).unwrap();
    assert!(party.call(0, LobbyCall::AddComputer).unwrap_err().contains("full"));
    assert_eq!(party.state().players[7].label(), "Bolt (bot)");
    assert_eq!(entered(party.join(7)).seats, seats(&[7]));
    assert_eq!(
        (party.lobby().computers, party.join(8)),
        (vec![], Response::Refused(Refusal::RoomFull(party.code)))
    );
}

#[test]
fn only_the_host_rules_and_nobody_touches_anothers_seat() {
    let mut party = Party::open(Entry::Host(setup(5)), 2);
    let name = LobbyCall::Name { seat: seat(0), nickname: "Al".into() };
    for (who, call, why) in [
        (1, LobbyCall::Start, "host"),
        (1, LobbyCall::StartAll, "host"),
        (1, LobbyCall::AddComputer, "host"),
        (1, LobbyCall::Remove(seat(0)), "host"),
        (1, LobbyCall::Configure(setup(1)), "host"),
        (1, name, "not yours"),
        (1, LobbyCall::Move { from: seat(0), to: seat(5) }, "not yours"),
        (1, LobbyCall::Move { from: seat(1), to: seat(0) }, "Somebody else"),
        (0, LobbyCall::Start, "needs two"),
        (0, LobbyCall::Remove(seat(0)), "Leave"),
        (0, LobbyCall::Configure(setup(0)), "not 0"),
        (0, LobbyCall::Configure(Setup::Trek(trek::Setup {})), "keeps its game"),
    ] {
        let before = party.state();
        assert!(party.call(who, call.clone()).unwrap_err().contains(why), "{call:?}");
        assert_eq!(party.state(), before);
    }
    let added = [(); 3].map(|()| party.call(1, LobbyCall::AddPlayer).is_ok());
    assert_eq!(added, [true, true, false]);
    assert_eq!(party.call(1, LobbyCall::Remove(seat(2))), Ok(seats(&[1, 3])));
}

#[test]
fn a_player_who_moves_swaps_with_a_computer() {
    let mut party = Party::open(Entry::Host(setup(5)), 1);
    party.call(0, LobbyCall::AddComputer).unwrap();
    assert_eq!(party.call(0, LobbyCall::Move { from: seat(0), to: seat(1) }), Ok(seats(&[1])));
    assert_eq!((party.lobby().host, party.lobby().computers), (Some(seat(1)), seats(&[0])));
}

#[test]
fn a_removed_player_is_told_and_kept_out() {
    let mut party = Party::open(Entry::Host(setup(5)), 2);
    party.call(0, LobbyCall::Remove(seat(1))).unwrap();
    let told = (vec![party.ids[1]], ServerMessage::Refused(crate::room::removed()));
    assert!(party.bench.sent().contains(&told));
    assert_eq!(party.join(2), Response::Refused(crate::room::removed()));
}

#[test]
fn the_room_outlives_its_host_and_a_host_who_only_dropped_gets_it_back() {
    let mut party = Party::open(Entry::Host(setup(5)), 3);
    party.bench.hub.disconnect(party.ids[0]);
    party.play(44);
    assert_eq!(party.lobby().host, Some(seat(0)));
    party.play(1);
    assert_eq!(party.lobby().host, Some(seat(1)));
    assert_eq!(entered(party.join(1)).seats, seats(&[0]));
    assert_eq!(party.lobby().host, Some(seat(0)));
    party.bench.hub.leave(party.ids[3], false);
    party.call(1, LobbyCall::StartAll).unwrap();
    party.ids.clone().into_iter().for_each(|id| party.bench.hub.leave(id, false));
    assert_eq!(party.bench.hub.room_count(), 0);
}

#[test]
fn an_idle_player_and_a_latecomer_play_from_the_next_round() {
    let mut party = Party::open(Entry::Host(setup(99)), 3);
    party.call(1, LobbyCall::Ready(true)).unwrap();
    party.call(0, LobbyCall::Start).unwrap();
    party.play(1);
    let snakes = |game: party::Game| game.snakes().map(|it| it.0).collect::<Vec<_>>();
    party.join(4);
    party.play(1);
    assert_eq!(snakes(party.game()), seats(&[0, 1]));
    party.until(|game| game.round == 2);
    assert_eq!(snakes(party.game()), seats(&[0, 1, 3]));
    party.call(2, LobbyCall::Ready(true)).unwrap();
    party.until(|game| game.round == 3);
    assert_eq!(snakes(party.game()), seats(&[0, 1, 2, 3]));
}

#[test]
fn a_pause_a_drop_and_an_exit_stop_nobody_and_the_dropped_keep_their_points() {
    let mut party = Party::playing(5);
    party.until(|game| game.players[1].points > 0);
    let (before, ids) = (party.game(), party.ids.clone());
    party.bench.hub.command(ids[0], CallId(1), Command::Pause);
    party.bench.hub.disconnect(ids[1]);
    party.bench.hub.leave(ids[2], false);
    party.play(60);
    assert_eq!(entered(party.join(2)).seats, seats(&[1]));
    let after = party.game();
    assert_eq!((after.ticks, after.players[2].presence), (before.ticks + 600, Presence::Left));
    assert!(after.players[1].points >= before.players[1].points);
    assert_eq!(
        entered(party.join(6)).seats,
        seats(&[5]),
        "the leaver's seat stays in the standings"
    );
}

#[test]
fn a_client_cannot_press_the_rooms_keys() {
    let mut party = Party::playing(2);
    let epoch = party.state().epoch;
    for key in [Key::Seat, Key::Wait] {
        let events = vec![TimedInput { tick: Tick(1), input: Input::press(seat(0), key) }];
        party.bench.hub.take_inputs(party.ids[0], Inputs { epoch, through: Tick(0), events });
        assert!(matches!(
            party.bench.sent()[..],
            [(_, ServerMessage::Refused(Refusal::Invalid(_)))]
        ));
    }
}

#[test]
fn after_a_match_everyone_is_back_in_the_lobby_which_can_change_the_next() {
    let mut party = Party::open(Entry::Host(setup(1)), 1);
    party.call(0, LobbyCall::AddComputer).unwrap();
    party.call(0, LobbyCall::Start).unwrap();
    assert!(party.call(0, LobbyCall::Configure(setup(7))).unwrap_err().contains("until the match"));
    party.until(|game| game.is_over);
    let state = party.state();
    assert!(matches!(state.stage, Stage::Over(_)) && state.wins.iter().sum::<u32>() == 1);
    assert_eq!(party.lobby().ready, seats(&[0, 1]), "the host and the computer");

    party.call(0, LobbyCall::Configure(setup(7))).unwrap();
    party.call(0, LobbyCall::Start).unwrap();
    party.play(1);
    assert_eq!(party.game().target, 7);
    party.bench.hub.command(party.ids[0], CallId(1), Command::Restart);
    assert_eq!(party.state().stage, Stage::Waiting);
}

#[test]
fn a_public_party_fills_with_computers_takes_strangers_and_waits_for_somebody_to_be_ready() {
    let mut party = Party::open(Entry::Quick(setup(3)), 1);
    party.play(9);
    assert_eq!((party.lobby().host, party.lobby().starts_in_ms), (None, Some(1000)));
    party.play(2);
    let live = party.bench.hub.live_matches().remove(0);
    assert_eq!(live.players.iter().filter(|player| player.bot).count(), 7);

    let (id, response) = party.bench.enter(2, Entry::Quick(setup(3)));
    party.ids.push(id);
    assert_eq!((entered(response).code, party.lobby().computers.len()), (party.code, 6));
    party.until(|game| game.is_over);
    party.play(60);
    assert_eq!((party.lobby().computers, party.lobby().starts_in_ms), (vec![], None));
    party.call(1, LobbyCall::Ready(true)).unwrap();
    party.play(11);
    assert_eq!(party.game().playing().count(), 7, "whoever is not ready sits out");
    party.until(|game| game.is_over);
    assert!(party.call(0, LobbyCall::Ready(true)).unwrap_err().contains("no seat"));
}

#[test]
fn a_public_party_that_is_full_of_idlers_makes_room_for_computers() {
    let mut party = Party::open(Entry::Quick(setup(3)), 8);
    (1..8).for_each(|who| _ = party.call(who, LobbyCall::Ready(false)).unwrap());
    party.play(11);
    assert_eq!((party.game().playing().count(), party.lobby().computers.len()), (8, 7));
}

#[test]
fn two_cannot_pick_one_name() {
    let mut party = Party::open(Entry::Host(setup(3)), 2);
    let named = [(0, "Sam"), (1, "SAM"), (0, "sam")].map(|(who, name)| {
        party.call(who, LobbyCall::Name { seat: seat(who), nickname: name.into() }).is_ok()
    });
    assert_eq!(named, [true, false, true]);
}

#[test]
fn a_party_whose_people_never_come_back_closes() {
    let mut party = Party::open(Entry::Quick(setup(99)), 1);
    party.play(12);
    party.ids.clear();
    party.play(610);
    assert_eq!(party.bench.hub.room_count(), 0);
}

#[test]
fn a_party_whose_last_player_goes_during_a_stall_closes_with_no_result() {
    let mut party = Party::open(Entry::Host(setup(5)), 1);
    party.call(0, LobbyCall::AddComputer).unwrap();
    party.call(0, LobbyCall::StartAll).unwrap();
    let (spectator, _) = party.bench.enter(9, Entry::Watch(party.code));
    party.bench.hub.disconnect(party.ids[0]);

    party.bench.pass(601);

    let closed = ServerMessage::Refused(Refusal::RoomClosed("The players have left.".into()));
    assert_eq!(party.bench.sent().pop(), Some((vec![spectator], closed)));
    assert_eq!(party.bench.hub.unstored(), 0);
}

//! Tournaments: who may do what, whose the seats are, and what ends a match.

use arcade_protocol::{
    Bracket, Call, Command, Decision, Entry, MatchScore, Request, Response, RoomCode, Stage,
    TournamentAction, TournamentId, TournamentPlan, TournamentStage,
};
use arcade_server::sim::ConnectionId;

use crate::club::{Club, GUEST, refused};
use crate::world::secs;

const ID: TournamentId = TournamentId(1);
const WAIT_SECONDS: u16 = 20;

impl Club {
    fn open_cup(&mut self) {
        let plan = TournamentPlan { wait_seconds: WAIT_SECONDS, ..TournamentPlan::default() };
        self.server.operate(async |it| it.open_tournament(&plan).await).unwrap();
    }

    /// A best of three under way. Inputs 1 to `N` are its seeds in that order.
    fn cup<const N: usize>() -> (Self, [ConnectionId; N]) {
        let mut club = Self::new(1);
        club.open_cup();
        let players = std::array::from_fn(|index| club.person(index as u16 + 1));
        players.iter().for_each(|&id| _ = club.make(id, TournamentAction::CheckIn).unwrap());
        club.rule(TournamentAction::Start);
        (club, players)
    }

    fn make(&mut self, id: ConnectionId, step: TournamentAction) -> Result<Bracket, String> {
        match self.ask(id, Request::Tournament(ID, step)) {
            Response::Bracket(bracket) => Ok(*bracket),
            other => Err(refused(other)),
        }
    }

    fn rule(&mut self, ruling: TournamentAction) {
        self.server.operate(async |it| it.rule(ID, &ruling).await).unwrap();
        self.bracket();
    }

    /// With the rooms that asking for it has opened.
    fn bracket(&mut self) -> Bracket {
        let reader = self.sign_in(GUEST, "Reader", false);
        self.ask(reader, Request::Bracket(ID));
        self.follow_operator();
        let Response::Bracket(bracket) = self.ask(reader, Request::Bracket(ID)) else { panic!() };
        self.disconnect(reader);
        *bracket
    }

    fn room(&mut self, number: usize) -> RoomCode {
        self.bracket().fixtures[number - 1].room.unwrap()
    }

    fn score(&mut self, number: usize) -> MatchScore {
        self.bracket().fixtures[number - 1].score
    }

    fn seat(&mut self, number: usize, players: &[ConnectionId]) {
        let room = self.room(number);
        players.iter().for_each(|&id| _ = self.enter(id, Entry::Join(room)));
    }
}

#[test]
fn only_an_organiser_opens_and_rules_and_the_best_rated_of_64_is_the_first_seed() {
    let mut club = Club::new(1);
    let players: Vec<_> = (1..=65).map(|key| club.person(key)).collect();
    club.beat(players[63], players[0]);
    let (boss, open) = (players[0], || Request::OpenTournament(TournamentPlan::default()));
    assert!(refused(club.ask(boss, open())).starts_with("Only an organiser"));
    club.server.operate(async |it| it.set_organiser(&"P1".parse().unwrap(), true).await).unwrap();
    assert_eq!(club.ask(boss, open()), club.ask(boss, open()));
    assert!(club.make(boss, TournamentAction::Start).unwrap_err().contains("needs two players"));

    players[..64].iter().for_each(|&id| _ = club.make(id, TournamentAction::CheckIn).unwrap());

    let (sibling, guest) = (club.sign_in(2, "Sibling", false), club.sign_in(GUEST, "G", false));
    assert_eq!(
        club.make(sibling, TournamentAction::CheckIn).unwrap().entrants[1].label(),
        "Sibling"
    );
    assert_eq!(
        club.make(players[64], TournamentAction::CheckIn).unwrap_err(),
        "All 64 places are taken."
    );
    assert_eq!(
        club.make(guest, TournamentAction::CheckIn).unwrap_err(),
        "Sign in with a key first."
    );
    for ruling in [
        TournamentAction::Start,
        TournamentAction::Cancel,
        TournamentAction::Remove("P3".into()),
        TournamentAction::Replay(1),
    ] {
        assert!(club.make(players[1], ruling).unwrap_err().starts_with("Only an organiser"));
    }
    assert_eq!(club.make(players[4], TournamentAction::Withdraw).unwrap().tournament.own, None);
    club.make(players[64], TournamentAction::CheckIn).unwrap();
    let started = club.make(boss, TournamentAction::Start).unwrap();
    assert_eq!([0, 1, 63].map(|seed| started.entrants[seed].label()), ["P64", "Sibling", "P1"]);
    assert_eq!(club.bracket().fixtures.iter().filter(|it| it.room.is_some()).count(), 32);
}

#[test]
fn a_seat_is_its_players_alone_and_anybody_can_watch() {
    let (mut club, [first, second, third]) = Club::cup();
    let (room, stranger) = (club.room(2), club.person(9));
    let impostor = club.sign_in(GUEST, "P2", false);
    let knock = |club: &mut Club| {
        for id in [stranger, impostor, first] {
            assert!(
                refused(club.call(id, Call::Enter(Entry::Join(room))).unwrap()).contains("is full")
            );
        }
    };
    knock(&mut club);
    assert_eq!(club.enter(third, Entry::Join(room)).unwrap().seats[0].index(), 1);
    club.command(third, Command::Leave);
    knock(&mut club);

    club.seat(2, &[second, third]);

    let phone = club.person(3);
    club.seat(2, &[phone]);
    assert_eq!(
        club.farewell(third).unwrap(),
        "You have opened this room in another tab or on another device."
    );
    assert!(club.enter(stranger, Entry::Watch(room)).unwrap().seats.is_empty());
    assert!(
        matches!(club.ask(first, Request::Matches), Response::Matches(live) if live[0].code == room)
    );
    assert!(refused(club.command(second, Command::Restart)).contains("follow by themselves"));
}

#[test]
fn a_no_show_forfeits_at_the_stated_time_and_of_two_the_better_seed_goes_on() {
    let (mut club, [.., fourth]) = Club::cup::<4>();
    club.seat(1, &[fourth]);
    club.wait(WAIT_SECONDS - 1);
    assert_eq!([1, 2].map(|number| club.score(number).winner), [None; 2]);

    club.wait(1);

    assert_eq!(
        [1, 2].map(|number| club.score(number).winner),
        [1, 0].map(|side| Some((side, Decision::NoShow)))
    );
    assert_eq!(club.farewell(fourth).unwrap(), "P1 did not come, so P4 goes on.");
    assert_eq!(club.bracket().fixtures[2].due(), Some([3, 1]));
    assert_eq!(club.server.stored_matches(), []);
}

#[test]
fn nobody_is_a_no_show_while_the_bracket_cannot_be_read() {
    for outage in [WAIT_SECONDS - 2, 3 * WAIT_SECONDS] {
        let (mut club, [_, second]) = Club::cup();
        club.seat(1, &[second]);
        // Time passes, and the server hears nothing of its database.
        (0..outage).for_each(|_| club.pass(secs(1)));
        club.follow_operator();

        club.wait(WAIT_SECONDS - 1);
        assert_eq!(club.score(1).winner, None);
        club.wait(1);
        assert_eq!(club.score(1).winner, Some((1, Decision::NoShow)));
    }
}

#[test]
fn leaving_forfeits_one_duel_and_a_restart_keeps_the_duels_that_were_won() {
    let (mut club, [first, second]) = Club::cup();
    club.seat(1, &[first, second]);
    club.wait(4);
    club.command(first, Command::Leave);
    assert_eq!(club.score(1), MatchScore { wins: [0, 1], draws: 0, winner: None });
    club.seat(1, &[first]);
    club.wait(10);
    club.command(second, Command::Leave);

    club.server.restart();
    // Nobody forfeits while nobody can connect.
    club.wait(3 * WAIT_SECONDS);

    let [first, second] = [1, 2].map(|key| club.person(key));
    assert_eq!(club.score(1), MatchScore { wins: [1, 1], draws: 0, winner: None });
    club.seat(1, &[first, second]);
    club.wait(4);
    club.command(first, Command::Leave);
    assert_eq!(
        club.score(1),
        MatchScore { wins: [1, 2], draws: 0, winner: Some((1, Decision::Played)) }
    );
    assert_eq!(club.bracket().tournament.champion.as_deref(), Some("P2"));
    assert!(
        club.server.stored_matches().iter().map(|it| it.is_public && !it.is_rated()).eq([true; 3])
    );
}

#[test]
fn two_who_never_steer_do_not_draw_for_ever_even_through_a_restart() {
    let (mut club, players) = Club::cup::<2>();
    club.seat(1, &players);
    let has_drawn_twice = |_| {
        club.wait(1);
        club.score(1).draws == 2
    };
    assert!((0..60).any(has_drawn_twice));
    club.server.restart();

    let players = [1, 2].map(|key| club.person(key));
    club.seat(1, &players);
    club.wait(120);

    let winner = Some((0, Decision::Played));
    assert_eq!(club.score(1), MatchScore { wins: [2, 0], draws: 5, winner });
    assert_eq!(club.server.stored_matches().len(), 5);
    assert_eq!(club.farewell(players[1]).unwrap(), "P1 has won the match.");
}

#[test]
fn a_ruling_stops_the_match_in_play_and_a_replay_starts_it_from_nothing() {
    let (mut club, [first, second, third]) = Club::cup();
    club.seat(2, &[second, third]);
    club.wait(4);

    club.rule(TournamentAction::Award { number: 2, winner: "P3".into() });

    assert_eq!(
        club.farewell(second).unwrap(),
        "An organiser has stopped this match. The bracket says how it goes on."
    );
    club.seat(3, &[first, third]);
    club.wait(4);
    club.command(first, Command::Leave);

    club.rule(TournamentAction::Replay(2));

    assert_eq!(club.bracket().fixtures[2].sides, [Some(0), None]);
    assert_eq!([2, 3].map(|number| club.score(number)), [MatchScore::default(); 2]);
    club.seat(2, &[second, third]);
    club.rule(TournamentAction::Cancel);
    assert!(club.farewell(second).is_some());
    let bracket = club.bracket();
    assert!(
        bracket.tournament.progress == TournamentStage::Cancelled
            && bracket.fixtures.iter().all(|it| it.room.is_none())
    );
}

#[test]
fn a_player_who_is_away_from_their_screen_has_until_the_deadline() {
    let (mut club, [first, second]) = Club::cup();
    club.seat(1, &[first]);
    club.command(first, Command::Pause);
    club.seat(1, &[second]);
    club.wait(WAIT_SECONDS - 1);
    assert_eq!(club.ask(second, Request::Matches), Response::Matches(vec![]));
    club.wait(1);
    assert_ne!(club.ask(second, Request::Matches), Response::Matches(vec![]));
}

#[test]
fn a_banned_player_holds_nobody_up_and_a_renamed_one_keeps_their_room() {
    let (mut club, _) = Club::cup::<4>();
    let before = club.room(2);

    club.ban("P1");
    club.rename("P2", "Two");

    club.wait(1);
    assert_eq!(club.score(1).winner, Some((1, Decision::NoShow)));
    // Their device still signs in under the old name.
    let (renamed, room) = (club.person(2), club.room(2));
    let seated = club.enter(renamed, Entry::Join(room)).unwrap();
    assert!(room == before && seated.state.players[0].label() == "Two");
}

#[test]
fn a_ban_in_a_duel_decides_the_match() {
    let (mut club, players) = Club::cup::<2>();
    club.seat(1, &players);
    club.wait(4);

    club.ban("P1");

    club.wait(1);
    assert_eq!(
        club.score(1),
        MatchScore { wins: [0, 1], draws: 0, winner: Some((1, Decision::NoShow)) }
    );
}

#[test]
fn a_duel_goes_on_through_a_renaming_and_a_pairing_and_counts_once() {
    let (mut club, [first, second]) = Club::cup();
    club.seat(1, &[first, second]);
    club.wait(4);
    let room = club.room(1);
    club.command(first, Command::Pause);

    club.rename("P1", "One");
    club.pair(2, 9);
    club.wait(1);
    assert_eq!([first, second].map(|id| club.farewell(id)), [None, None]);
    let phone = club.person(9);
    assert_eq!(club.enter(phone, Entry::Join(room)).unwrap().state.stage, Stage::Paused);
    club.command(phone, Command::Leave);

    assert_eq!(club.score(1), MatchScore { wins: [1, 0], draws: 0, winner: None });
    assert_eq!(club.enter(phone, Entry::Join(room)).unwrap().state.wins, [1, 0]);
    assert_eq!(club.results(), [("One beat P2".into(), false)]);
}

#[test]
fn pairing_does_not_put_a_no_show_off() {
    let (mut club, [first, _]) = Club::cup();
    club.seat(1, &[first]);
    club.wait(WAIT_SECONDS - 1);
    club.pair(2, 9);
    club.wait(1);
    assert_eq!(club.score(1).winner, Some((0, Decision::NoShow)));
}

#[test]
fn two_entrants_who_pair_have_one_place() {
    let mut club = Club::new(1);
    club.open_cup();
    let players = [1, 2, 3, 4].map(|key| club.person(key));
    players.iter().for_each(|&id| _ = club.make(id, TournamentAction::CheckIn).unwrap());
    club.pair(4, 1);
    assert_eq!(club.bracket().entrants.len(), 3);
    club.rule(TournamentAction::Start);

    club.pair(2, 3);

    club.wait(1);
    assert_eq!(
        club.score(2),
        MatchScore { winner: Some((0, Decision::NoShow)), ..MatchScore::default() }
    );
}

#[test]
fn a_tournaments_duel_goes_on_in_its_room_after_a_kill() {
    let (mut club, players) = Club::cup::<2>();
    club.seat(1, &players);
    club.wait(5);
    let room = club.room(1);
    club.server.kill();

    let [first, second] = [1, 2].map(|key| club.person(key));
    assert_eq!(club.room(1), room);
    assert_eq!(club.enter(first, Entry::Join(room)).unwrap().state.stage, Stage::Paused);
    club.enter(second, Entry::Join(room));
    club.wait(4);
    club.command(first, Command::Leave);
    assert_eq!(club.score(1), MatchScore { wins: [0, 1], draws: 0, winner: None });
}

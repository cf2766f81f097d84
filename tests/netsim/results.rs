//! A result that a player was shown is final, whatever happens to the server or its database.

use std::fs;
use std::path::{Path, PathBuf};

use arcade_games::snake::Mode;
use arcade_games::{Input, Key, SeatId, Setup};
use arcade_protocol::{
    Call, ClientMessage, Command, Entered, Entry, Inputs, LobbyCall, Rating, Request, Response,
    RunId, Secret, Shelf, Tick, TimedInput,
};
use arcade_server::admin::Target;
use arcade_server::sim::{ConnectionId, Fault};
use arcade_server::{Config, Store};
use tempfile::TempDir;

use crate::club::{Club, quick, refused};
use crate::world::{ms, secs, snake};

/// Its data folder is `data` in the other.
pub(crate) fn club_in_folder() -> (Club, TempDir) {
    let (scratch, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    config.limits.match_length = secs(20);
    let mut club = Club::open(Some(scratch.path().join("data")), Secret([1; 32]), config);
    club.follow_operator();
    (club, scratch)
}

fn spool_files(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.to_str().unwrap().ends_with(".v1.jsonl")).collect()
}

/// Takes the spool files out of the data folder in `scratch`, as if they were those of a node whose
/// rooms another takes over. Of such files only the final writes are stored.
pub(crate) fn hold_spool_back(scratch: &Path) {
    let others = [r#"{"checkpoint":"#, r#"{"closed":"#, r#"{"discard":"#, r#""is_unseen""#];
    for file in spool_files(&scratch.join("data")) {
        let text = fs::read_to_string(&file).unwrap();
        let lines =
            text.split_inclusive('\n').filter(|line| !others.iter().any(|it| line.contains(it)));
        fs::write(scratch.join(file.file_name().unwrap()), lines.collect::<String>()).unwrap();
        fs::remove_file(file).unwrap();
    }
}

/// Puts them back.
pub(crate) fn deliver_spool(scratch: &Path) {
    for file in spool_files(scratch) {
        fs::rename(&file, scratch.join("data").join(file.file_name().unwrap())).unwrap();
    }
}

impl Club {
    /// A rated duel between keys 1 and 2, which has been under way for long enough to have a checkpoint.
    pub(crate) fn begin_duel(&mut self) -> [(ConnectionId, Entered); 2] {
        let players =
            [1, 2].map(|key| self.person(key)).map(|id| (id, self.enter(id, quick()).unwrap()));
        self.pass(ms(3200));
        self.command(players[0].0, Command::Pause);
        self.wait(2);
        players
    }

    pub(crate) fn wait(&mut self, seconds: u16) {
        for _ in 0..seconds {
            self.pass(ms(1000));
            self.follow_operator();
        }
    }

    /// The others in the room are shown the forfeit.
    fn give_up(&mut self, id: ConnectionId) {
        self.command(id, Command::Leave);
        self.wait(1);
    }

    fn stop_around(&mut self, meanwhile: impl AsyncFnOnce()) {
        self.server.restart_around(true, meanwhile);
        self.follow_operator();
    }

    fn rejoin(&mut self, key: u16, seat: &Entered) -> (ConnectionId, Response) {
        let (id, back) =
            (self.person(key), Entry::Rejoin { code: seat.code, token: seat.token.unwrap() });
        (id, self.call(id, Call::Enter(back)).unwrap())
    }

    /// Each stored match, and whether it is rated.
    pub(crate) fn results(&mut self) -> Vec<(String, bool)> {
        self.server.stored_matches().iter().map(|it| (it.headline(), it.is_rated())).collect()
    }

    /// Plays a solo snake on to `tick`. With `crashes` it then turns into the wall.
    fn play_to(&mut self, id: ConnectionId, seat: &Entered, tick: u32, crashes: bool) {
        let turn = TimedInput { tick: Tick(tick), input: Input::press(SeatId::FIRST, Key::Down) };
        let (through, events) = if crashes { (tick + 15, vec![turn]) } else { (tick, vec![]) };
        let inputs = Inputs { epoch: seat.state.epoch, through: Tick(through), events };
        self.send(id, ClientMessage::Inputs(inputs));
        self.wait(5);
    }

    fn shelf_of(&mut self, key: u16) -> Shelf {
        let id = self.person(key);
        let Response::Shelf(shelf) = self.ask(id, Request::Shelf) else { panic!() };
        shelf
    }
}

/// What a newcomer has after beating another.
const FIRST_WIN: Rating = Rating { points: 1662, deviation: 290 };

fn first_has_won() -> Vec<(String, bool)> {
    vec![("P1 beat P2".into(), true)]
}

#[test]
fn a_duel_whose_result_comes_late_is_not_won_by_the_loser_who_returns() {
    let (mut club, scratch) = club_in_folder();
    let [_, (loser, seat)] = club.begin_duel();
    club.server.set_fault(Fault::Cut);
    club.give_up(loser);
    club.stop_around(async || hold_spool_back(scratch.path()));

    let (loser, _) = club.rejoin(2, &seat);
    club.wait(61);

    assert!(club.farewell(loser).unwrap().ends_with("Nobody loses by that."));
    assert_eq!(club.results(), []);
    club.stop_around(async || deliver_spool(scratch.path()));
    assert_eq!(club.results(), first_has_won());
}

#[test]
fn nobody_loses_by_leaving_a_duel_that_the_other_has_not_returned_to() {
    let (mut club, _scratch) = club_in_folder();
    let [(_, seat), _] = club.begin_duel();
    club.server.kill();
    let (first, _) = club.rejoin(1, &seat);
    club.give_up(first);
    assert_eq!(club.results(), []);
}

#[test]
fn a_duel_that_was_played_on_gives_way_to_its_first_result_and_so_do_the_ratings() {
    let (mut club, scratch) = club_in_folder();
    let [(_, first), (loser, second)] = club.begin_duel();
    club.server.set_fault(Fault::Cut);
    club.give_up(loser);
    club.stop_around(async || hold_spool_back(scratch.path()));
    let (winner, _) = club.rejoin(1, &first);
    club.rejoin(2, &second);
    club.wait(2);
    club.give_up(winner);
    assert_eq!(club.results(), [("P2 beat P1".into(), true)]);

    club.stop_around(async || deliver_spool(scratch.path()));

    assert_eq!(club.results(), first_has_won());
    let reader = club.person(9);
    let career = club.career(reader, "P1");
    let (standing, rival) = (career.standing.unwrap(), &career.rivals[0]);
    assert_eq!(standing.rating, FIRST_WIN);
    assert_eq!((standing.games, career.matches, rival.wins, rival.losses), (1, 1, 1, 0));
}

#[test]
fn a_run_that_was_played_on_or_cut_off_gives_way_to_its_first_end() {
    for plays_on in [true, false] {
        let (mut club, scratch) = club_in_folder();
        let player = club.person(1);
        let seat = club.enter(player, Entry::Start(snake(Mode::Single))).unwrap();
        club.server.set_fault(Fault::Cut);
        club.play_to(player, &seat, 1, true);
        club.stop_around(async || hold_spool_back(scratch.path()));
        let (player, Response::Entered(seat)) = club.rejoin(1, &seat) else { panic!() };
        club.play_to(player, &seat, 4, plays_on);
        club.command(player, Command::Suspend);
        let second = club.shelf_of(1);
        assert_eq!(
            (second.unnamed.len(), second.cut_off.len()),
            (plays_on.into(), (!plays_on).into())
        );

        club.stop_around(async || deliver_spool(scratch.path()));

        let first = club.shelf_of(1);
        assert_eq!((first.unnamed.len(), first.cut_off.len()), (1, 0));
        assert!(
            second.unnamed.iter().all(|it| it.record.time_ms > first.unnamed[0].record.time_ms)
        );
    }
}

#[test]
fn a_restore_keeps_the_results_of_what_the_backup_has_in_play() {
    let (mut club, scratch) = club_in_folder();
    let (data, backup) = (scratch.path().join("data"), scratch.path().join("backup.db"));
    let ([_, (loser, seat)], soloist) = (club.begin_duel(), club.person(3));
    let solo = club.enter(soloist, Entry::Start(snake(Mode::Single))).unwrap();
    club.server.operate(async |_| Store::back_up(&data, &backup).await).unwrap();
    club.give_up(loser);
    club.play_to(soloist, &solo, 1, true);
    let shelf = club.shelf_of(3);

    club.stop_around(async || drop(Store::restore(&data, &backup).await.unwrap()));

    assert!(refused(club.rejoin(2, &seat).1).starts_with("There is no room"));
    assert_eq!(
        (club.results(), club.shelf_of(3), shelf.unnamed.len()),
        (first_has_won(), shelf.clone(), 1)
    );
}

#[test]
fn a_restore_gives_no_second_end_to_a_run_that_was_removed_or_to_a_save_that_was_finished() {
    for is_saved in [false, true] {
        let (mut club, scratch) = club_in_folder();
        let (data, backup) = (scratch.path().join("data"), scratch.path().join("backup.db"));
        let player = club.person(1);
        let mut seat = club.enter(player, Entry::Start(snake(Mode::Single))).unwrap();
        club.play_to(player, &seat, 2, false);
        if is_saved {
            club.command(player, Command::Save);
        }
        club.server.operate(async |_| Store::back_up(&data, &backup).await).unwrap();
        if let [save] = &club.shelf_of(1).saves[..] {
            seat = club.enter(player, Entry::Load(save.id)).unwrap();
        }
        club.play_to(player, &seat, 3, true);
        let shown = club.shelf_of(1).unnamed;
        club.server.operate(async |it| it.remove_score(RunId(1)).await).unwrap();
        let naming = Request::Name { run: shown[0].run, nickname: "P1".into() };
        assert_eq!(refused(club.ask(player, naming)), "This server does not have that run.");

        club.stop_around(async || drop(Store::restore(&data, &backup).await.unwrap()));

        assert!(refused(club.rejoin(1, &seat).1).starts_with("There is no room"));
        let Shelf { unnamed, cut_off, saves, .. } = club.shelf_of(1);
        assert_eq!((unnamed, cut_off, saves.len()), (shown, vec![], is_saved.into()));
        assert!(saves.iter().all(|save| !save.ranked));
    }
}

#[test]
fn a_game_begun_on_a_node_that_was_cut_off_is_on_the_shelf() {
    let (mut club, scratch) = club_in_folder();
    let [early, late] = [1, 2].map(|key| club.person(key));
    let kept = club.enter(early, Entry::Start(snake(Mode::Single))).unwrap();
    club.play_to(early, &kept, 2, false);
    club.server.set_fault(Fault::Cut);
    let seat = club.enter(late, Entry::Start(snake(Mode::Single))).unwrap();
    club.play_to(late, &seat, 3, false);
    club.stop_around(async || hold_spool_back(scratch.path()));
    // The game that had a checkpoint goes on from that, and here it is thrown away.
    let (early, _) = club.rejoin(1, &kept);
    club.command(early, Command::Leave);

    club.stop_around(async || deliver_spool(scratch.path()));

    assert_eq!(club.shelf_of(1).cut_off, []);
    let (late, [game]) = (club.person(2), &club.shelf_of(2).cut_off[..]) else { panic!() };
    let loaded = club.enter(late, Entry::Load(game.id)).unwrap();
    assert_eq!((loaded.snapshot.tick, loaded.state.ranked), (Tick(3), true));
}

#[test]
fn a_result_that_waits_for_the_database_outlasts_a_kill_and_is_in_a_backup() {
    for restores in [false, true] {
        let (mut club, scratch) = club_in_folder();
        let (data, backup) = (scratch.path().join("data"), scratch.path().join("backup.db"));
        let [_, (loser, seat)] = club.begin_duel();
        club.server.set_fault(Fault::Cut);
        club.give_up(loser);
        club.server.operate(async |_| Store::back_up(&data, &backup).await).unwrap();

        club.server.restart_around(false, async || {
            if restores {
                fs::remove_dir_all(&data).unwrap();
                Store::restore(&data, &backup).await.unwrap();
            }
        });

        assert_eq!(club.results(), first_has_won());
        assert!(refused(club.rejoin(2, &seat).1).starts_with("There is no room"));
        assert_eq!(spool_files(&data), [] as [PathBuf; 0]);
    }
}

#[test]
fn a_duel_that_begins_while_the_database_fails_is_rated_under_new_names() {
    let (mut club, _scratch) = club_in_folder();
    club.server.set_fault(Fault::Cut);
    let [_, (loser, _)] = club.begin_duel();
    club.server.set_fault(Fault::None);
    club.give_up(loser);
    assert_eq!(club.results(), first_has_won());
}

#[test]
fn such_a_duel_counts_for_its_winner_though_the_losers_name_is_banned_or_taken_first() {
    for is_banned in [true, false] {
        let (mut club, _scratch) = club_in_folder();
        club.server.set_fault(Fault::Cut);
        let [_, (loser, _)] = club.begin_duel();
        club.server.set_fault(Fault::None);
        if is_banned {
            let name = Target::Nickname("P2".parse().unwrap());
            club.server.operate(async |it| it.ban(&name, None, None).await).unwrap();
        } else {
            let other = club.sign_in(3, "P2", false);
            club.enter(other, Entry::Host(snake(Mode::Dual)));
            club.command(loser, Command::Leave);
        }
        club.wait(1);

        let reader = club.person(9);
        assert_eq!(club.career(reader, "P1").standing.map(|it| it.rating), Some(FIRST_WIN));
        assert!(is_banned || club.career(reader, "P2").standing.is_none());
    }
}

#[test]
fn a_try_a_save_and_a_load_survive_a_commit_whose_answer_is_lost() {
    let (mut club, _scratch) = club_in_folder();
    let player = club.person(1);
    let twice = |club: &mut Club, call: Call| {
        club.server.set_fault(Fault::LostAnswer);
        assert!(refused(club.call(player, call.clone()).unwrap()).ends_with("try again."));
        call
    };
    let enter_twice = |club: &mut Club, entry: Entry| {
        twice(club, Call::Enter(entry.clone()));
        club.enter(player, entry).unwrap()
    };

    let daily = enter_twice(&mut club, Entry::Daily(arcade_games::courses().next().unwrap().0));
    assert!(daily.state.ranked);

    let seat = club.enter(player, Entry::Start(snake(Mode::Single))).unwrap();
    club.play_to(player, &seat, 2, false);
    let save = twice(&mut club, Call::Command(Command::Save));
    club.command(player, Command::Resume);
    club.play_to(player, &seat, 4, false);
    assert_eq!(club.call(player, save), Some(Response::Saved));

    let [save] = &club.shelf_of(1).saves[..] else { panic!() };
    let loaded = enter_twice(&mut club, Entry::Load(save.id));
    assert_eq!((loaded.snapshot.tick, loaded.state.ranked), (Tick(4), true));
}

#[test]
fn nobody_loses_a_party_by_failing_to_return() {
    for (returning, entrants) in [(1, 0), (2, 2), (3, 3)] {
        let (mut club, _scratch) = club_in_folder();
        let ids = [1, 2, 3].map(|key| club.person(key));
        let host = club.enter(ids[0], Entry::Host(Setup::Party(Default::default()))).unwrap();
        let guests = [1, 2].map(|index| club.enter(ids[index], Entry::Join(host.code)).unwrap());
        club.call(ids[0], Call::Lobby(LobbyCall::StartAll));
        club.wait(4);
        club.server.restart();

        let seats = [&host, &guests[0], &guests[1]];
        (1..=returning).zip(seats).for_each(|(key, seat)| _ = club.rejoin(key, seat));
        club.wait(35);

        let stored = club.server.stored_matches();
        let beaten =
            |place| stored.iter().flat_map(|it| &it.players).filter(move |it| it.place > place);
        assert_eq!(stored.len(), usize::from(entrants > 0));
        assert!(
            beaten(1).all(|it| it.seat.index() < returning.into()) && beaten(0).count() >= entrants
        );
    }
}

#[test]
fn a_co_op_run_is_its_whole_teams_though_only_one_returns() {
    for setup in [Setup::Fleet(Default::default()), Setup::Company(Default::default())] {
        let (mut club, _scratch) = club_in_folder();
        let ids = [1, 2].map(|key| club.person(key));
        let host = club.enter(ids[0], Entry::Host(setup)).unwrap();
        club.enter(ids[1], Entry::Join(host.code)).unwrap();
        club.call(ids[0], Call::Lobby(LobbyCall::StartAll));
        club.wait(4);
        club.server.restart();
        club.rejoin(1, &host);
        club.wait(900);

        let [run] = &club.server.stored_matches()[..] else { panic!() };
        assert_eq!(run.players.iter().map(|it| it.place).collect::<Vec<_>>(), [1, 1]);
    }
}

//! Evenings in which everything happens at once. People play in each kind of room, while at random
//! moments the operator acts, devices pair, commits fail, and the server is stopped, killed or restored.
//! Whatever a player was shown must be what the database holds in the end.

mod checks;
mod people;
mod troubles;

use std::panic::catch_unwind;

use arcade_games::Dice;
use arcade_protocol::{
    Bracket, Call, Request, Secret, TournamentAction, TournamentId, TournamentPlan, TournamentStage,
};
use arcade_server::Config;
use arcade_server::sim::Fault;
use tempfile::TempDir;

use self::checks::Shown;
use self::people::{Habit, Person};
use crate::club::Club;
use crate::stories::setting;
use crate::world::secs;

const CUP: TournamentId = TournamentId(1);
/// The seconds of an evening in which there is trouble, and the most that its end may take.
const TROUBLED: u32 = 45;
const WINDING_DOWN: u32 = 600;

struct Evening {
    club: Club,
    dice: Dice,
    people: Vec<Person>,
    shown: Shown,
    fault: Fault,
    /// Nobody starts anything new, but for the tournament.
    is_winding_down: bool,
    /// It holds `data`, and beside it the backup and the spool files that have yet to arrive.
    scratch: TempDir,
}

impl Evening {
    fn begin(seed: u64) -> Self {
        let (scratch, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        config.limits.match_length = secs(8);
        let club = Club::open(Some(scratch.path().join("data")), Secret::of_seed(seed), config);
        let habits = [
            [Habit::Quick, Habit::Quick].as_slice(),
            &[Habit::Rated, Habit::Rated],
            &[Habit::Party, Habit::Party, Habit::Party],
            &[Habit::Fleet, Habit::Fleet, Habit::Fleet],
            &[Habit::Company, Habit::Company],
            &[Habit::Solo, Habit::Daily],
            &[Habit::Cup, Habit::Cup, Habit::Cup],
        ];
        let people =
            (1..).zip(habits.concat()).map(|(key, habit)| Person::new(key, habit)).collect();
        let (dice, shown, fault) = (Dice::new(seed), Shown::default(), Fault::None);
        let mut evening =
            Self { club, dice, people, shown, fault, is_winding_down: false, scratch };
        evening.open_cup();
        evening
    }

    fn open_cup(&mut self) {
        let (club, best_of) = (&mut self.club, 1 + 2 * self.dice.roll(2) as u8);
        let plan = TournamentPlan { best_of, wait_seconds: 10, ..TournamentPlan::default() };
        club.server.operate(async |it| it.open_tournament(&plan).await).unwrap();
        for person in self.people.iter().filter(|it| it.habit == Habit::Cup) {
            let id = club.sign_in(person.key, &person.name, false);
            club.call(id, Call::Request(Request::Tournament(CUP, TournamentAction::CheckIn)));
            club.disconnect(id);
        }
        club.server.operate(async |it| it.rule(CUP, &TournamentAction::Start).await).unwrap();
    }

    fn pass_a_second(&mut self) {
        self.club.pass(secs(1));
        self.club.follow_operator();
        self.look();
        (0..self.people.len()).for_each(|who| self.play(who));
        self.look();
    }

    fn cup(&mut self) -> Bracket {
        self.club.server.operate(async |it| it.bracket(CUP).await).unwrap()
    }

    fn is_quiet(&mut self) -> bool {
        self.cup().tournament.progress == TournamentStage::Finished
            && self.people.iter().all(Person::is_idle)
    }
}

/// Tells how many results were checked.
fn evening(seed: u64) -> usize {
    let mut evening = Evening::begin(seed);
    for _ in 0..TROUBLED {
        evening.pass_a_second();
        evening.check_brackets_score();
        if evening.dice.roll(4) == 0 {
            evening.make_trouble();
        }
    }
    evening.end_troubles();
    evening.is_winding_down = true;
    let has_ended = (0..WINDING_DOWN).any(|_| {
        evening.pass_a_second();
        evening.is_quiet()
    });
    let playing = evening.people.iter().filter(|it| !it.is_idle());
    let playing: Vec<_> = playing.flat_map(|it| &it.seat).map(|seat| seat.state.clone()).collect();
    assert!(has_ended, "something hangs: {playing:?} {:?}", evening.cup());
    evening.check_store()
}

fn spend(seeds: u64) {
    let (first, seeds) =
        (setting("NETSIM_SEED").unwrap_or(0), setting("NETSIM_SEEDS").unwrap_or(seeds));
    let mut results = 0;
    for seed in first..first + seeds {
        results += catch_unwind(|| evening(seed)).unwrap_or_else(|_| {
            panic!(
                "seed {seed} failed. To run it alone:\n\
                 NETSIM_SEED={seed} NETSIM_SEEDS=1 cargo test --test netsim a_few_evenings -- --nocapture"
            )
        });
    }
    eprintln!("{seeds} evenings, {results} results stored as they were shown");
    assert!(results as u64 >= 5 * seeds, "too few matches came to an end");
}

#[test]
fn results_stand_through_a_few_evenings() {
    spend(8);
}

#[test]
#[ignore = "needs several minutes"]
fn soak_results_stand_through_many_evenings() {
    spend(200);
}

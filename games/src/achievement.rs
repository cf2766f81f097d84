//! Achievements, which a server decides from the state of a match.

use crate::SeatId;

/// Something that a player can earn once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Achievement {
    /// The name in the protocol and the database. It starts with its game's, and never changes.
    pub id: &'static str,
    /// The name for people.
    pub title: &'static str,
    /// What earns it.
    pub goal: &'static str,
    /// The least count that earns it.
    pub needed: u32,
}

/// An achievement, and how far a state of game `G` has taken a seat towards it.
pub struct Feat<G> {
    pub(crate) achievement: Achievement,
    pub(crate) count: fn(&G, SeatId) -> u32,
}

pub(crate) const fn feat<G>(
    id: &'static str,
    title: &'static str,
    goal: &'static str,
    needed: u32,
    count: fn(&G, SeatId) -> u32,
) -> Feat<G> {
    Feat { achievement: Achievement { id, title, goal, needed }, count }
}

#[cfg(test)]
mod tests {
    use crate::nightmare::{BuiltIn, Difficulty, Sleepwalker};
    use crate::snake::{Mode, Rival};
    use crate::{Agent, Dice, SeatId, Setup, Skill, achievements, nightmare, snake, trek};

    /// All that the first seat earns in one game of `pilots`.
    fn earned(setup: Setup, mut pilots: Vec<Box<dyn Agent>>) -> Vec<&'static str> {
        let mut dice = Dice::new(3);
        let (mut game, mut ids) = (setup.start(dice.luck()), vec![]);
        game.earned_by(SeatId::FIRST, &mut |earned| panic!("{earned:?} takes no effort"));
        while game.placings().is_none() {
            let seated = pilots.iter_mut().zip(SeatId::all());
            let keys: Vec<_> = seated.flat_map(|(pilot, seat)| pilot.inputs(&game, seat)).collect();
            game.advance(&keys, dice.luck(), &mut |_| {});
            game.earned_by(SeatId::FIRST, &mut |earned| ids.push(earned.id));
        }
        achievements().map(|known| known.id).filter(|id| ids.contains(id)).collect()
    }

    #[test]
    fn a_full_board_earns_every_solo_achievement_of_snake() {
        let setup = Setup::Snake(snake::Setup::standard(Mode::Single));
        let ids = earned(setup, vec![Box::new(snake::Autopilot::default())]);
        assert_eq!(ids, ["snake-10", "snake-quick", "snake-30", "snake-75"]);
    }

    #[test]
    fn a_duel_earns_only_its_winner_something_and_only_on_the_standard_board() {
        let duel = |width, rival_first: bool| {
            let mut pilots: Vec<Box<dyn Agent>> = vec![
                Box::new(Rival::new(Skill::Hard, 1)),
                Box::new(trek::Autopilot::new(trek::Style::Idle)),
            ];
            pilots.rotate_left(usize::from(!rival_first));
            earned(
                Setup::Snake(snake::Setup { width, ..snake::Setup::standard(Mode::Dual) }),
                pilots,
            )
        };
        assert_eq!(duel(40, true), ["snake-duel"]);
        assert_eq!([duel(40, false), duel(30, true)], [[""; 0]; 2]);
    }

    #[test]
    fn a_great_flight_earns_much_and_an_idle_one_nothing() {
        let flight = |style| {
            earned(Setup::Trek(trek::Setup {}), vec![Box::new(trek::Autopilot::new(style))])
        };
        let best = flight(trek::Style::Best);
        for id in
            ["trek-level-2", "trek-2-minutes", "trek-4-minutes", "trek-100-kills", "trek-double"]
        {
            assert!(best.contains(&id), "{id} is not in {best:?}");
        }
        assert_eq!(flight(trek::Style::Idle), [""; 0]);
    }

    #[test]
    fn each_maze_earns_its_own_and_only_hard_earns_hard() {
        for (maze, difficulty) in
            BuiltIn::ALL.into_iter().zip([Difficulty::Easy, Difficulty::Hard, Difficulty::Easy])
        {
            let setup = Setup::Nightmare(nightmare::Setup::built_in(maze, difficulty));
            let ids = earned(setup, vec![Box::new(Sleepwalker::default())]);
            let mazes =
                BuiltIn::ALL.map(|m| ids.contains(&format!("nightmare-{}", m.name()).as_str()));
            assert_eq!(mazes, BuiltIn::ALL.map(|other| other == maze));
            assert_eq!(ids.contains(&"nightmare-hard"), difficulty == Difficulty::Hard);
        }
    }
}

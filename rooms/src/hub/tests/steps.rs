//! When a duel's steps are sent, and when they wait for a key.

use arcade_games::{Input, Key, SeatId};
use arcade_protocol::{Delta, TimedInput};

use super::*;

/// On the standard board the first snake starts in row 6, so it leaves by the top in 7 steps.
const TO_THE_TOP: u32 = 7;

struct Duel {
    bench: Bench,
    ids: [ConnectionId; 2],
    epoch: u8,
    /// What the second player has been sent.
    deltas: Vec<Delta>,
    has_ended: bool,
}

impl Duel {
    fn new() -> Self {
        let mut bench = Bench::new();
        let setup = Setup::Snake(snake::Setup::standard(snake::Mode::Dual));
        let [(first, _), (second, response)] =
            [1, 2].map(|address| bench.enter(address, Entry::Quick(setup.clone())));
        let epoch = entered(response).state.epoch;
        Self { bench, ids: [first, second], epoch, deltas: Vec::new(), has_ended: false }
    }

    /// Runs until so many milliseconds after the countdown, and tells the steps that have been sent.
    fn at(&mut self, ms: u64) -> usize {
        self.bench.hub.set_time(Duration::from_millis(3000 + ms));
        self.ids.into_iter().for_each(|id| self.bench.hub.probe(id, 0));
        self.bench.pass(0);
        for (_, message) in
            self.bench.sent().into_iter().filter(|(to, _)| to.contains(&self.ids[1]))
        {
            match message {
                ServerMessage::Delta(delta) => self.deltas.push(delta),
                ServerMessage::State(state) => {
                    self.has_ended = matches!(state.stage, Stage::Over(_))
                }
                _ => {}
            }
        }
        self.deltas.iter().map(|delta| delta.luck.len()).sum()
    }

    fn send(&mut self, seat: SeatId, through: u32, keys: &[(u32, Key)]) {
        let timed = |&(tick, key)| TimedInput { tick: Tick(tick), input: Input::press(seat, key) };
        let inputs = Inputs {
            epoch: self.epoch,
            through: Tick(through),
            events: keys.iter().map(timed).collect(),
        };
        self.bench.hub.take_inputs(self.ids[seat.index()], inputs);
    }

    fn heading_for_the_top() -> Self {
        let mut duel = Self::new();
        duel.send(SeatId::FIRST, 0, &[(1, Key::Up)]);
        assert_eq!(duel.at(700), TO_THE_TOP as usize - 1);
        duel
    }
}

#[test]
fn foreseen_steps_share_a_message_and_one_with_a_key_that_is_news_leaves_at_once() {
    let mut duel = Duel::new();
    duel.send(SeatId::SECOND, 0, &[(2, Key::Down), (3, Key::Left)]);
    duel.send(SeatId::FIRST, 0, &[(9, Key::Down)]);
    assert_eq!([600, 700, 800, 900, 1000].map(|ms| duel.at(ms)), [0, 7, 7, 9, 9]);
    duel.send(SeatId::SECOND, 0, &[(10, Key::Up)]);
    assert_eq!(duel.at(1100), 11, "its own key was late");
    let steps = |delta: &Delta| delta.inputs.iter().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(duel.deltas.iter().map(steps).collect::<Vec<_>>(), [&[1, 2][..], &[1], &[1]]);
}

#[test]
fn a_turn_that_a_stall_held_up_still_saves_and_the_duel_catches_up() {
    let mut duel = Duel::heading_for_the_top();
    assert_eq!(duel.at(1200), 6);
    duel.send(SeatId::FIRST, 6, &[(TO_THE_TOP, Key::Right)]);
    assert_eq!((duel.at(1220), duel.at(1400), duel.has_ended), (7, 14, false));
}

#[test]
fn a_crash_waits_no_longer_than_until_the_keys_are_known_or_the_credit_is_spent() {
    let mut duel = Duel::heading_for_the_top();
    duel.send(SeatId::FIRST, TO_THE_TOP, &[]);
    assert_eq!((duel.at(720), duel.has_ended), (7, true));

    let mut duel = Duel::heading_for_the_top();
    let end = (720..).step_by(20).find(|&ms| duel.at(ms) == 7).unwrap();
    assert!((1700..2000).contains(&end) && duel.has_ended, "{end}");
}

#[test]
fn a_press_that_kills_only_because_an_earlier_one_came_late_is_harmless() {
    for (is_late, survives) in [(true, true), (false, false)] {
        let mut duel = Duel::new();
        duel.send(SeatId::FIRST, 0, &[(1, Key::Up)]);
        duel.at(600);
        duel.send(SeatId::FIRST, 9, &[(if is_late { 4 } else { 7 }, Key::Right), (8, Key::Up)]);
        duel.at(900);
        assert_eq!(duel.has_ended, !survives);
    }
}

#[test]
fn no_step_waits_for_a_danger_that_the_other_has_only_just_made() {
    let mut duel = Duel::new();
    // The heads would pass in neighbouring rows, but the second snake swerves.
    duel.send(SeatId::SECOND, 0, &[(1, Key::Up), (7, Key::Left), (16, Key::Up)]);
    let end = (100..3000).step_by(100).find(|&ms| duel.at(ms) > 0 && duel.has_ended);
    assert_eq!(end, Some(1800));
}

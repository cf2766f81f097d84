//! Rooms in lockstep, and bots that keep their line up but stop answering.

use arcade_games::snake::Mode;
use arcade_games::{SeatId, Setup, party};
use arcade_protocol::{
    Call, ClientMessage, Command, Entry, Inputs, LobbyCall, RoomState, ServerMessage, Stage, Tick,
};
use arcade_server::Config;
use arcade_server::sim::ConnectionId;

use crate::club::Club;
use crate::world::{secs, snake};

const PUT_OUT: &str = "The room has waited 60 s for your bot.";

struct Table {
    club: Club,
    /// The host first.
    bots: [ConnectionId; 2],
    /// As the bot that was last asked for it has been told.
    state: RoomState,
}

impl Table {
    /// A match under way, which ends after a second of playing time.
    fn new(setup: Setup) -> Self {
        let mut config = Config::default();
        (config.lockstep, config.limits.match_length) = (true, secs(1));
        let mut club = Club::with(1, config);
        let bots = [1, 2].map(|key| club.sign_in(key, &format!("Bot {key}"), true));
        let code = club.enter(bots[0], Entry::Lockstep { setup, seed: 1 }).unwrap().code;
        let state = club.enter(bots[1], Entry::Join(code)).unwrap().state;
        if state.lobby.is_some() {
            club.call(bots[0], Call::Lobby(LobbyCall::Start));
        }
        Self { club, bots, state }
    }

    fn state(&mut self, bot: usize) -> &RoomState {
        for message in self.club.inbox(self.bots[bot]).iter() {
            if let ServerMessage::State(state) | ServerMessage::NewMatch { state, .. } = message {
                self.state = *state.clone();
            }
        }
        &self.state
    }

    /// Answers every step of the match.
    fn answer(&mut self, bot: usize) {
        let inputs = Inputs { epoch: self.state(bot).epoch, through: Tick(20), events: vec![] };
        self.club.send(self.bots[bot], ClientMessage::Inputs(inputs));
        self.club.pass(secs(1));
    }

    /// Checks that `silent` is given most of a minute, and then put out alone.
    #[track_caller]
    fn puts_out(&mut self, silent: usize) {
        let is_told = |club: &mut Club, id| {
            club.inbox(id).iter().any(|it| matches!(it, ServerMessage::Refused(_)))
        };
        self.club.pass(secs(55));
        assert!(!is_told(&mut self.club, self.bots[silent]));
        self.club.pass(secs(5));
        assert_eq!(self.club.farewell(self.bots[silent]).as_deref(), Some(PUT_OUT));
        assert!(self.state(1 - silent).players[silent].left);
        self.club.pass(secs(600));
        assert!(!is_told(&mut self.club, self.bots[1 - silent]));
    }
}

fn party() -> Setup {
    Setup::Party(party::Setup::default())
}

#[test]
fn a_bot_that_answers_no_step_loses_its_seat_and_the_match_ends() {
    for setup in [snake(Mode::Dual), party()] {
        let mut table = Table::new(setup);
        table.answer(0);
        table.puts_out(1);
        let Stage::Over(result) = &table.state(0).stage else { panic!("it is not over") };
        assert_eq!(result.placings.of(SeatId::FIRST), 1);
    }
}

#[test]
fn a_bot_that_holds_the_next_match_up_loses_its_seat() {
    for (setup, call, silent) in [
        (snake(Mode::Dual), Some(Call::Command(Command::Restart)), 0),
        (party(), Some(Call::Lobby(LobbyCall::Ready(true))), 0),
        (party(), None, 1),
    ] {
        let mut table = Table::new(setup);
        (0..2).for_each(|bot| table.answer(bot));
        assert!(matches!(table.state(0).stage, Stage::Over(_)));
        call.into_iter().for_each(|call| _ = table.club.call(table.bots[1], call));
        table.puts_out(silent);
    }
}

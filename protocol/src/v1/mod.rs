//! Protocol 1 and release 1's functions, as conversions to and from protocol 2.
//!
//! Only a server's codec and a client's released functions use this module.

mod replay;
mod types;

use arcade_games::{Input, SeatId};

pub use self::types::{End, Ending, Keys, Phase, Stamped, Status};
use crate::{
    Call, CallId, Cause, ClientMessage, Entered, Inputs, MatchResult, MatchSnapshot, Refusal,
    Response, RoomState, ServerMessage, Stage, TimedInput,
};

/// The rules whose set-ups, states and results protocol 1 can carry.
pub const RULES: &[(&str, u16)] = &[("snake", 1), ("trek", 1), ("nightmare", 1)];

/// `message` in protocol 2. A call gets the id 0.
pub fn upgrade(message: ClientMessage) -> ClientMessage {
    let call = match message {
        ClientMessage::Keys(Keys { epoch, through, events }) => {
            let timed = |Stamped { tick, event }| TimedInput { tick, input: event.into() };
            let events = events.into_iter().map(timed).collect();
            return ClientMessage::Inputs(Inputs { epoch, through, events });
        }
        ClientMessage::SignIn { proof, nickname, bot } => Call::SignIn { proof, nickname, bot },
        ClientMessage::Enter(entry) => Call::Enter(entry),
        ClientMessage::Command(command) => Call::Command(command),
        ClientMessage::Request(request) => Call::Request(request),
        current => return current,
    };
    ClientMessage::Call { id: CallId(0), call }
}

/// Calls `send` with each message by which protocol 1 says `message`.
pub fn downgrade(message: &ServerMessage, send: &mut dyn FnMut(&ServerMessage)) {
    let status = |state: &RoomState| ServerMessage::Status(Box::new(state.to_v1()));
    let round = |round: &MatchSnapshot| ServerMessage::Round(Box::new(round.clone()));
    match message {
        ServerMessage::Delta(delta) => {
            for (inputs, luck) in delta.steps() {
                let keys = inputs.into_iter().filter_map(Input::to_v1).collect();
                send(&ServerMessage::Step { keys, luck, echo: None });
            }
        }
        ServerMessage::State(state) => send(&status(state)),
        ServerMessage::NewRound { round: new, state } => {
            [round(new), status(state)].iter().for_each(send);
        }
        ServerMessage::Reply { response: Response::Entered(entered), .. } => {
            let Entered { code, token, .. } = **entered;
            let seats = entered.seats.iter().copied().filter_map(SeatId::to_v1).collect();
            let seated = ServerMessage::Seated { code, seats, token };
            [seated, round(&entered.round), status(&entered.state)].iter().for_each(send);
        }
        ServerMessage::Reply { response, .. } => response.clone().to_v1().iter().for_each(send),
        // A released client would take any such news for the failure of its next question.
        ServerMessage::Warning(_) | ServerMessage::Announcement(_) | ServerMessage::Nodes(_) => {}
        unchanged => send(unchanged),
    }
}

impl Response {
    /// The answer, where protocol 1 gives it as one message.
    pub fn to_v1(self) -> Option<ServerMessage> {
        Some(match self {
            Self::Done | Self::Entered(_) => return None,
            // Protocol 1's own words for missing rules do not mention the browser.
            Self::Refused(Refusal::Rules { game, .. }) if RULES.iter().all(|it| it.0 != game) => {
                ServerMessage::Refused(Refusal::Invalid(format!(
                    "That is a {game} room, which your Arcade is too old for. Open the invite's \
                     link in a browser, or get a newer program."
                )))
            }
            Self::Refused(refusal) => ServerMessage::Refused(refusal),
            Self::Elsewhere { node, code } => {
                ServerMessage::Refused(Refusal::Invalid(match code {
                    Some(code) => format!(
                        "That room is on another of this arcade's servers. Its invite is {node}/{code}"
                    ),
                    None => {
                        format!("Your game is open on another of this arcade's servers: {node}")
                    }
                }))
            }
            Self::SignedIn => ServerMessage::SignedIn,
            Self::Saved => ServerMessage::Saved,
            Self::Table(table) => ServerMessage::Table(table),
            Self::Shelf(shelf) => ServerMessage::Shelf(shelf),
            Self::Matches(mut matches) => {
                matches.retain(|live| RULES.iter().any(|&(game, _)| game == live.game));
                ServerMessage::Matches(matches)
            }
            Self::Replay(file) => ServerMessage::Replay(file),
            Self::Placed(placing) => ServerMessage::Placed(placing),
            _ => ServerMessage::Refused(Refusal::Invalid("Its answer needs protocol 2.".into())),
        })
    }
}

impl RoomState {
    /// The same for two seats.
    pub fn to_v1(&self) -> Status {
        let phase = match self.stage {
            Stage::Waiting => Phase::Waiting,
            Stage::Playing { from, at, countdown_ms } => Phase::Playing { from, at, countdown_ms },
            Stage::Paused => Phase::Paused,
            Stage::Over(ref result) => Phase::Over(ending(result, &self.wins)),
        };
        Status { epoch: self.epoch, phase, players: self.players.clone(), ranked: self.ranked }
    }
}

fn ending(result: &MatchResult, wins: &[u32]) -> Ending {
    Ending {
        outcome: result.placings.to_v1(),
        end: end(result.cause, result.forfeit),
        record: result.record.clone(),
        tally: [0, 1].map(|seat| wins.get(seat).copied().unwrap_or(0)),
        run: result.run,
    }
}

fn end(cause: Cause, forfeit: Option<SeatId>) -> End {
    match cause {
        Cause::Rules => End::Rules,
        Cause::TimeUp => End::TimeUp,
        Cause::Forfeit => forfeit.and_then(SeatId::to_v1).map_or(End::Rules, End::Forfeit),
    }
}

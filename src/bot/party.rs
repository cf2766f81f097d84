//! The bot in a party or a team.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use arcade_client::{Failure, Headless, Play};
use arcade_games::SeatId;
use arcade_protocol::{LobbyCall, Refusal, Stage};

use super::Bot;

/// How long the bot, as a host, waits after a match for those who are not ready.
const READY_TIMEOUT: Duration = Duration::from_secs(30);

/// Plays up to `matches` in the room that `client` is in. If it opened the room, the first starts
/// once so many `players` are in.
pub(super) async fn play(
    client: &mut Headless,
    mut bot: Bot,
    matches: u32,
    players: Option<usize>,
) -> Result<()> {
    let mut follower = Follower { players, playing: None, last_match: None, asked: None };
    let mut played = 0;
    while played < matches {
        let event = client.until(|session, _| {
            let (play, seat) = bot.seat(session)?;
            follower.follow(play, seat)
        });
        match event.await {
            Ok(Event::Result(result)) => {
                writeln!(io::stdout(), "result: {result}")?;
                played += 1;
            }
            Ok(Event::Deserted) => break,
            Ok(Event::Closed(why)) => bail!(why),
            // The lobby changed while a call was on its way. The bot asks again as it sees that.
            Err(Failure::Refused(Refusal::Invalid(_))) => {}
            Err(failure) => bail!(failure),
        }
    }
    Ok(())
}

enum Event {
    /// How a match has ended for the bot, in words.
    Result(String),
    /// Everybody else has left after a match.
    Deserted,
    Closed(String),
}

/// Follows a party from one result to the next.
struct Follower {
    players: Option<usize>,
    /// The number of the match in which the bot plays, until its result is told.
    playing: Option<u32>,
    /// When its last match ended.
    last_match: Option<Instant>,
    /// The call that the lobby last needed, which has been made.
    asked: Option<LobbyCall>,
}

impl Follower {
    fn follow(&mut self, play: &mut Play, own: SeatId) -> Option<Event> {
        let state = play.state();
        match &state.stage {
            Stage::Playing { .. } => self.playing = Some(play.match_number()),
            Stage::Over(result) if self.playing.take().is_some() && result.placings.has(own) => {
                self.last_match = Some(Instant::now());
                let (place, of) = (result.placings.of(own), result.placings.ranking().len());
                return Some(Event::Result(match play.spec().is_coop {
                    true => format!("team score {}", result.record.score),
                    false => format!("place {place} of {of}"),
                }));
            }
            _ if self.last_match.is_some() && present(play) < 2 => return Some(Event::Deserted),
            _ => {}
        }
        match play.closed() {
            Some(_) if self.last_match.is_some() => return Some(Event::Deserted),
            Some(why) => return Some(Event::Closed(why.to_string())),
            None => {}
        }
        let needed = self.needed(play, own).filter(|_| !play.is_reconnecting());
        if std::mem::replace(&mut self.asked, needed.clone()) != needed {
            play.call_lobby(needed?);
        }
        None
    }

    /// The bot is always ready. The first match of its own party starts when enough have joined.
    /// Otherwise, as the host, it waits for everybody, and after a match only for a while.
    fn needed(&self, play: &Play, own: SeatId) -> Option<LobbyCall> {
        let (state, lobby) = (play.state(), play.state().lobby.as_ref()?);
        let joined = state.players.iter().filter(|player| !player.left).count();
        let is_late = self.last_match.is_some_and(|at| at.elapsed() > READY_TIMEOUT);
        match self.players.filter(|_| self.last_match.is_none()) {
            _ if !lobby.ready.contains(&own) => Some(LobbyCall::Ready(true)),
            _ if lobby.host != Some(own) || matches!(state.stage, Stage::Playing { .. }) => None,
            Some(players) => (joined >= players).then_some(LobbyCall::StartAll),
            None => (lobby.ready.len() >= if is_late { 2 } else { joined.max(2) })
                .then_some(LobbyCall::Start),
        }
    }
}

fn present(play: &Play) -> usize {
    play.state().players.iter().filter(|player| player.connected).count()
}

//! The bot in a party.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use arcade_client::{Failure, Headless, Play};
use arcade_games::SeatId;
use arcade_games::party::Computer;
use arcade_games::snake::Skill;
use arcade_protocol::Refusal;
use arcade_protocol::v2::{LobbyCall, Stage};

/// Plays up to `matches` in the room that `client` is in. If it opened the room, the first starts
/// once so many `players` are in.
pub(super) async fn play(
    client: &mut Headless,
    skill: Skill,
    seed: u64,
    matches: u32,
    players: Option<usize>,
) -> Result<()> {
    let play = client.session.play_mut().context("The room has closed.")?;
    let seat = play.real_time_seat().context("The server gave the bot no seat.")?;
    play.set_agent(seat, Box::new(Computer::new(skill, seed)));
    let mut guest = Guest { seat, players, round: None, has_played: false, asked: None };
    let mut played = 0;
    while played < matches {
        match client.until(|session, _| guest.follow(session.play_mut()?)).await {
            Ok(News::Placed(place, of)) => {
                writeln!(io::stdout(), "result: place {place} of {of}")?;
                played += 1;
            }
            Ok(News::Deserted) => break,
            Ok(News::Closed(why)) => bail!(why),
            // The lobby changed while a call was on its way. The bot asks again as it sees that.
            Err(Failure::Refused(Refusal::Invalid(_))) => {}
            Err(failure) => bail!(failure),
        }
    }
    Ok(())
}

enum News {
    /// The bot's place, and the number of players.
    Placed(u8, usize),
    /// Everybody else has left after a match.
    Deserted,
    Closed(String),
}

/// Follows a party from one result to the next.
struct Guest {
    seat: SeatId,
    players: Option<usize>,
    /// The round in which the bot plays, until its result is told.
    round: Option<u32>,
    has_played: bool,
    /// The call that the lobby last needed, which has been made.
    asked: Option<LobbyCall>,
}

impl Guest {
    fn follow(&mut self, play: &mut Play) -> Option<News> {
        let state = play.state();
        match &state.stage {
            Stage::Playing { .. } => self.round = Some(play.round()),
            Stage::Over(result)
                if self.round.take().is_some() && result.placings.has(self.seat) =>
            {
                self.has_played = true;
                return Some(News::Placed(
                    result.placings.of(self.seat),
                    result.placings.ranking().len(),
                ));
            }
            _ if self.has_played && present(play) < 2 => return Some(News::Deserted),
            _ => {}
        }
        if let Some(why) = play.closed() {
            return Some(if self.has_played {
                News::Deserted
            } else {
                News::Closed(why.to_string())
            });
        }
        let needed = self.needed(play).filter(|_| !play.is_reconnecting());
        if std::mem::replace(&mut self.asked, needed.clone()) != needed {
            play.call_lobby(needed?);
        }
        None
    }

    /// The bot is always ready. As the host it starts once everybody else is too, but for the first
    /// match of its own party, which only waits until they are in.
    fn needed(&self, play: &Play) -> Option<LobbyCall> {
        let (lobby, present) = (play.state().lobby.as_ref()?, present(play));
        let may_start =
            lobby.host == Some(self.seat) && !matches!(play.state().stage, Stage::Playing { .. });
        let is_due = match self.players.filter(|_| !self.has_played) {
            Some(players) => present >= players,
            None => present >= 2 && lobby.ready.len() >= present,
        };
        match lobby.ready.contains(&self.seat) {
            false => Some(LobbyCall::Ready(true)),
            true => (may_start && is_due).then_some(LobbyCall::StartAll),
        }
    }
}

fn present(play: &Play) -> usize {
    play.state().players.iter().filter(|player| player.connected).count()
}

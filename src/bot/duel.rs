//! The bot in a duel.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use arcade_client::{Headless, Play};
use arcade_games::SeatId;
use arcade_games::snake::{Rival, Skill};
use arcade_protocol::Command;

/// Plays up to `duels` in the room that `client` is in.
pub(super) async fn play(client: &mut Headless, skill: Skill, seed: u64, duels: u32) -> Result<()> {
    let play = client.session.play_mut().context("The room has closed.")?;
    let seat = play.real_time_seat().context("The server gave the bot no seat.")?;
    play.set_agent(seat, Box::new(Rival::new(skill, seed)));
    let mut rounds = Rounds { seat, reported: 0, asked: 0 };
    for _ in 0..duels {
        let result = match client.until(|session, _| rounds.follow(session.play_mut()?)).await? {
            News::Result { winner: Some(winner) } if winner == seat => "win",
            News::Result { winner: Some(_) } => "loss",
            News::Result { winner: None } => "draw",
            News::NoRematch => break,
            News::Closed(why) => bail!(why),
        };
        writeln!(io::stdout(), "result: {result}")?;
    }
    Ok(())
}

enum News {
    Result { winner: Option<SeatId> },
    NoRematch,
    Closed(String),
}

/// Follows a room from one result to the next.
struct Rounds {
    seat: SeatId,
    /// The last round whose result was told.
    reported: u32,
    /// The last round in which the bot asked for a new one.
    asked: u32,
}

impl Rounds {
    /// Asks for a rematch after a told result, and agrees to the opponent's restart.
    fn follow(&mut self, play: &mut Play) -> Option<News> {
        let round = play.round();
        let mut players = SeatId::all().zip(&play.state().players);
        let opponent = players.find(|(seat, _)| *seat != self.seat);
        let opponent = opponent.map(|(_, player)| player.clone()).unwrap_or_default();
        let is_told = round == self.reported;
        if let Some(result) = play.result().filter(|_| !is_told) {
            (self.reported, self.asked) = (round, 0);
            return Some(News::Result { winner: result.placings.winner() });
        }
        if is_told && (opponent.left || play.closed().is_some()) {
            return Some(News::NoRematch);
        }
        if play.is_reconnecting() {
            self.asked = 0;
        } else if (is_told || opponent.wants_restart) && self.asked != round {
            self.asked = round;
            play.command(Command::Restart);
        }
        play.closed().map(|why| News::Closed(why.to_string()))
    }
}

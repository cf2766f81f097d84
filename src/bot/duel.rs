//! The bot in a duel.

use std::io::{self, Write};

use anyhow::{Result, bail};
use arcade_client::{Headless, Play};
use arcade_games::SeatId;
use arcade_games::snake::{Rival, Skill};
use arcade_protocol::{Command, Entry, Occasion};

use super::Place;

/// Plays up to `duels`, from the room that `client` is in. After a rated one it goes back to the
/// `queue` that it came from, since a ladder asks for several opponents.
pub(super) async fn play(
    client: &mut Headless,
    skill: Skill,
    seed: u64,
    duels: u32,
    queue: Option<Entry>,
) -> Result<()> {
    let (mut place, mut rounds) = (Place::default(), Rounds::default());
    for _ in 0..duels {
        if let Some(entry) = queue.clone().filter(|_| rounds.was_rated) {
            client.enter(entry).await?;
            (place, rounds) = Default::default();
        }
        let news = client.until(|session, _| {
            let (play, seat) = place.take(session, || Box::new(Rival::new(skill, seed)))?;
            Some((rounds.follow(play, seat)?, seat))
        });
        let (news, seat) = news.await?;
        let result = match news {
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
#[derive(Default)]
struct Rounds {
    /// The last round whose result was told.
    reported: u32,
    /// The last round in which the bot asked for a new one.
    asked: u32,
    /// Whether the round that was told was rated.
    was_rated: bool,
}

impl Rounds {
    /// Asks for a rematch after a told result, and agrees to the opponent's restart.
    fn follow(&mut self, play: &mut Play, own: SeatId) -> Option<News> {
        let round = play.match_number();
        let mut players = SeatId::all().zip(&play.state().players);
        let opponent = players.find(|(seat, _)| *seat != own);
        let opponent = opponent.map(|(_, player)| player.clone()).unwrap_or_default();
        let is_told = round == self.reported;
        if let Some(result) = play.result().filter(|_| !is_told) {
            (self.reported, self.asked) = (round, 0);
            self.was_rated = matches!(&play.state().occasion, Occasion::Duel(it) if it.is_rated);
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

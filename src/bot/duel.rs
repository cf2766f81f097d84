//! The bot in a duel.

use std::io::{self, Write};

use anyhow::{Result, bail};
use arcade_client::{Headless, Play};
use arcade_games::SeatId;
use arcade_protocol::{Command, Entry, Occasion};

use super::Bot;

/// Plays up to `duels`, from the room that `client` is in. After a rated one it goes back to the
/// `queue` that it came from, since a ladder asks for several opponents.
pub(super) async fn play(
    client: &mut Headless,
    mut bot: Bot,
    duels: u32,
    queue: Option<Entry>,
) -> Result<()> {
    let mut follower = Follower::default();
    for _ in 0..duels {
        if let Some(entry) = queue.clone().filter(|_| follower.was_rated) {
            client.enter(entry).await?;
            (bot.room, follower) = Default::default();
        }
        let event = client.until(|session, _| {
            let (play, seat) = bot.seat(session)?;
            Some((follower.follow(play, seat)?, seat))
        });
        let (event, seat) = event.await?;
        let result = match event {
            Event::Result { winner: Some(winner) } if winner == seat => "win",
            Event::Result { winner: Some(_) } => "loss",
            Event::Result { winner: None } => "draw",
            Event::NoRematch => break,
            Event::Closed(why) => bail!(why),
        };
        writeln!(io::stdout(), "result: {result}")?;
    }
    Ok(())
}

enum Event {
    Result { winner: Option<SeatId> },
    NoRematch,
    Closed(String),
}

/// Follows a room from one result to the next.
#[derive(Default)]
struct Follower {
    /// The last match whose result was told.
    reported: u32,
    /// The last match in which the bot asked for a new one.
    asked: u32,
    /// Whether the match that was told was rated.
    was_rated: bool,
}

impl Follower {
    /// Asks for a rematch after a told result, and agrees to the opponent's restart.
    fn follow(&mut self, play: &mut Play, own: SeatId) -> Option<Event> {
        let number = play.match_number();
        let mut players = SeatId::all().zip(&play.state().players);
        let opponent = players.find(|(seat, _)| *seat != own);
        let opponent = opponent.map(|(_, player)| player.clone()).unwrap_or_default();
        let is_told = number == self.reported;
        if let Some(result) = play.result().filter(|_| !is_told) {
            (self.reported, self.asked) = (number, 0);
            self.was_rated = matches!(&play.state().occasion, Occasion::Duel(it) if it.is_rated);
            return Some(Event::Result { winner: result.placings.winner() });
        }
        if is_told && (opponent.left || play.closed().is_some()) {
            return Some(Event::NoRematch);
        }
        if play.is_reconnecting() {
            self.asked = 0;
        } else if (is_told || opponent.wants_restart) && self.asked != number {
            self.asked = number;
            play.command(Command::Restart);
        }
        play.closed().map(|why| Event::Closed(why.to_string()))
    }
}

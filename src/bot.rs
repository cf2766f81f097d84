//! `arcade bot`: a computer player with no window.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use arcade_client::{Credentials, Headless, Play};
use arcade_games::snake::{self, Rival};
use arcade_games::{SeatId, Setup};
use arcade_protocol::{Command, Entry, Secret, ServerAddress};
use arcade_server::Store;

use crate::args::{InviteArg, Options};
use crate::embedded::Embedded;
use crate::stop::stop_signal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    way_in: WayIn,
    /// How well it plays
    #[arg(long, global = true, default_value = "hard")]
    skill: Skill,
    /// How many duels to play, as long as the opponent wants a rematch
    #[arg(long, global = true, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

#[derive(clap::Subcommand)]
enum WayIn {
    /// Open a duel, and print its room code and invite
    Host,
    /// Join a duel
    Join(InviteArg),
    /// Duel whoever waits for a quick match
    Quick,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Skill {
    Easy,
    Hard,
}

pub(crate) async fn run(options: &Options, args: Args) -> Result<()> {
    let stop = stop_signal()?;
    let duel = Setup::Snake(snake::Setup::standard(snake::Mode::Dual));
    let mut embedded = None;
    let (server, entry) = match (&args.way_in, &options.server) {
        (WayIn::Host, Some(server)) => (server.clone(), Entry::Host(duel)),
        (WayIn::Host, None) => {
            // A duel leaves nothing in a database.
            let own = Embedded::start(options, Store::in_memory().await?, options.listen()).await?;
            (embedded.insert(own).address(), Entry::Host(duel))
        }
        (WayIn::Quick, _) => (shared_server(options, "A quick match")?, Entry::Quick(duel)),
        (WayIn::Join(invite), _) => {
            let invite = invite.parse()?;
            let server =
                invite.server.map_or_else(|| shared_server(options, "A room code alone"), Ok)?;
            (server, Entry::Join(invite.code))
        }
    };
    let mut client = Headless::new(server, Credentials { bot: true, ..Credentials::default() });
    let result = tokio::select! {
        result = play(&mut client, entry, &args) => result,
        () = stop => Ok(()),
    };
    client.close().await;
    if let Some(embedded) = embedded {
        embedded.server.shut_down().await;
    }
    result
}

fn shared_server(options: &Options, what: &str) -> Result<ServerAddress> {
    options
        .home_server()?
        .with_context(|| format!("{what} needs a server. Name one with --server."))
}

async fn play(client: &mut Headless, entry: Entry, args: &Args) -> Result<()> {
    let is_host = matches!(entry, Entry::Host(_));
    client.enter(entry).await?;
    if let Some(invite) = client.session.invite().filter(|_| is_host) {
        writeln!(io::stdout(), "room {}\ninvite {invite}", invite.code)?;
    }
    let play = client.session.play_mut().context("The room has closed.")?;
    let seat = play.real_time_seat().context("The server gave the bot no seat in a duel.")?;
    let skill = match args.skill {
        Skill::Easy => snake::Skill::Easy,
        Skill::Hard => snake::Skill::Hard,
    };
    let seed = u128::from_le_bytes(Secret::random().token().0) as u64;
    play.set_agent(seat, Box::new(Rival::new(skill, seed)));
    let mut rounds = Rounds { seat, reported: 0, asked: 0 };
    for _ in 0..args.rounds {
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

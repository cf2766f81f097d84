//! `arcade bot`: a computer player with no window.

mod duel;
mod party;

use std::io::{self, Write};

use anyhow::{Context, Result};
use arcade_client::{Credentials, Headless};
use arcade_games::party::{Length, MAX_POINTS};
use arcade_games::{SeatId, Setup, snake};
use arcade_protocol::{Entry, Secret, ServerAddress};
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
    /// How many matches to play, as long as the others want a rematch
    #[arg(long, global = true, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
}

#[derive(clap::Subcommand)]
enum WayIn {
    /// Open a duel or a party, and print its room code and invite
    Host(PartyArgs),
    /// Join a duel or a party
    Join(InviteArg),
    /// Duel whoever waits for a quick match
    Quick,
}

#[derive(clap::Args)]
struct PartyArgs {
    /// Open a party that starts when so many are in, the bot included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=SeatId::MAX as i64))]
    players: Option<u8>,
    /// The points that win the party [default: about five minutes' worth]
    #[arg(long, value_name = "P", requires = "players", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_POINTS)))]
    points: Option<u8>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Skill {
    Easy,
    Hard,
}

pub(crate) async fn run(options: &Options, args: Args) -> Result<()> {
    let stop = stop_signal()?;
    let setup = match args.way_in {
        WayIn::Host(PartyArgs { players: Some(_), points }) => {
            let length = points.map_or(Length::Normal, Length::Points);
            Setup::Party(arcade_games::party::Setup { length, ..Default::default() })
        }
        _ => Setup::Snake(snake::Setup::standard(snake::Mode::Dual)),
    };
    let mut embedded = None;
    let (server, entry) = match (&args.way_in, &options.server) {
        (WayIn::Host(_), Some(server)) => (server.clone(), Entry::Host(setup)),
        (WayIn::Host(_), None) => {
            // A match leaves nothing in a database.
            let own = Embedded::start(options, Store::in_memory().await?, options.listen()).await?;
            (embedded.insert(own).address(), Entry::Host(setup))
        }
        (WayIn::Quick, _) => (shared_server(options, "A quick match")?, Entry::Quick(setup)),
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
    let skill = match args.skill {
        Skill::Easy => snake::Skill::Easy,
        Skill::Hard => snake::Skill::Hard,
    };
    let seed = u128::from_le_bytes(Secret::random().token().0) as u64;
    let players = match args.way_in {
        WayIn::Host(PartyArgs { players, .. }) => players.map(usize::from),
        WayIn::Join(_) | WayIn::Quick => None,
    };
    match client.session.play().is_some_and(|play| play.spec().has_lobby) {
        true => party::play(client, skill, seed, args.rounds, players).await,
        false => duel::play(client, skill, seed, args.rounds).await,
    }
}

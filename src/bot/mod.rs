//! `arcade bot`: a computer player with no window.

mod duel;
mod party;
mod tournament;

use std::io::{self, Write};

use anyhow::{Context, Error, Result, bail};
use arcade_client::{Credentials, Headless, Play, Profile, Session};
use arcade_games::SeatId;
use arcade_games::party::{Length, MAX_POINTS};
use arcade_protocol::{
    Destination, Entry, Nickname, PlayLink, RoomCode, Secret, ServerAddress, TournamentId,
};
use arcade_server::{Config, Store};

use crate::args::{InviteArg, Options, SharedGame};
use crate::embedded::Embedded;
use crate::stop::stop_signal;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    mode: Mode,
    /// How well it plays
    #[arg(long, global = true, default_value = "hard")]
    skill: Skill,
    /// How many matches to play, as long as the others want a rematch. After a rated quick match
    /// it looks for a new opponent instead
    #[arg(long, global = true, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The nickname to play under. With one it has a key, a rating, and can enter tournaments
    #[arg(long, global = true, value_name = "NICKNAME")]
    name: Option<Nickname>,
    /// What its own choices come from, and in lockstep the luck of its room [default: any]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
}

#[derive(clap::Subcommand)]
enum Mode {
    /// Open a duel, a party or a co-op game, and print its room code and invite
    Host(HostArgs),
    /// Join a room, or play in a tournament by its link
    Join(InviteArg),
    /// Duel a bot that waits for a quick match, or a person who has asked for one
    Quick,
}

#[derive(clap::Args)]
struct HostArgs {
    /// What to play
    #[arg(long, default_value = "snake", ignore_case = true)]
    game: SharedGame,
    /// Let only bots in, and step as soon as all have answered
    #[arg(long)]
    lockstep: bool,
    /// Start when so many are in, the bot included. With it, snake is a party [default: 2]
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

enum Goal {
    Room(Entry),
    Tournament(TournamentId),
}

#[derive(Clone, Copy)]
struct Bot {
    skill: arcade_games::Skill,
    seed: u64,
    /// The room in which it has taken its seat. A quick match can move it to another.
    room: Option<RoomCode>,
}

impl Bot {
    /// The session's room and its seat there, which a computer player is given the first time.
    fn seat<'a>(&mut self, session: &'a mut Session) -> Option<(&'a mut Play, SeatId)> {
        let play = session.play_mut()?;
        let seat = play.real_time_seat()?;
        if self.room.replace(play.code()) != Some(play.code()) {
            play.set_agent(seat, play.setup().computer(self.skill, self.seed));
        }
        Some((play, seat))
    }
}

pub(crate) async fn run(options: &Options, args: Args) -> Result<()> {
    let stop = stop_signal()?;
    let setup = match args.mode {
        Mode::Host(HostArgs {
            game: SharedGame::Rescue | SharedGame::Descent,
            points: Some(_),
            ..
        }) => {
            bail!("--points is for a party of snake. A team plays until it loses.")
        }
        Mode::Host(HostArgs { game, players, points, .. }) => {
            let length = points.map_or(Length::Normal, Length::Points);
            game.setup(players.map(|_| arcade_games::party::Setup { length, ..Default::default() }))
        }
        _ => arcade_games::duel(),
    };
    let seed = args.seed.unwrap_or_else(Secret::random_seed);
    let mut embedded = None;
    let (server, goal) = match &args.mode {
        Mode::Host(HostArgs { lockstep, .. }) => {
            let entry =
                if *lockstep { Entry::Lockstep { setup, seed } } else { Entry::Host(setup) };
            let server = match &options.server {
                Some(server) => server.clone(),
                None => {
                    // Its matches are not worth a database on disk.
                    let store = Store::in_memory().await?;
                    let config = Config { lockstep: *lockstep, ..Config::default() };
                    let own = Embedded::start(options, store, options.listen(), config).await?;
                    embedded.insert(own).address()
                }
            };
            (server, Goal::Room(entry))
        }
        Mode::Quick => (shared_server(options, "A quick match")?, Goal::Room(Entry::Quick(setup))),
        Mode::Join(invite) => {
            match PlayLink::find(&invite.text()).transpose().map_err(Error::msg)? {
                Some(PlayLink { server, to: Destination::Tournament(id) }) => {
                    (server, Goal::Tournament(id))
                }
                Some(_) => bail!("A bot cannot take up a challenge."),
                None => {
                    let invite = invite.parse()?;
                    let server = invite
                        .server
                        .map_or_else(|| shared_server(options, "A room code alone"), Ok)?;
                    (server, Goal::Room(Entry::Join(invite.code)))
                }
            }
        }
    };
    let (credentials, keyring) =
        (credentials(options, args.name.as_ref())?, options.keyring(&server)?);
    let mut client = Headless::with_keyring(server, credentials, keyring);
    let result = tokio::select! {
        result = play(&mut client, goal, seed, &args) => result,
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

/// A named bot's key comes from its owner's and its name, so it is the same each time.
fn credentials(options: &Options, name: Option<&Nickname>) -> Result<Credentials> {
    let Some(name) = name else { return Ok(Credentials { bot: true, ..Credentials::default() }) };
    let (profile, errors) = Profile::open(&options.data_dir()?);
    let Some(owner) = profile.credentials().identity else {
        bail!(errors.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    };
    Ok(Credentials {
        identity: Some(owner.of_bot(name)),
        nickname: Some(name.to_string()),
        bot: true,
    })
}

async fn play(client: &mut Headless, goal: Goal, seed: u64, args: &Args) -> Result<()> {
    let skill = match args.skill {
        Skill::Easy => arcade_games::Skill::Easy,
        Skill::Hard => arcade_games::Skill::Hard,
    };
    let bot = Bot { skill, seed, room: None };
    let queue = match &goal {
        Goal::Room(entry @ Entry::Quick(_)) => Some(entry.clone()),
        _ => None,
    };
    match goal {
        Goal::Room(entry) => client.enter(entry).await?,
        Goal::Tournament(_) if args.name.is_none() => {
            bail!("A tournament needs a nickname. Give one with --name.")
        }
        Goal::Tournament(id) => return tournament::play(client, bot, id).await,
    }
    client.warning.take().into_iter().for_each(|why| eprintln!("arcade: {why}"));
    if let Some(invite) = client.session.invite().filter(|_| matches!(args.mode, Mode::Host(_))) {
        writeln!(io::stdout(), "room {}\ninvite {}", invite.code, invite.link())?;
    }
    let players = match args.mode {
        Mode::Host(HostArgs { players, .. }) => Some(players.unwrap_or(2).into()),
        Mode::Join(_) | Mode::Quick => None,
    };
    match client.session.play().is_some_and(|play| play.spec().has_lobby()) {
        true => party::play(client, bot, args.rounds, players).await,
        false => duel::play(client, bot, args.rounds, queue).await,
    }
}

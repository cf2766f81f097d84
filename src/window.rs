//! The commands that open the window.

use std::net::SocketAddr;

use anyhow::{Error, Result, bail};
use arcade_client::Profile;
use arcade_client::desktop::{Desktop, Listener, Listening, LocalServer, Opening, Start};
use arcade_games::Setup;
use arcade_games::nightmare::{self, Difficulty, MazeFile};
use arcade_protocol::{PlayLink, ServerAddress};
use arcade_server::{Config, ListenError, Persistence, Server, Store};
use tokio::runtime::{self, Handle};

use crate::args::{Command, Options, ReplayCommand, password_variable};
use crate::embedded::{Embedded, LOOPBACK};
use crate::files;
use crate::stop::stop_signal;

/// The most notes on a maze file that one message has room for.
const MAZE_NOTES_SHOWN: usize = 8;

pub(crate) fn run(options: &Options, command: Option<Command>) -> Result<()> {
    let mut notes = Vec::new();
    let opening = opening(command, &mut notes)?;
    let desktop = Desktop::connect()?;
    let folder = options.data_dir()?;
    let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let (profile, errors) = Profile::open(&folder);
    let mut errors: Vec<String> = errors.iter().map(ToString::to_string).collect();
    if let Some((server, password)) = options.server.as_ref().zip(password_variable()?) {
        profile.keyring.lend(server, &password);
    }
    let owner = profile.credentials().identity.map(|identity| identity.key());
    let (embedded, stop) = runtime.block_on(async {
        let store = match Store::open(&folder).await {
            Ok(store) => store,
            Err(error) => {
                errors.insert(
                    0,
                    format!("{error} You can play, but this computer keeps nothing once you quit."),
                );
                Store::in_memory().await?
            }
        };
        let persistence = Persistence::CrashRecovery;
        let config = Config { owner, persistence, ..Config::default() };
        anyhow::Ok((Embedded::start(options, store, LOOPBACK, config).await?, stop_signal()?))
    })?;
    // Whoever names an address to listen on wants to host here, whatever their home server.
    let hosts_here = matches!(opening, Opening::Host(_)) && options.listen.is_some();
    let stored = Profile::home_server(&folder).ok().flatten().filter(|_| !hosts_here);
    let computer = Computer {
        server: embedded.server.clone(),
        address: embedded.address(),
        listen: options.listen(),
        runtime: runtime.handle().clone(),
    };
    let home = options.server.clone().or(stored);
    let mut start = Start::new(profile, home, computer, opening);
    start.errors.splice(..0, errors);
    start.notes.splice(..0, notes);
    let finish = async move {
        let embedded = embedded;
        embedded.server.shut_down().await;
    };
    let result = desktop.run(runtime.handle(), start, stop, finish);
    runtime.shutdown_background();
    Ok(result?)
}

fn opening(command: Option<Command>, notes: &mut Vec<String>) -> Result<Opening> {
    Ok(match command {
        Some(Command::Play { game, maze: None }) => Opening::Play(game),
        Some(Command::Play { game: Setup::Nightmare(_), maze: Some(file) }) => {
            let read = files::read_maze(&file)?;
            if files::link_in(&file).is_some() {
                return Ok(Opening::Link(read.fragment()));
            }
            let MazeFile { maze, notes: mut remarks, .. } = read;
            if remarks.len() > MAZE_NOTES_SHOWN {
                remarks.truncate(MAZE_NOTES_SHOWN);
                remarks.push("\"arcade maze check\" lists the rest.".into());
            }
            notes.extend((!remarks.is_empty()).then(|| remarks.join("\n")));
            Opening::Play(Setup::Nightmare(nightmare::Setup::custom(maze, Difficulty::default())))
        }
        Some(Command::Play { .. }) => {
            bail!("Only NIGHTMARE has mazes: use `arcade play nightmare --maze FILE`.")
        }
        Some(Command::Host { game, party }) => {
            Opening::Host(game.setup(party.then(Default::default)))
        }
        Some(Command::Join(invite)) => match PlayLink::find(&invite.text()) {
            Some(link) => {
                link.map(|it| Opening::Linked(Some(it.server), it.to)).map_err(Error::msg)?
            }
            None => Opening::Join(invite.parse()?),
        },
        Some(Command::Watch(invite)) => Opening::Watch(invite.parse()?),
        Some(Command::Replay(ReplayCommand::Watch { file })) => {
            Opening::Replay(Box::new(files::read_replay(&file)?.0))
        }
        _ => Opening::Menu,
    })
}

/// The server inside this process.
struct Computer {
    server: Server,
    address: ServerAddress,
    listen: SocketAddr,
    runtime: Handle,
}

impl LocalServer for Computer {
    fn address(&self) -> ServerAddress {
        self.address.clone()
    }

    fn listen(&self) -> Result<(Listening, Listener), String> {
        let listen = |address: SocketAddr| self.runtime.block_on(self.server.listen(address));
        let (listener, taken) = match listen(self.listen) {
            Err(ListenError::Taken(taken)) => {
                (listen(SocketAddr::new(taken.ip(), 0)), Some(taken.port()))
            }
            other => (other, None),
        };
        let listener = listener.map_err(|error| error.to_string())?;
        let port = listener.address().port();
        let note = taken.map(|taken| {
            format!(
                "Port {taken} is taken, perhaps by another Arcade, so this room uses port {port}."
            )
        });
        Ok((Listening { address: listener.public_address().clone(), note }, Box::new(listener)))
    }
}

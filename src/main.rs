//! The `arcade` program: arguments in, crates wired together, nothing else.

// A double click on Windows opens no console.
#![cfg_attr(all(feature = "window", not(test)), windows_subsystem = "windows")]

mod admin;
mod args;
mod bot;
mod console;
mod embedded;
mod files;
#[cfg(unix)]
mod line_ends;
mod log;
mod scores;
mod serve;
mod stop;
#[cfg(feature = "window")]
mod window;

use std::io;
use std::process::ExitCode;

use anyhow::Result;

use self::args::{Args, Command, MazeCommand, ReplayCommand};

fn main() -> ExitCode {
    console::attach();
    match run().map_err(args::with_password_advice) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as in `arcade scores | head`.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            console::complain(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    #[cfg(unix)]
    line_ends::remove()?;
    let Args { command, options } = Args::read();
    let level = match command {
        Some(Command::Serve(_)) => tracing::Level::INFO,
        _ => tracing::Level::ERROR,
    };
    let _log = log::start(options.log.unwrap_or(level), options.log_format);
    match command {
        Some(Command::Serve(serve)) => block_on(serve::run(&options, *serve)),
        Some(Command::Admin(admin)) => block_on(admin::run(&options, admin)),
        Some(Command::Scores(scores)) => block_on(scores::run(&options, scores)),
        Some(Command::Bot(bot)) => block_on(bot::run(&options, bot)),
        Some(Command::Replay(ReplayCommand::Verify { file, json })) => {
            files::verify_replay(&file, json)
        }
        Some(Command::Maze(MazeCommand::Check { file })) => files::check_maze(&file),
        #[cfg(feature = "window")]
        other => window::run(&options, other),
        #[cfg(not(feature = "window"))]
        _ => anyhow::bail!("This build has no window. Run `arcade serve`, or see `arcade --help`."),
    }
}

/// One thread is enough for the hub, and spares every message a wake-up across threads.
fn block_on(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

fn is_broken_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

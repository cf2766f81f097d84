//! What one guest's flood costs everybody else. `docs/contributors/performance.md` explains the
//! figures.

mod bystander;
#[path = "../load/client.rs"]
mod client;
mod flood;
// The load benchmark uses more of it than this does.
#[allow(dead_code)]
#[path = "../load/serving.rs"]
mod serving;
mod steps;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use serde_json::{Map, Value, json};
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::time::Instant;

use self::flood::{Flood, Flooders};
use self::serving::Serving;

/// Floods `arcade serve` over loopback, and prints how long bystanders waited as one line of JSON.
#[derive(Parser)]
struct Args {
    /// The floods to run, one after another [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    floods: Vec<Flood>,
    /// How long each lasts
    #[arg(long, default_value_t = 15, value_parser = clap::value_parser!(u64).range(5..=80))]
    seconds: u64,
    /// How many addresses a flood comes from
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=200))]
    addresses: u32,
    /// The server's program, to measure another build
    #[arg(long, default_value = env!("CARGO_BIN_EXE_arcade"))]
    program: PathBuf,
    /// Cargo passes this to a benchmark, and not to a test.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    if !cfg!(target_os = "linux") {
        eprintln!(
            "This benchmark needs Linux's /proc and loopback range, so nothing was measured."
        );
        return Ok(());
    }
    let args = match std::env::args().any(|arg| arg == "--bench") {
        true => Args::parse(),
        // As a test it runs one short flood. Test runners have their own flags.
        false if std::env::args().any(|arg| arg == "--list") => return Ok(()),
        false => Args::parse_from(["floods", "--floods", "tables", "--seconds", "5"]),
    };
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut report = Map::new();
    for &flood in if args.floods.is_empty() { Flood::value_variants() } else { &args.floods } {
        let name = flood.to_possible_value().context("no name")?.get_name().to_owned();
        let figures = measure(&args, flood).with_context(|| name.clone())?;
        eprintln!("{name}: {figures}");
        report.insert(name, figures);
    }
    println!("{}", Value::Object(report));
    Ok(())
}

fn runtime() -> Result<Runtime> {
    Ok(Builder::new_current_thread().enable_all().build()?)
}

fn measure(args: &Args, flood: Flood) -> Result<Value> {
    let (folder, flooding) = (tempfile::tempdir()?, runtime()?);
    let serve = || Serving::run(Command::new(&args.program).arg("serve"), folder.path());
    // The first start makes the database.
    drop(serve()?);
    let database = SqliteConnectOptions::new().filename(folder.path().join("arcade.db"));
    let mut db = flooding.block_on(database.connect())?;
    flooding.block_on(flood.prepare(&mut db))?;
    let serving = serve()?;
    let (server, idle_kb) = (serving.address, peak_kb(&serving)?);

    // The bystanders have a thread of their own, so that they do not wait for the flooders' code.
    let (end, (report, reported)) =
        (Instant::now() + Duration::from_secs(args.seconds), oneshot::channel());
    let standing_by = runtime()?;
    std::thread::spawn(move || {
        report.send(standing_by.block_on(async {
            tokio::try_join!(bystander::visit(server, end), bystander::duel(server, end))
        }))
    });
    let flooders = Flooders { server, addresses: args.addresses, messages: 0.into() };
    let (waits, gap) = flooding.block_on(async {
        tokio::select! {
            Err(error) = flooders.run(flood, &mut db) => Err(error.context("the flood failed")),
            measured = reported => measured?,
        }
    })?;
    ensure!(flooders.messages.get() > 0 || flood == Flood::Quiet, "there was no flood");
    Ok(json!({
        "sign_in_ms": waits.sign_in.as_millis(),
        "save_ms": waits.save.as_millis(),
        "load_ms": waits.load.as_millis(),
        "step_gap_ms": gap.as_millis(),
        "peak_growth_mb": (peak_kb(&serving)? - idle_kb) / 1024,
        "nicknames_refused": waits.nicknames_refused,
        "visits": waits.visits,
        "flood_messages": flooders.messages.get(),
    }))
}

/// The most resident memory that the server has had.
fn peak_kb(serving: &Serving) -> Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", serving.process.0.id()))?;
    let peak = status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next());
    Ok(peak.context("/proc has an unknown layout")?.parse()?)
}

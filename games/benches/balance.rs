//! How scripted players fare in TERM, RESCUE, DESCENT and the co-op games. The docs explain the figures.
//!
//! An argument such as `fleet` picks the lines whose name has it.

use arcade_games::team::{Deeds, Manner, play_run};
use arcade_games::{Agent, Dealer, Game, Setup, company, descent, fleet, rescue, term};
use serde_json::{Value, json};

/// Two hours at the fastest tick rate, which no run comes near.
const MAX_TICKS: u32 = 2 * 60 * 60 * 60;

/// The least, the median and the greatest of a figure, and its mean.
fn spread(games: &[Game], figure: impl Fn(&Game) -> i64) -> Value {
    let mut figures: Vec<i64> = games.iter().map(figure).collect();
    figures.sort_unstable();
    let mean = figures.iter().sum::<i64>() as f64 / figures.len() as f64;
    json!([figures[0], figures[figures.len() / 2], figures[figures.len() - 1], mean])
}

/// Plays and prints one line, unless an argument names others.
fn report(name: &str, seeds: u32, setup: &Setup, play: impl Fn(u32) -> Game) {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    if filter.is_none_or(|filter| name.contains(&filter)) {
        print(name, setup, &(0..seeds).map(play).collect::<Vec<_>>());
    }
}

fn report_solo<A: Agent>(name: &str, seeds: u32, setup: &Setup, agent: impl Fn() -> A) {
    report(name, seeds, setup, |seed| Dealer(seed).play(setup, &mut agent(), MAX_TICKS, |_| {}));
}

fn report_teams<A: Agent + 'static>(seeds: u32, setup: &Setup, agent: fn(Manner, u64) -> A) {
    for size in [2, 3, 4, 8] {
        for manner in [Manner::Helper, Manner::Loner, Manner::Newcomer] {
            report(&format!("{} of {size} {manner:?}", setup.rules().0), seeds, setup, |seed| {
                let seed = u64::from(seed);
                let agents = (0..size).map(|seat| Box::new(agent(manner, seed * 8 + seat)) as _);
                play_run(setup, seed, agents.collect(), MAX_TICKS, |_| {})
            });
        }
    }
}

fn print(name: &str, setup: &Setup, games: &[Game]) {
    let count = |holds: fn(&Game) -> bool| games.iter().filter(|game| holds(game)).count();
    let mut line = json!({
        "pilot": name,
        "ended": count(|game| game.placings().is_some()),
        "won": count(|game| game.placings().is_some_and(|it| it.winner().is_some())),
        "seconds": spread(games, |game| (game.record().time_ms / 1000).into()),
        "score": spread(games, |game| game.record().score.into()),
    });
    for name in games[0].record().extras.keys() {
        line[name] = spread(games, |game| game.record().extras[name].into());
    }
    if games[0].team().is_some() {
        let sum = |deed: fn(&Deeds) -> u16| {
            let members = |game: &Game| game.team().map(|team| team.members.to_vec());
            spread(games, |game| {
                members(game).iter().flatten().map(|it| i64::from(deed(&it.deeds))).sum()
            })
        };
        line["downs"] = sum(|it| it.downs);
        line["rescues"] = sum(|it| it.rescues);
        line["assists"] = sum(|it| it.assists);
    }
    if matches!(setup, Setup::Descent(_)) {
        line["dead_by_floor_3"] = count(|game| game.record().extras["floor"] <= 3).into();
    }
    println!("{line}");
}

fn main() {
    // `cargo test --all-targets` runs a benchmark without this argument, only to see that it works.
    let seeds = if std::env::args().any(|argument| argument == "--bench") { 100 } else { 1 };
    for setup in term::Setup::campaign().chain([term::Setup::Attack]) {
        report_solo(&format!("term {setup:?}"), seeds, &Setup::Term(setup), || term::Truant);
    }
    for style in [rescue::Style::Facer, rescue::Style::Rescuer, rescue::Style::Runner] {
        let setup = Setup::Rescue(rescue::Setup {});
        report_solo(&format!("rescue {style:?}"), seeds, &setup, || rescue::Captain::new(style));
    }
    for style in [descent::Style::Walker, descent::Style::Careful] {
        let setup = Setup::Descent(descent::Setup {});
        report_solo(&format!("descent {style:?}"), seeds, &setup, || descent::Dreamer(style));
    }
    report_teams(seeds, &Setup::Fleet(fleet::Setup {}), fleet::Wingman::new);
    report_teams(seeds, &Setup::Company(company::Setup {}), company::Companion::new);
}

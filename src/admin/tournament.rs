//! `arcade admin tournament` and `arcade admin organiser`.

use anyhow::Result;
use arcade_protocol::limits::TABLE_ROWS;
use arcade_protocol::{
    Bracket, Destination, Nickname, PlayLink, Tournament, TournamentAction, TournamentId,
    TournamentPlan,
};
use arcade_server::admin::Operator;

use crate::args::Options;

#[derive(clap::Subcommand)]
pub(crate) enum Organiser {
    /// Let the owner of a nickname open and run tournaments
    Add { nickname: Nickname },
    /// Take that right away
    Remove { nickname: Nickname },
    /// List who has it
    List,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Open a check-in, and print the link to share
    Open {
        #[arg(required = true)]
        title: Vec<String>,
        /// The most duels of a match: 1, 3, 5, 7 or 9
        #[arg(long, value_name = "N", default_value_t = TournamentPlan::default().best_of)]
        best_of: u8,
        /// How long a match waits for a player, who then forfeits it
        #[arg(long, value_name = "N", default_value_t = TournamentPlan::default().wait_seconds)]
        wait_seconds: u16,
    },
    /// List the latest tournaments
    List,
    /// Show who has checked in, or the bracket
    Show { id: i64 },
    /// Undo a player's check-in
    Remove { id: i64, nickname: String },
    /// Close the check-in, and start the first matches
    Start { id: i64 },
    /// Have a match played again
    Replay {
        id: i64,
        #[arg(value_name = "MATCH")]
        number: u8,
    },
    /// Set the result of a match
    Result {
        id: i64,
        #[arg(value_name = "MATCH")]
        number: u8,
        winner: String,
    },
    /// End a tournament with no champion
    Cancel { id: i64 },
}

impl Organiser {
    pub(super) async fn run(self, operator: Operator<'_>) -> Result<String> {
        Ok(match self {
            Self::Add { nickname } => operator.set_organiser(&nickname, true).await?,
            Self::Remove { nickname } => operator.set_organiser(&nickname, false).await?,
            Self::List => operator.organisers().await?,
        })
    }
}

impl Command {
    pub(super) async fn run(self, operator: Operator<'_>, options: &Options) -> Result<String> {
        let (id, ruling) = match self {
            Self::Open { title, best_of, wait_seconds } => {
                let plan = TournamentPlan { title: title.join(" "), best_of, wait_seconds };
                let id = operator.open_tournament(&plan).await?;
                let to = Destination::Tournament(id);
                let link = match options.public_url.clone().or(operator.address().await?) {
                    Some(server) => PlayLink { server, to }.url(),
                    None => {
                        format!("play{}, at the address of the server once it runs", to.query())
                    }
                };
                return Ok(format!("tournament {}\nlink {link}", id.0));
            }
            Self::List => {
                let tournaments = operator.tournaments(TABLE_ROWS).await?;
                return Ok(super::list(tournaments.iter().map(summary), "no tournaments"));
            }
            Self::Show { id } => return Ok(show(&operator.bracket(TournamentId(id)).await?)),
            Self::Remove { id, nickname } => (id, TournamentAction::Remove(nickname)),
            Self::Start { id } => (id, TournamentAction::Start),
            Self::Replay { id, number } => (id, TournamentAction::Replay(number)),
            Self::Result { id, number, winner } => (id, TournamentAction::Award { number, winner }),
            Self::Cancel { id } => (id, TournamentAction::Cancel),
        };
        Ok(operator.rule(TournamentId(id), &ruling).await?)
    }
}

fn summary(it: &Tournament) -> String {
    format!(
        "{}  {}  {}, best of {}: {}",
        it.id.0,
        it.opened.date(),
        it.plan.title,
        it.plan.best_of,
        it.status()
    )
}

fn show(bracket: &Bracket) -> String {
    let mut lines = vec![summary(&bracket.tournament)];
    if bracket.fixtures.is_empty() {
        lines
            .extend(bracket.entrants.iter().map(|it| format!("  {:4}  {}", it.rating, it.label())));
    }
    for round in bracket.rounds() {
        lines.push(bracket.round_name(round[0].round));
        lines.extend(round.iter().map(|fixture| format!("  {}", bracket.describe(fixture))));
    }
    lines.join("\n")
}

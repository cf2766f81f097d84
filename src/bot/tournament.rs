//! The bot in a tournament. It outlasts a restart of the server.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use arcade_client::{ConnectionError, Failure, Headless};
use arcade_protocol::{
    Bracket, Entry, Refusal, Request, Response, RoomCode, TournamentAction, TournamentId,
    TournamentStage,
};

use super::Bot;

const POLL_PERIOD: Duration = Duration::from_secs(1);
/// How long the bot tries to reach a server that has gone.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// Checks in unless it is in already, and plays until it is out or the tournament is over.
pub(super) async fn play(client: &mut Headless, bot: Bot, id: TournamentId) -> Result<()> {
    if ask(client, Request::Bracket(id)).await?.tournament.own.is_none() {
        let checked_in = ask(client, Request::Tournament(id, TournamentAction::CheckIn)).await;
        // The sign-in's warning names what is wrong with the nickname.
        client.warning.take().into_iter().for_each(|why| eprintln!("arcade: {why}"));
        checked_in?;
    }
    writeln!(io::stdout(), "checked in")?;
    let mut answered = Instant::now();
    loop {
        match ask(client, Request::Bracket(id)).await {
            Ok(bracket) => {
                if let Some(result) = final_result(&bracket) {
                    return Ok(writeln!(io::stdout(), "result: {result}")?);
                }
                // The next bracket tells whether a match that broke off is still to be played.
                if let Some(room) = bracket.own_room() {
                    play_match(client, bot, room).await.ok();
                }
                answered = Instant::now();
            }
            Err(failure) if is_transient(&failure) && answered.elapsed() < RECONNECT_TIMEOUT => {}
            Err(failure) => bail!(failure),
        }
        tokio::time::sleep(POLL_PERIOD).await;
    }
}

async fn ask(client: &mut Headless, request: Request) -> Result<Bracket, Failure> {
    match client.ask(request).await? {
        Response::Bracket(bracket) => Ok(*bracket),
        _ => {
            let why = "The server answered with something other than a bracket.";
            Err(Refusal::Invalid(why.into()).into())
        }
    }
}

fn is_transient(failure: &Failure) -> bool {
    matches!(
        failure,
        Failure::Connection(ConnectionError::Lost(_) | ConnectionError::Unreachable { .. })
            | Failure::Refused(Refusal::Storage(_) | Refusal::Limit(_))
    )
}

fn final_result(bracket: &Bracket) -> Option<String> {
    let (tournament, last) = (&bracket.tournament, bracket.own_fixture());
    match last.and_then(|last| Some((last.round, last.winner()?))) {
        Some((_, winner)) if Some(winner) == tournament.own => Some("champion".into()),
        Some((round, _)) => Some(format!("out ({})", bracket.round_name(round))),
        None if tournament.progress == TournamentStage::Cancelled => Some("cancelled".into()),
        None => tournament.own.is_none().then(|| "removed".into()),
    }
}

/// Plays in `room` until it closes.
async fn play_match(client: &mut Headless, mut bot: Bot, room: RoomCode) -> Result<(), Failure> {
    client.enter(Entry::Join(room)).await?;
    bot.seat(&mut client.session);
    client
        .until(|session, _| session.play().is_none_or(|play| play.closed().is_some()).then_some(()))
        .await
}

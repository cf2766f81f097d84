//! The co-op games over real sockets, with the real bots.

use crate::support::*;

#[test]
fn a_bots_team_starts_when_all_are_in_and_each_bot_prints_the_teams_score() {
    let (folder, server) =
        (tempfile::tempdir().unwrap(), Served::with("--lockstep --max-match-seconds 40"));
    for game in ["rescue", "descent"] {
        let bot = |words: &str| {
            Running::start(arcade(folder.path(), &["bot", "--seed", "1"]).args(words.split(' ')))
        };
        let mut host =
            bot(&format!("host --game {game} --players 3 --lockstep --server {}", server.host));
        host.line("room ");
        let join = format!("join {}", host.line("invite "));
        let scores = [host, bot(&join), bot(&join)].map(|mut bot| {
            let score: u32 = bot.line("result: team score ").parse().unwrap();
            assert!(bot.exit().success());
            score
        });
        assert!(scores[0] > 0 && scores == [scores[0]; 3], "{game}: {scores:?}");
    }
}

//! Teams' rankings and matches under SCORES.

use arcade_client::desktop::Opening;
use arcade_client::desktop::Position::*;
use arcade_protocol::{Secret, Timestamp};
use arcade_server::Config;
use arcade_server::sim::Simulated;

use crate::online::at_home_on_shared;
use crate::stage::Stage;
use crate::stage::server::{EPOCH, Server};
use crate::team_runs::{self, LONG_NAMES};

#[test]
fn teams_are_ranked_by_size_and_a_row_opens_its_replay() {
    let (folder, now) = (tempfile::tempdir().unwrap(), Timestamp(EPOCH));
    let runs: [(&[_], _, _); 5] = [
        (&LONG_NAMES, 123_450, true),
        (&["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"], 9800, true),
        (&["A", "B", "C", "D", "E", "F", "G", "李雷"], 700, true),
        (&["Ada", "Bo"], 900, true),
        (&["Ada", "Cy"], 50, false),
    ];
    team_runs::spool(folder.path(), now, &runs);
    let mut server = Server::new(|_| {});
    let data = Some(folder.path().to_owned());
    server.simulated = Simulated::open(data, Config::default(), Secret([1; 32]), now);
    let mut stage = Stage::around(server);
    stage.add(Opening::Menu, &at_home_on_shared("Zed"));

    stage.choose(&["SCORES", "Star Trek: FLEET"]);
    stage.says("Ada, Bo");
    stage.tap(&[ArrowLeft]);
    stage.until_title("trek-fleet-8");
    stage.says(&LONG_NAMES.join(", "));
    stage.looks_like("team-ranking");
    stage.tap(&[Escape]);
    stage.touch(&["All matches"]);
    stage.says("unranked fleet · score 50 · wave 12");
    stage.looks_like("team-history");
    stage.touch(&["Bests and rankings"]);
    stage.choose(&["Star Trek: FLEET", "Ada, Bo"]);
    stage.until_title("replay");
    assert!(!stage.title().contains("error"));
}

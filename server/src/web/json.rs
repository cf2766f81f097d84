//! What the API says of each thing. `openapi.json` describes it.

use arcade_protocol::{
    Best, Bracket, BracketMatch, Career, Competitor, LiveMatch, NamedRun, Page, PastMatch,
    PastPlayer, Player, Rivalry, RunId, Standing, Table, TeamResult, Timestamp, Tournament,
};
use serde_json::{Value, json};

/// The way from the URL that was asked for to `/api/v1/`, so that links hold behind any proxy.
#[derive(Clone, Copy)]
pub(super) struct Links(&'static str);

impl Links {
    /// For a route such as `boards`.
    pub(super) const OF_LIST: Self = Self("");
    /// For a route such as `boards/{board}`.
    pub(super) const OF_ITEM: Self = Self("../");

    fn replay(self, run: RunId, is_kept: bool) -> Value {
        is_kept.then(|| format!("{}replays/{}", self.0, run.0)).into()
    }

    pub(super) fn table(self, table: &Table) -> Value {
        let mut json = table.to_json();
        for (index, row) in table.rows.iter().enumerate() {
            let url = row.replay_route().map(|route| format!("{}{route}", self.0));
            json["rows"][index]["replay_url"] = url.into();
        }
        json
    }

    pub(super) fn run(self, run: &NamedRun) -> Value {
        json!({
            "id": run.id.0,
            "board": run.board,
            "nickname": run.nickname,
            "score": run.record.score,
            "time_ms": run.record.time_ms,
            "extras": run.record.extras,
            "date": run.finished.to_string(),
            "replay_url": self.replay(run.id, run.has_replay),
        })
    }

    pub(super) fn past_match(self, played: &PastMatch) -> Value {
        let player = |player: &PastPlayer| {
            json!({
                "nickname": player.name,
                "guest": !player.is_owned,
                "bot": player.bot,
                "seat": player.seat.index(),
                "place": player.place,
                "rating": player.rating.map(|(points, _)| points),
                "change": player.rating.map(|(_, change)| change),
            })
        };
        let team = |TeamResult { board, record }: &TeamResult| json!({ "board": board, "score": record.score, "extras": record.extras });
        json!({
            "id": played.id.0,
            "game": played.game,
            "date": played.finished.to_string(),
            "time_ms": played.time_ms,
            "cause": played.cause,
            "rated": played.is_rated(),
            "players": played.players.iter().map(player).collect::<Value>(),
            "team": played.team.as_ref().map(team),
            "replay_url": played.has_replay.then(|| format!("{}matches/{}/replay", self.0, played.id.0)),
        })
    }

    pub(super) fn career(self, career: &Career) -> Value {
        let point =
            |(at, points): &(Timestamp, i16)| json!({ "date": at.to_string(), "rating": points });
        let rival = |Rivalry { nickname, wins, losses, draws }: &Rivalry| json!({ "nickname": nickname, "wins": wins, "losses": losses, "draws": draws });
        let best = |best: &Best| {
            json!({
                "id": best.run.0,
                "board": best.board,
                "score": best.record.score,
                "time_ms": best.record.time_ms,
                "extras": best.record.extras,
                "replay_url": self.replay(best.run, best.has_replay),
            })
        };
        json!({
            "nickname": career.nickname,
            "rating": career.standing.as_ref().map(|standing| standing.rating.points),
            "matches": career.matches,
            "standing": career.standing.as_ref().map(standing),
            "graph": career.graph.iter().map(point).collect::<Value>(),
            "bests": career.bests.iter().map(best).collect::<Value>(),
            "recent": career.recent.iter().map(|it| self.past_match(it)).collect::<Value>(),
            "head_to_head": career.rivals.iter().map(rival).collect::<Value>(),
            "streak": career.streak,
            "achievements": career.achievements,
        })
    }
}

pub(super) fn standing(standing: &Standing) -> Value {
    json!({
        "rank": standing.rank,
        "nickname": standing.nickname,
        "ladder": standing.ladder,
        "rating": standing.rating.points,
        "deviation": standing.rating.deviation,
        "provisional": standing.rating.is_provisional(),
        "games": standing.games,
    })
}

pub(super) fn live(live: &LiveMatch) -> Value {
    let player = |player: &Player| json!({ "nickname": player.name, "bot": player.bot });
    json!({
        "code": live.code,
        "game": live.game,
        "players": live.players.iter().map(player).collect::<Value>(),
        "seconds": live.seconds,
        "spectators": live.spectators,
    })
}

pub(super) fn tournament(tournament: &Tournament) -> Value {
    json!({
        "id": tournament.id.0,
        "title": tournament.plan.title,
        "date": tournament.opened.to_string(),
        "state": tournament.progress,
        "best_of": tournament.plan.best_of,
        "wait_seconds": tournament.plan.wait_seconds,
        "players": tournament.players,
        "champion": tournament.champion,
    })
}

pub(super) fn bracket(bracket: &Bracket) -> Value {
    let seed = |place: Option<u8>| place.map(|place| place + 1);
    let entrant = |(place, entrant): (u8, &Competitor)| {
        let seed = seed(Some(place)).filter(|_| !bracket.fixtures.is_empty());
        json!({ "seed": seed, "nickname": entrant.nickname, "bot": entrant.bot, "rating": entrant.rating })
    };
    let pairing = |pairing: &BracketMatch| {
        json!({
            "number": pairing.number,
            "round": pairing.round,
            "seeds": pairing.sides.map(seed),
            "wins": pairing.score.wins,
            "winner": seed(pairing.winner()),
            "decision": pairing.score.winner.map(|(_, how)| how),
            "room": pairing.room,
        })
    };
    json!({
        "tournament": tournament(&bracket.tournament),
        "entrants": (0..).zip(&bracket.entrants).map(entrant).collect::<Value>(),
        "matches": bracket.fixtures.iter().map(pairing).collect::<Value>(),
    })
}

pub(super) fn page<T>(name: &str, page: &Page<T>, item: impl Fn(&T) -> Value) -> Value {
    json!({ name: page.items.iter().map(item).collect::<Value>(), "more": page.more })
}

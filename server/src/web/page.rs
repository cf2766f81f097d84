//! The page at `/`: how to play, and the matches and rankings that there are. Its links are
//! relative, so that a proxy can serve it from a folder.

use std::sync::Arc;

use arcade_games::team::TeamBoards;
use arcade_games::{Board, Contest, Target};
use arcade_protocol::{
    BoardId, Daily, Day, Ladder, LiveMatch, Nickname, PastMatch, Period, Row, ServerAddress,
    Standing, Table, Tournament,
};
use askama::Template;
use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::art::Picture;
use super::error::HttpError;
use super::error_page::ErrorPage;
use super::parameters::Parameters;
use super::play::BUILD;
use super::player_link::PlayerLink;
use super::view::View;
use super::{Context, player};
use crate::engine::Engine;
use crate::store::Selection;

const STYLE: &str = include_str!("style.css");
const ASSET_CACHING: &str = "max-age=3600";
/// The rows of a page that shows one board.
const PAGE_ROWS: u32 = 25;
/// The rows of the ladder, the latest matches, and each daily's rows on the whole page.
const GLANCE_ROWS: u32 = 10;
const DAILY_ROWS: u32 = 5;
/// The most tournaments on the page, and for how long a finished one stays.
const TOURNAMENTS: u32 = 3;
const CHAMPION_DAYS: i32 = 7;
/// Stands in a command when the server does not know its own address.
const UNKNOWN_ADDRESS: &str = "ADDRESS";

pub(super) fn routes() -> Router<Arc<Engine>> {
    let asset = |kind, body: String| {
        get(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, ASSET_CACHING)], body))
    };
    Router::new()
        .route("/", get(page))
        .route("/style.css", asset("text/css; charset=utf-8", STYLE.into()))
        .route("/icon.svg", asset("image/svg+xml", Picture::sprite("cabinet").to_string()))
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    address: Option<ServerAddress>,
    download_url: Option<String>,
    name: Option<String>,
    /// The message of the day, and any announcement.
    news: Vec<String>,
    tournaments: Vec<Tournament>,
    view: View,
    cards: Vec<Card>,
    matches: Vec<LiveMatch>,
    /// What only the whole page has.
    overview: Option<Overview>,
    today: Day,
    /// Why a search has found nothing.
    notice: Option<String>,
}

struct Overview {
    daily: Daily,
    cards: Vec<Card>,
    /// Those that list somebody, each with its title.
    ladders: Vec<(&'static str, Vec<Standing>)>,
    recent: Vec<PastMatch>,
}

/// A table, and how its game lays it out.
struct Card {
    board: &'static Board,
    daily: Option<Day>,
    table: Table,
}

async fn page(cx: Context, uri: Uri, parameters: Parameters) -> Response {
    let announcement = cx.engine.follower.announcement(cx.engine.clock.now());
    let mut page = Page {
        address: super::address(&cx),
        download_url: cx.engine.config.download_url.clone(),
        name: cx.engine.config.name.clone(),
        news: announcement.into_iter().chain(cx.engine.config.motd.clone()).collect(),
        tournaments: Vec::new(),
        view: View::default(),
        cards: Vec::new(),
        matches: cx.engine.cluster.live_matches(),
        overview: None,
        today: Day::of(cx.now()),
        notice: None,
    };
    let status = match page.fill(&cx, parameters).await {
        Ok(()) => StatusCode::OK,
        // The search's form stays, for another go.
        Err(error) if page.board().is_some() && page.view.rows.around.is_some() => {
            page.notice = Some(error.message);
            error.status
        }
        Err(error) => return ErrorPage::of(&uri, error).into_response(),
    };
    (status, Html(page.to_string())).into_response()
}

impl Page {
    /// Unknown parameters pass, since other sites add their own to links.
    async fn fill(&mut self, cx: &Context, mut parameters: Parameters) -> Result<(), HttpError> {
        self.view = View::read(parameters.take("board")?, &mut parameters)?;
        if self.view.board.is_some() {
            self.view.rows.limit.get_or_insert(PAGE_ROWS);
        }
        self.cards = Card::all(self.view.tables_with_teams(cx).await?);
        if self.view.board.is_none() {
            self.cards.retain(Card::has_rows);
            let day = parameters.parsed("daily")?;
            self.overview = Some(Overview::read(cx, day).await?);
            let newest = cx.reader().await.tournaments(0, TOURNAMENTS).await?;
            let newest = newest.items.iter().map(|it| it.summary(None));
            let is_news = |it: &Tournament| {
                it.progress.is_open()
                    || (it.champion.is_some()
                        && Day::of(it.opened).plus(CHAMPION_DAYS) >= self.today)
            };
            self.tournaments = newest.filter(is_news).collect();
        }
        Ok(())
    }

    /// The server's address, as one word for a shell.
    fn argument(&self) -> String {
        let address = self.address.as_ref().map_or(UNKNOWN_ADDRESS.into(), ToString::to_string);
        // A shell may take the brackets of an IPv6 address for a pattern.
        let quote = if address.contains('[') { "\"" } else { "" };
        format!("{quote}{address}{quote}")
    }

    fn title(&self) -> String {
        let name = self.name.as_deref().unwrap_or(super::UNNAMED);
        format!("{name} - {}", self.board().map_or("Scores".into(), BoardId::title))
    }

    /// Whether nobody is in any ranking, so that no other period has more to show.
    fn has_no_runs(&self) -> bool {
        let rows = &self.view.rows;
        self.overview.is_some()
            && self.cards.is_empty()
            && (rows.period, rows.offset) == (Period::All, 0)
    }

    /// How many solo rankings are left out for being empty.
    fn left_out(&self) -> usize {
        let shown = self.cards.iter().filter(|card| !card.board.is_for_teams()).count();
        self.overview.as_ref().map_or(0, |_| arcade_games::boards().count() - shown)
    }

    /// The board that the page is about, if it is about one that exists.
    fn board(&self) -> Option<BoardId> {
        BoardId::find(self.view.board.as_deref()?)
    }

    fn link(&self, period: Period, date: Option<Day>) -> String {
        let board = self.board().map(|board| format!("board={board}&")).unwrap_or_default();
        format!("?{board}period={}{}#scores", period.name(), date_parameter(date))
    }

    /// The day or the week that shows, and the links to the one before and the one after.
    fn calendar(&self) -> Option<(String, String, Option<String>)> {
        let (period, day) = (self.view.rows.period, self.view.date.unwrap_or(self.today));
        let (first, days, prefix) = match period {
            Period::All => return None,
            Period::Week => (day.monday(), 7, "Week of "),
            Period::Day => (day, 1, ""),
        };
        let later = Some(first.plus(days)).filter(|&later| later <= self.today);
        let link = |date: Day| self.link(period, Some(date));
        Some((format!("{prefix}{first}"), link(first.plus(-days)), later.map(link)))
    }

    /// The link to all the rows of `card`.
    fn whole(&self, card: &Card) -> String {
        let date = date_parameter(self.view.date.filter(|_| card.daily.is_none()));
        format!("?board={}&period={}{date}", card.table.board, card.table.period.name())
    }

    /// The links to the rows above and below those of `card`.
    fn neighbours(&self, card: &Card) -> (Option<String>, Option<String>) {
        let limit = self.view.rows.limit.unwrap_or(PAGE_ROWS);
        let above = card.table.rows.first().map_or(self.view.rows.offset, |row| row.rank - 1);
        let link =
            |offset: u32| format!("{}&limit={limit}&offset={offset}#scores", self.whole(card));
        let below = card.table.rows.last().filter(|_| card.table.more);
        ((above > 0).then(|| link(above.saturating_sub(limit))), below.map(|row| link(row.rank)))
    }

    /// If the page is about a board of teams: each size of team, its link, and whether it shows.
    fn sizes(&self) -> Vec<(usize, String, bool)> {
        let Some(BoardId { layout, .. }) = self.board() else { return Vec::new() };
        let (period, date) = (self.view.rows.period.name(), date_parameter(self.view.date));
        let size = |(size, board): (usize, &Board)| {
            (size, format!("?board={}&period={period}{date}#scores", board.id), board == layout)
        };
        let game = TeamBoards::ALL.iter().find(|game| game.boards.contains(layout));
        game.map_or(Vec::new(), |game| (2..).zip(&game.boards).map(size).collect())
    }

    /// Whether this row has the name that the visitor looked for.
    fn is_sought(&self, row: &Row) -> bool {
        let sought = self.view.rows.around.as_deref().and_then(|it| it.parse::<Nickname>().ok());
        sought.is_some_and(|sought| {
            row.names().any(|name| Nickname::are_alike(sought.as_str(), name))
        })
    }
}

fn date_parameter(date: Option<Day>) -> String {
    date.map(|date| format!("&date={date}")).unwrap_or_default()
}

impl Overview {
    async fn read(cx: &Context, day: Option<Day>) -> Result<Self, HttpError> {
        let now = cx.now();
        let daily = cx.reader().await.daily(day, None, now).await?;
        let mut view = View::default();
        view.rows.limit = Some(DAILY_ROWS);
        let boards = daily.courses.iter().map(|course| course.board.clone()).collect();
        let mut cards = Card::all(view.tables_of(boards, cx).await?);
        cards.retain(Card::has_rows);
        let mut ladders = Vec::new();
        for (ladder, title) in [(Ladder::People, "Duel ranking"), (Ladder::Bots, "Bot ranking")] {
            let standings = cx.reader().await.ladder(ladder, 0, GLANCE_ROWS, now).await?.items;
            ladders.extend((!standings.is_empty()).then_some((title, standings)));
        }
        let recent = cx.reader().await.history(Selection::Public, None, 0, GLANCE_ROWS).await?;
        Ok(Self { daily, cards, ladders, recent: recent.items })
    }
}

impl Card {
    fn all(tables: Vec<Table>) -> Vec<Self> {
        let card = |table: Table| {
            let BoardId { layout, daily } = BoardId::find(&table.board)?;
            Some(Self { board: layout, daily, table })
        };
        tables.into_iter().filter_map(card).collect()
    }

    fn has_rows(&self) -> bool {
        !self.table.rows.is_empty()
    }

    fn targets(&self) -> Vec<Target> {
        Contest(self.board.id).targets()
    }
}

/// A board's id is its game's name, and after a hyphen what tells it from the game's others.
pub(super) fn game_of(board: &Board) -> &'static str {
    board.id.split('-').next().unwrap_or_default()
}

/// The tables of a match's game. The list of matches names no version, so they are the newest one's.
fn boards_of(live: &LiveMatch) -> &'static [Board] {
    let rules = arcade_games::RULES.iter().rfind(|(name, _)| *name == live.game);
    rules.map_or(&[], |&rules| arcade_games::boards_of(rules))
}

/// The game whose picture and colour a match has.
fn game(live: &LiveMatch) -> &str {
    let board = boards_of(live).first().or(TeamBoards::of(&live.game).map(|it| &it.boards[0]));
    board.map_or(&live.game, |board| game_of(board))
}

/// The game's title, and the rest of the board's.
fn titles(board: &Board) -> (&'static str, &'static str) {
    board.title.split_once(": ").unwrap_or((board.title, ""))
}

/// A game with no table goes by the name of its rules.
fn game_title(live: &LiveMatch) -> String {
    if let Some(game) = TeamBoards::of(&live.game) {
        return game.title.into();
    }
    let (initial, rest) = live.game.split_at_checked(1).unwrap_or_default();
    match boards_of(live) {
        [] => initial.to_uppercase() + rest,
        [board] => board.title.into(),
        [board, ..] => titles(board).0.into(),
    }
}

/// What stands between the names of a match's players.
fn conjunction(live: &LiveMatch) -> &'static str {
    if TeamBoards::of(&live.game).is_some() { "+" } else { "vs" }
}

fn clock(live: &LiveMatch) -> String {
    format!("{}:{:02}", live.seconds / 60, live.seconds % 60)
}

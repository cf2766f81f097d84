//! Each request that the screens make, with the type of its answer.

use arcade_protocol::{
    About, Bracket, Career, Daily, Day, HistoryQuery, Ladder, LiveMatch, MatchId, NamedRun, Page,
    PairingCode, PastMatch, Request, Response, RunId, RunRank, SaveId, Shelf, Standing, Table,
    TableQuery, Token, Tournament, TournamentAction, TournamentId, TournamentPlan,
};

/// A request whose answer is a `T`.
pub(crate) struct TypedRequest<T> {
    pub(super) request: Request,
    /// `None` for a response of another kind, which only a faulty server gives.
    pub(super) read: fn(Response) -> Option<T>,
}

impl<T> Clone for TypedRequest<T> {
    fn clone(&self) -> Self {
        Self { request: self.request.clone(), read: self.read }
    }
}

/// Each entry is a function's signature, its request, and the variant of `Response` that answers it.
macro_rules! requests {
    ($($name:ident($($arg:ident: $kind:ty),*) -> $answer:ty = $request:expr => $variant:ident;)+) => {$(
        pub(crate) fn $name($($arg: $kind),*) -> TypedRequest<$answer> {
            let read = |response| if let Response::$variant(it) = response { Some(it) } else { None };
            TypedRequest { request: $request, read }
        }
    )+};
}

requests! {
    about() -> Box<About> = Request::About => About;
    shelf() -> Shelf = Request::Shelf => Shelf;
    discard(save: SaveId) -> Shelf = Request::Discard(save) => Shelf;
    skip_name(run: Token) -> Shelf = Request::SkipName(run) => Shelf;
    name_run(run: Token, nickname: String) -> RunRank = Request::Name { run, nickname } => Placed;
    team_rank(board: String) -> RunRank = Request::TeamRank(board) => Placed;
    table(query: TableQuery) -> Table = Request::Table(query) => Table;
    past_table(query: TableQuery, day: Day) -> Table = Request::PastTable(query, day) => Table;
    daily(day: Option<Day>) -> Daily = Request::Daily(day) => Daily;
    run(id: RunId) -> NamedRun = Request::Run(id) => Run;
    replay(id: RunId) -> Vec<u8> = Request::Replay(id) => Replay;
    match_replay(id: MatchId) -> Vec<u8> = Request::MatchReplay(id) => Replay;
    live_matches() -> Vec<LiveMatch> = Request::Matches => Matches;
    history(query: HistoryQuery) -> Page<PastMatch> = Request::History(query) => History;
    career(nickname: String) -> Box<Career> = Request::Career(nickname) => Career;
    ladder(ladder: Ladder, offset: u32, limit: u32) -> Page<Standing>
        = Request::Ladder { ladder, offset, limit } => Ladder;
    pairing_code() -> PairingCode = Request::PairingCode => PairingCode;
    tournaments() -> Vec<Tournament> = Request::Tournaments => Tournaments;
    open_tournament(plan: TournamentPlan) -> Box<Bracket> = Request::OpenTournament(plan) => Bracket;
    bracket(id: TournamentId) -> Box<Bracket> = Request::Bracket(id) => Bracket;
    act_on_tournament(id: TournamentId, action: TournamentAction) -> Box<Bracket>
        = Request::Tournament(id, action) => Bracket;
}

/// The answer is the nickname that the other device goes by.
pub(crate) fn pair(code: PairingCode) -> TypedRequest<Option<String>> {
    let read = |it| if let Response::Paired { nickname } = it { Some(nickname) } else { None };
    TypedRequest { request: Request::Pair(code), read }
}

pub(crate) fn check_nickname(nickname: String) -> TypedRequest<()> {
    check(Request::CheckNickname(nickname))
}

pub(crate) fn check_pairing(code: PairingCode) -> TypedRequest<()> {
    check(Request::CheckPairing(code))
}

fn check(request: Request) -> TypedRequest<()> {
    TypedRequest { request, read: |response| (response == Response::Done).then_some(()) }
}

//! A player's page: their rating and rivals, their matches, and their bests.

use arcade_protocol::{Best, BoardId, Career, HistoryScope, Ladder, Request, Response, printable};

use super::RunPage;
use super::history::History;
use crate::draw::{Canvas, DIM, EDGE, INK, Point, Rect, Style, TEXT};
use crate::ui::remote::Query;
use crate::ui::widgets::{
    Cursor, Hints, ListRow, draw_badge, notice, page, panel, show_list, tab_bar,
};
use crate::ui::{Screen, Ui};

const TABS: [&str; 3] = ["Overview", "Matches", "Bests"];
const RATING: Rect = Rect::new(24, 52, 330, 150);
const RIVALS: Rect = Rect::new(362, 52, 254, 150);
const RECENT: Rect = Rect::new(24, 209, 592, 74);
const BADGES: Rect = Rect::new(24, 290, 592, 48);
const BADGE_STEP: i32 = 17;
const NO_NICKNAME: &str = "A page belongs to a nickname. Choose one under SETTINGS.";

#[derive(Default)]
pub(super) struct CareerPage {
    nickname: Option<String>,
    /// Whether the player came for their own page. A guest has none, but still has matches.
    is_own: bool,
    tab: usize,
    query: Query,
    career: Option<Box<Career>>,
    history: Option<History>,
    cursor: Cursor,
}

impl CareerPage {
    pub(super) fn new(ui: &mut Ui, nickname: String) -> Self {
        let query = Query::new(ui, &[Request::Career(nickname.clone())]);
        Self { nickname: Some(nickname), query, ..Self::default() }
    }

    pub(super) fn own(ui: &mut Ui) -> Self {
        let page = ui.settings().nickname.clone().map(|nickname| Self::new(ui, nickname));
        Self { is_own: true, ..page.unwrap_or_default() }
    }

    fn whose(&self) -> HistoryScope {
        let is_own = self.is_own || self.career.as_ref().is_some_and(|career| career.is_own);
        self.nickname.clone().filter(|_| !is_own).map_or(HistoryScope::Own, HistoryScope::Nickname)
    }
}

/// A panel with a heading, which a touch screen repeats with `words`. Gives its inside.
fn card(canvas: &mut Canvas, area: Rect, heading: &str, words: &str) -> Rect {
    panel(canvas, area, EDGE);
    canvas.text(area.x + 8, area.y + 7, heading, Style::small(DIM));
    canvas.content.describe((0, 0), &format!("{heading}\n{words}"));
    area.inset(8).below(13)
}

fn draw_rating(canvas: &mut Canvas, career: &Career) {
    let Some(standing) = &career.standing else {
        let area = card(canvas, RATING, "RATING", "");
        let words = "No rated duel yet. A quick match between two nicknames is rated, and so is a \
                     hosted duel when both agree.";
        canvas.paragraph(area.below(30), words, Style::small(DIM).centred());
        return;
    };
    let rank = match standing.rank {
        Some(rank) => format!("rank {rank}"),
        None if standing.rating.is_provisional() => "provisional".into(),
        None => "not listed".into(),
    };
    let (gold, facts) = (canvas.hues.gold, format!("{rank} · rated duels: {}", standing.games));
    let heading = if standing.ladder == Ladder::Bots { "RATING AMONG BOTS" } else { "RATING" };
    let area = card(canvas, RATING, heading, &format!("{} · {facts}", standing.rating));
    canvas.text(area.x, area.y, &standing.rating.to_string(), Style::heading(gold, 3));
    canvas.text(area.right(), area.y + 12, &facts, Style::small(TEXT).right());
    let graph = Rect { x: area.x + 30, w: area.w - 30, ..area.below(30) };
    let (inner, axis) = (graph.inset(4), Style::small(DIM).right());
    let (points, [low, high]) = career.plot((inner.w, inner.h));
    let place = |&(x, y): &(i32, i32)| Point::new((inner.x + x) as f32, (inner.y + y) as f32);
    canvas.fill(graph, INK);
    let Some(last) = points.last() else { return };
    canvas.text(graph.x - 4, graph.y, &high.to_string(), axis);
    canvas.text(graph.x - 4, graph.bottom() - 7, &low.to_string(), axis);
    for pair in points.windows(2) {
        canvas.line(place(&pair[0]), place(&pair[1]), 2.0, gold, 1.0);
    }
    canvas.disc(place(last), 3.0, TEXT, 1.0);
}

fn draw_rivals(canvas: &mut Canvas, career: &Career) {
    let rivals = career.rivals.iter().map(|it| {
        let tally = format!("{} - {} - {}", it.wins, it.draws, it.losses);
        (printable(&it.nickname), tally, it.wins.cmp(&it.losses))
    });
    let words: String =
        rivals.clone().map(|(name, tally, _)| format!("{name}: {tally}\n")).collect();
    let area = card(canvas, RIVALS, "HEAD TO HEAD: WON - DRAWN - LOST", &words);
    for (index, (name, tally, lead)) in (0..5).zip(rivals) {
        let y = area.y + 4 + 23 * index;
        let color = [canvas.hues.red.lighter(), TEXT, canvas.hues.green][(lead as i8 + 1) as usize];
        let taken = canvas.text(area.right(), y + 4, &tally, Style::small(color).right());
        canvas.text(area.x, y, &name, Style::name(TEXT).at_most(area.w - taken - 8));
    }
}

fn draw_overview(ui: &mut Ui, career: &Career) {
    let canvas = &mut ui.canvas;
    draw_rating(canvas, career);
    draw_rivals(canvas, career);
    let area =
        card(canvas, RECENT, &format!("RECENT MATCHES · {} PUBLIC IN ALL", career.matches), "");
    for (index, played) in (0..3).zip(&career.recent) {
        let y = area.y - 2 + 17 * index;
        let taken = canvas.text(area.right(), y + 4, &played.kind(), Style::small(DIM).right());
        canvas.text(area.x, y, &played.headline(), Style::name(TEXT).at_most(area.w - taken - 8));
    }
    let (earned, all) = (career.achievements.len(), arcade_games::achievements().count());
    let heading = format!("ACHIEVEMENTS: {earned} OF {all} · DAILY STREAK: {}", career.streak);
    let area = card(canvas, BADGES, &heading, "");
    let known =
        arcade_games::achievements().filter(|it| career.achievements.iter().any(|id| id == it.id));
    let step = BADGE_STEP.min(area.w / earned.clamp(1, all) as i32);
    for (index, achievement) in (0..).zip(known) {
        draw_badge(ui, (area.x + 8 + step * index, area.y + 10), achievement.id, 1, true);
    }
}

fn show_bests(ui: &mut Ui, area: Rect, cursor: &mut Cursor, bests: &[Best]) {
    let row = |best: &Best| {
        let board = BoardId::find(&best.board);
        let columns = board.iter().flat_map(|board| board.layout.columns);
        let cells: Vec<_> =
            columns.map(|it| format!("{} {}", it.heading(), it.cell(&best.record))).collect();
        ListRow::new("", board.map_or(printable(&best.board), BoardId::title), cells.join(" · "))
    };
    let rows: Vec<ListRow> = bests.iter().map(row).collect();
    if let Some(index) = show_list(ui, cursor, area, &rows, ui.hues().green) {
        ui.open(|ui| RunPage::new(ui, bests[index].run));
    }
}

impl Screen for CareerPage {
    fn update(&mut self, ui: &mut Ui) {
        if let Some(Response::Career(career)) = self.query.answer(ui) {
            self.career = Some(career);
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let green = ui.hues().green;
        // A blank heading still gets its underline. The name is drawn there in the font for names.
        let (area, mut hints) = (page(ui, " ", green), Hints::bar(ui));
        let name = self.career.as_ref().map(|career| &career.nickname).or(self.nickname.as_ref());
        let name = printable(name.map_or("Guest", String::as_str));
        ui.canvas.text(area.x, 19, &name, Style::name(green).at_most(400));
        ui.output.title = format!("player - {name} - {}", TABS[self.tab].to_lowercase());
        match (self.tab, &self.career) {
            (1, _) => {
                let whose = self.whose();
                let history = self.history.get_or_insert_with(|| History::new(ui, whose));
                history.show(ui, area, &mut hints);
            }
            (_, None) => notice(ui, area, &self.query, NO_NICKNAME),
            (0, Some(career)) => draw_overview(ui, career),
            (_, Some(career)) if career.bests.is_empty() => {
                notice(ui, area, &self.query, "No run in an all-time table yet.")
            }
            (_, Some(career)) => show_bests(ui, area, &mut self.cursor, &career.bests),
        }
        self.tab = tab_bar(ui, &mut hints, &TABS, self.tab, green).unwrap_or(self.tab);
        hints.back(ui);
    }
}

//! A player's career at a glance: their rating, rivals, latest matches and achievements.

use arcade_protocol::{Career, Ladder, Rivalry, printable};

use crate::draw::{Canvas, DIM, EDGE, INK, Point, Rect, Role, Style, TEXT};
use crate::ui::Ui;
use crate::ui::widgets::{draw_badge, panel};

const RATING: Rect = Rect::new(24, 52, 330, 150);
const RIVALS: Rect = Rect::new(362, 52, 254, 150);
const RECENT: Rect = Rect::new(24, 209, 592, 74);
const BADGES: Rect = Rect::new(24, 290, 592, 48);
const BADGE_STEP: i32 = 17;

/// Draws a panel with a heading, and then its inside with `draw`.
fn card(ui: &mut Ui, area: Rect, heading: &str, draw: impl FnOnce(&mut Ui, Rect)) {
    panel(&mut ui.canvas, area, EDGE);
    ui.block(Role::Text, |ui| {
        ui.canvas.text(area.x + 8, area.y + 7, heading, Style::small(DIM));
        draw(ui, area.inset(8).below(13));
    });
}

fn draw_rating(canvas: &mut Canvas, area: Rect, career: &Career) {
    let Some(standing) = &career.standing else {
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

    canvas.text(area.x, area.y, &standing.rating.to_string(), Style::heading(gold, 3));
    canvas.text(area.right(), area.y + 12, &facts, Style::small(TEXT).right());
    let graph = Rect { x: area.x + 30, w: area.w - 30, ..area.below(30) };
    let (inner, axis) = (graph.inset(4), Style::small(DIM).right().decoration());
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

fn draw_rivals(canvas: &mut Canvas, area: Rect, rivals: &[Rivalry]) {
    if rivals.is_empty() {
        canvas.paragraph(
            area.below(30),
            "No duel against a nickname yet.",
            Style::small(DIM).centred(),
        );
    }
    for (index, rival) in (0..5).zip(rivals) {
        let (y, tally) = (
            area.y + 4 + 23 * index,
            format!("{} - {} - {}", rival.wins, rival.draws, rival.losses),
        );
        let lead = rival.wins.cmp(&rival.losses);
        let color = [canvas.hues.red.lighter(), TEXT, canvas.hues.green][(lead as i8 + 1) as usize];
        let taken = canvas.text(area.right(), y + 4, &tally, Style::small(color).right());
        canvas.text(
            area.x,
            y,
            &printable(&rival.nickname),
            Style::name(TEXT).at_most(area.w - taken - 8),
        );
    }
}

pub(super) fn draw_career(ui: &mut Ui, career: &Career) {
    let is_bot = career.standing.as_ref().is_some_and(|it| it.ladder == Ladder::Bots);
    let heading = if is_bot { "RATING AMONG BOTS" } else { "RATING" };
    card(ui, RATING, heading, |ui, area| draw_rating(&mut ui.canvas, area, career));
    card(ui, RIVALS, "HEAD TO HEAD: WON - DRAWN - LOST", |ui, area| {
        draw_rivals(&mut ui.canvas, area, &career.rivals)
    });
    card(ui, RECENT, &format!("RECENT MATCHES · {} PUBLIC IN ALL", career.matches), |ui, area| {
        if career.recent.is_empty() {
            ui.canvas.paragraph(
                area.below(14),
                "No public match yet.",
                Style::small(DIM).centred(),
            );
        }
        for (index, played) in (0..3).zip(&career.recent) {
            let y = area.y - 2 + 17 * index;
            let taken =
                ui.canvas.text(area.right(), y + 4, &played.kind(), Style::small(DIM).right());
            ui.canvas.text(
                area.x,
                y,
                &played.headline(),
                Style::name(TEXT).at_most(area.w - taken - 8),
            );
        }
    });
    let (earned, all) = (career.achievements.len(), arcade_games::achievements().count());
    let heading = format!("ACHIEVEMENTS: {earned} OF {all} · DAILY STREAK: {}", career.streak);
    card(ui, BADGES, &heading, |ui, area| {
        let known = arcade_games::achievements()
            .filter(|it| career.achievements.iter().any(|id| id == it.id));
        let step = BADGE_STEP.min(area.w / earned.clamp(1, all) as i32);
        for (index, achievement) in (0..).zip(known) {
            let at = (area.x + 8 + step * index, area.y + 10);
            draw_badge(ui, at, achievement.id, 1, true);
            ui.canvas.content.describe(at, &format!("★ {}", achievement.title));
        }
    });
}

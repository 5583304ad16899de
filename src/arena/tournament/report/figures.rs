//! The report's SVG figures. Each stands alone, so that it can be saved.

use maud::{Markup, html};

use crate::arena::tournament::analysis::Responses;
use crate::stats::Estimate;
use crate::text::percent;

/// The score, and then each cause of loss. They stay apart for colour-blind readers (Okabe and Ito).
const COLOURS: [&str; 6] = ["#c9d6e3", "#d55e00", "#e69f00", "#0072b2", "#56b4e9", "#009e73"];
const ROW: f64 = 22.0;
const LETTER: f64 = 7.0;
const BAR: f64 = 520.0;
const CELL: f64 = 22.0;

/// A line-up's mean score, and the points that it lost to each cause.
pub(super) struct ScoreBar {
    pub label: String,
    pub mean: Option<Estimate>,
    pub lost: [f64; 5],
}

/// One hue from light to dark, for a share from 0 to 1, and whichever of black and white stands out on it.
pub(super) fn shade(share: f64) -> (String, &'static str) {
    let lightness = 97.0 - 72.0 * share;
    (format!("hsl(212, 70%, {lightness:.0}%)"), if lightness < 49.0 { "#fff" } else { "#000" })
}

fn canvas(title: &str, width: f64, height: f64, content: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) role="img"
            font-family="sans-serif" font-size="12" {
            title { (title) }
            rect width=(width) height=(height) fill="#fff" {}
            (content)
        }
    }
}

fn widest<'a>(labels: impl Iterator<Item = &'a String>) -> f64 {
    12.0 + LETTER * labels.map(|label| label.chars().count()).max().unwrap_or(0) as f64
}

/// Each bar is the full score, split into what was scored and what was lost.
pub(super) fn score_bars(bars: &[ScoreBar], causes: [&str; 5], max_score: usize) -> Markup {
    let (left, bottom) = (widest(bars.iter().map(|bar| &bar.label)), ROW * bars.len() as f64 + 4.0);
    let x = |points: f64| (10.0 * (left + BAR * points / max_score as f64)).round() / 10.0;
    let legend = || ["Score, with its 95% interval"].into_iter().chain(causes).zip(COLOURS);
    let content = html! {
        @for (row, bar) in bars.iter().enumerate() {
            @let (top, score) = (4.0 + ROW * row as f64, max_score as f64 - bar.lost.iter().sum::<f64>());
            @let parts = [score].into_iter().chain(bar.lost).scan(0.0, |end, part| Some((std::mem::replace(end, *end + part), part)));
            text x=(left - 6.0) y=(top + 13.0) text-anchor="end" { (bar.label) }
            @for ((start, part), (name, colour)) in parts.zip(legend()) {
                rect x=(x(start)) y=(top) width=(format!("{:.1}", (x(start + part) - x(start)).max(0.0))) height="18" fill=(colour) {
                    title { (name) ": " (format!("{part:.2}")) }
                }
            }
            @if let Some(mean) = bar.mean {
                line x1=(x(mean.low)) x2=(x(mean.high)) y1=(top + 9.0) y2=(top + 9.0) stroke="#000" stroke-width="2" {}
                text x=(left + BAR + 6.0) y=(top + 13.0) { (format!("{:.2}", mean.value)) }
            }
        }
        @for points in (0..=max_score).step_by(5) {
            text x=(x(points as f64)) y=(bottom + 10.0) text-anchor="middle" { (points) }
        }
        @for (place, (name, colour)) in legend().enumerate() {
            @let (left, top) = (left + 190.0 * (place % 3) as f64, bottom + 22.0 + 18.0 * (place / 3) as f64);
            rect x=(left) y=(top) width="12" height="12" fill=(colour) {}
            text x=(left + 16.0) y=(top + 10.0) { (name) }
        }
    };
    canvas("Score and points lost a game", left + BAR + 50.0, bottom + 62.0, content)
}

/// Each row is shaded by its own total.
pub(super) fn response_matrix(responses: &Responses) -> Markup {
    let (left, top) = (widest(responses.previous.iter()) + 16.0, widest(responses.moves.iter()) + 16.0);
    let (right, bottom) = (left + CELL * responses.moves.len() as f64, top + CELL * responses.previous.len() as f64);
    let content = html! {
        text x=((left + right) / 2.0) y="12" text-anchor="middle" font-weight="bold" { "Its move" }
        text transform={ "translate(12 " ((top + bottom) / 2.0) ") rotate(-90)" } text-anchor="middle" font-weight="bold" {
            "The move before"
        }
        @for (column, name) in responses.moves.iter().enumerate() {
            text transform={ "translate(" (left + CELL * column as f64 + 15.0) " " (top - 5.0) ") rotate(-90)" } { (name) }
        }
        @for (row, (name, counts)) in responses.previous.iter().zip(&responses.counts).enumerate() {
            @let (y, total) = (top + CELL * row as f64, counts.iter().sum::<u64>());
            text x=(left - 5.0) y=(y + 15.0) text-anchor="end" { (name) }
            rect x=(left) y=(y) width=(right - left) height=(CELL - 1.0) fill=(shade(0.0).0) {}
            @for (column, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
                @let share = count as f64 / total as f64;
                rect x=(left + CELL * column as f64) y=(y) width=(CELL - 1.0) height=(CELL - 1.0) fill=(shade(share).0) {
                    title { (responses.moves[column]) " after " (name) ": " (count) " of " (total) }
                }
            }
        }
        @for step in 0..=4 {
            @let (share, x) = (f64::from(step) / 4.0, left + 40.0 * f64::from(step));
            rect x=(x) y=(bottom + 8.0) width="40" height="18" fill=(shade(share).0) {}
            text x=(x + 20.0) y=(bottom + 21.0) text-anchor="middle" fill=(shade(share).1) { (percent(share)) }
        }
    };
    canvas("Action-response matrix", right.max(left + 200.0) + 8.0, bottom + 32.0, content)
}

use std::collections::BTreeMap;

use plotters::prelude::*;

/// Colours that stay apart for colour-blind readers (Okabe and Ito).
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const WIDTH: u32 = 760;
const HEIGHT: u32 = 340;
const LEGEND_ROW: u32 = 20;

pub struct Series {
    label: String,
    points: Vec<(f64, f64)>,
}

impl Series {
    pub fn new(label: &str, points: impl Iterator<Item = (f64, f64)>) -> Series {
        Series { label: label.to_owned(), points: points.collect() }
    }
}

/// Lines over whole numbers, with the titles of the axes.
pub struct Plot {
    pub x: &'static str,
    pub y: &'static str,
    pub series: Vec<Series>,
}

impl Plot {
    /// The share of games at each value.
    pub fn shares(x: &'static str, samples: impl IntoIterator<Item = (&'static str, Vec<i32>)>) -> Plot {
        let shares = |(label, values): (&'static str, Vec<i32>)| {
            let mut counts = BTreeMap::new();
            values.iter().for_each(|&value| *counts.entry(value).or_insert(0.0) += 100.0 / values.len() as f64);
            Series::new(label, counts.into_iter().map(|(value, share)| (value.into(), share)))
        };
        Plot { x, y: "Games, %", series: samples.into_iter().map(shares).collect() }
    }

    pub fn to_svg(&self) -> Result<String, Box<dyn std::error::Error>> {
        let span = |axis: fn(&(f64, f64)) -> f64| {
            let values = self.series.iter().flat_map(|series| &series.points).map(axis);
            let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
            let margin = (0.04 * (high - low)).max(0.05);
            low - margin..high + margin
        };
        let (xs, mut svg) = (span(|point| point.0), String::new());
        {
            let height = HEIGHT + LEGEND_ROW * self.series.len() as u32;
            let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
            root.fill(&WHITE)?;
            let (graph, legend) = root.split_vertically(HEIGHT);
            let mut builder = ChartBuilder::on(&graph);
            builder.margin(10).x_label_area_size(44).y_label_area_size(60);
            let labels = ((xs.end - xs.start) as usize + 1).min(12);
            let mut chart = builder.build_cartesian_2d(xs, span(|point| point.1))?;
            let mut mesh = chart.configure_mesh();
            mesh.x_desc(self.x).y_desc(self.y).label_style(("sans-serif", 16)).max_light_lines(0).x_labels(labels);
            mesh.x_label_formatter(&|x| format!("{x:.0}")).draw()?;
            for ((series, colour), row) in self.series.iter().zip(COLOURS).zip(0..) {
                chart.draw_series(
                    LineSeries::new(series.points.iter().copied(), colour.filled().stroke_width(2)).point_size(2),
                )?;
                let y = (LEGEND_ROW * row) as i32;
                legend.draw(&Rectangle::new([(70, y + 4), (94, y + 10)], colour.filled()))?;
                legend.draw(&Text::new(series.label.as_str(), (102, y), ("sans-serif", 16)))?;
            }
            root.present()?;
        }
        Ok(svg)
    }
}

//! A scatter plot in characters.

use glam::DVec2;

/// Characters from one axis tick to the next, across and up.
const TICK: [usize; 2] = [9, 3];

/// Both axes start at 0, and have `ticks` steps of `step`. Where two marks meet there is a `*`.
pub(super) fn scatter(marks: &[(char, DVec2)], step: DVec2, ticks: [usize; 2]) -> String {
    let [columns, rows] = [0, 1].map(|axis| ticks[axis] * TICK[axis] + 1);
    let mut cells = vec![vec![' '; columns]; rows];
    for &(mark, point) in marks {
        let [column, row] = [0, 1].map(|axis| (point[axis] / step[axis] * TICK[axis] as f64).round() as usize);
        let cell = &mut cells[row.min(rows - 1)][column.min(columns - 1)];
        *cell = if *cell == ' ' { mark } else { '*' };
    }
    let line = |(row, cells): (usize, &Vec<char>)| {
        let axis =
            if row % TICK[1] == 0 { format!("{:.1} +", (row / TICK[1]) as f64 * step.y) } else { "|".to_owned() };
        format!("{axis:>7}{}\n", String::from_iter(&cells[1..]).trim_end())
    };
    let plot: String = cells.iter().enumerate().skip(1).rev().map(line).collect();
    let labels: String = (0..=ticks[0]).map(|tick| format!("{:<1$.1}", tick as f64 * step.x, TICK[0])).collect();
    format!("{plot}  0.0 +{}\n     {}", format!("{:->1$}", '+', TICK[0]).repeat(ticks[0]), labels.trim_end())
}

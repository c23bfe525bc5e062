//! The gap that a door makes in a rectangular wall.

use glam::DVec2;
use toml_edit::{InlineTable, Table};

use super::{
    entries::PLACES,
    figures::{Figure, Kind, Part},
};

/// In metres: ends that are closer than this touch, and a piece of wall that is shorter than this is dropped.
const TOUCHING: f64 = 0.005;
const SHORTEST: f64 = 0.01;

/// The axis along which a rectangle is longer.
fn axis_of((low, high): (DVec2, DVec2)) -> usize {
    usize::from(high.y - low.y > high.x - low.x)
}

impl Figure {
    /// The least and the greatest corner of a rectangle.
    fn bounds(&self) -> (DVec2, DVec2) {
        (self.points[0].min(self.points[1]), self.points[0].max(self.points[1]))
    }

    /// The same rectangle with its least end, 0, or its greatest, 1, moved along an axis.
    fn ending_at(&self, end: usize, axis: usize, at: f64) -> Self {
        let mut points = <[DVec2; 2]>::from(self.bounds());
        points[end][axis] = at;
        Self { points: points.into(), ..self.clone() }
    }

    /// The walls that go on in line from this door's least end and from its greatest.
    fn flanks<'a>(&self, figures: &'a [Self]) -> [Option<&'a Self>; 2] {
        let ((low, high), along) = (self.bounds(), axis_of(self.bounds()));
        let is_same = |a: f64, b: f64| (a - b).abs() < TOUCHING;
        let walls =
            figures.iter().filter(|it| it.kind == Kind::Wall && it.part == Part::Rect && it.height == self.height);
        let mut in_line = walls.filter(|it| {
            is_same(it.bounds().0[1 - along], low[1 - along]) && is_same(it.bounds().1[1 - along], high[1 - along])
        });
        [
            in_line.clone().find(|it| is_same(it.bounds().1[along], low[along])),
            in_line.find(|it| is_same(it.bounds().0[along], high[along])),
        ]
    }

    /// Closes the gap that this door has left. If it has slid between the same two walls, they now end at it. Only the
    /// walls' ends change: each keeps its name and its keys, and a run can go on.
    pub fn move_gap(&mut self, before: &Self, figures: &[Self], root: &mut Table) {
        if self.part != Part::Rect {
            return;
        }
        let ((mut low, mut high), (old_low, old_high)) = (self.bounds(), before.bounds());
        let (along, across) = (axis_of(before.bounds()), 1 - axis_of(before.bounds()));
        let is_in_line =
            axis_of((low, high)) == along && low[across] < old_high[across] && high[across] > old_low[across];
        match before.flanks(figures) {
            [Some(first), Some(second)]
                if is_in_line
                    && low[along] - first.bounds().0[along] > SHORTEST
                    && second.bounds().1[along] - high[along] > SHORTEST =>
            {
                first.ending_at(1, along, low[along]).write(root);
                second.ending_at(0, along, high[along]).write(root);
                (low[across], high[across]) = (old_low[across], old_high[across]);
                self.points = vec![low, high];
            }
            [Some(first), _] => first.ending_at(1, along, old_high[along]).write(root),
            [None, Some(second)] => second.ending_at(0, along, old_low[along]).write(root),
            [None, None] => (),
        }
    }

    /// If this door lies along a rectangular wall, takes it out of that wall and makes it as thick.
    pub fn cut_into(&mut self, wall: &Self, root: &mut Table) {
        let (Part::Rect, Part::Rect, Kind::Wall) = (self.part, wall.part, wall.kind) else { return };
        let ((mut low, mut high), (wall_low, wall_high)) = (self.bounds(), wall.bounds());
        let along = axis_of((low, high));
        if along != axis_of((wall_low, wall_high)) || low.cmpge(wall_high).any() || high.cmple(wall_low).any() {
            return;
        }
        (low[1 - along], high[1 - along]) = (wall_low[1 - along], wall_high[1 - along]);
        self.points = vec![low, high];
        let pieces = [wall.ending_at(1, along, low[along]), wall.ending_at(0, along, high[along])];
        let mut pieces = pieces.into_iter().filter(|it| it.points[1][along] - it.points[0][along] > SHORTEST);
        let Some(first) = pieces.next() else { return wall.delete(root) };
        first.write(root);
        if let Some((key, value)) = pieces.next().and_then(|second| second.shape()) {
            let keys = wall.table(root).iter().filter_map(|(key, item)| Some((key, item.as_value()?.clone())));
            let mut second = InlineTable::from_iter(keys);
            second.insert(key, value);
            second.fmt();
            PLACES.add(root, "wall", second);
        }
    }
}

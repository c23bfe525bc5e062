//! The arrows between a dialogue's nodes, which go round the nodes in their way.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use crate::viewer::theme;

/// In points: how far an arrow keeps from a node, and from the arrow in the next lane.
const CLEARANCE: f32 = 14.0;
const LANE: f32 = 5.0;
const LANES: usize = 5;
/// A way goes this many points further to save a bend.
const BEND: f32 = 20.0;

/// The corners of a way that leaves `from` to the right and enters `to` from the left. Of those that cross and graze the
/// fewest nodes, it is the shortest. Arrows with different `lane`s do not lie on each other.
pub(super) fn route(from: Pos2, to: Pos2, nodes: &[Rect], lane: usize) -> [Pos2; 6] {
    let gap = CLEARANCE + LANE * (lane % LANES) as f32;
    let nearest = |own: f32, side: f32, edge: fn(&Rect) -> f32| {
        let mut edges = Vec::from_iter(nodes.iter().map(edge).filter(|edge| (edge - own) * side > 0.0).chain([own]));
        edges.sort_by(|a, b| (a * side).total_cmp(&(b * side)));
        edges.dedup();
        Vec::from_iter(edges.into_iter().take(3).map(|edge| edge + side * gap))
    };
    let (outs, ins) = (nearest(from.x, 1.0, Rect::right), nearest(to.x, -1.0, Rect::left));
    let levels = nodes.iter().flat_map(|node| [node.top() - gap, node.bottom() + gap]).chain([from.y, to.y]);
    let ways = levels.flat_map(|y| {
        let way = move |out, into| [from, pos2(out, from.y), pos2(out, y), pos2(into, y), pos2(into, to.y), to];
        outs.iter().flat_map(|&out| ins.iter().map(move |&into| (out, into))).map(move |(out, into)| way(out, into))
    });
    let cost = |way: &[Pos2; 6]| {
        let legs = way.windows(2).map(|leg| leg[0].distance(leg[1])).filter(|&length| length > 0.0);
        (
            crossings(way, nodes, -1.0),
            crossings(&way[1..5], nodes, CLEARANCE / 2.0),
            legs.map(|length| length + BEND).sum::<f32>() as u32,
        )
    };
    ways.min_by_key(cost).expect("the ends give two levels")
}

fn crossings(way: &[Pos2], nodes: &[Rect], margin: f32) -> usize {
    let legs = way.windows(2).map(|leg| Rect::from_two_pos(leg[0], leg[1]));
    legs.map(|leg| nodes.iter().filter(|node| node.expand(margin).intersects(leg)).count()).sum()
}

/// Draws a way with an arrowhead at its end. Its dark edge shows which of two that cross is on top.
pub(super) fn draw(painter: &Painter, way: &[Pos2], colour: Color32) {
    let mut way = way.to_vec();
    way.dedup();
    let [.., before, tip] = way[..] else { return };
    let along = (tip - before).normalized();
    for stroke in [Stroke::new(4.5, theme::PANEL), Stroke::new(1.5, colour)] {
        painter.extend(way.windows(2).map(|leg| Shape::line_segment([leg[0], leg[1]], stroke)));
    }
    let barb = |side: f32| tip - 10.0 * along + side * vec2(-along.y, along.x);
    painter.add(Shape::convex_polygon(vec![tip, barb(5.0), barb(-5.0)], colour, Stroke::NONE));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_crosses_no_node_whichever_way_it_leads() {
        let node = |x, y| Rect::from_min_size(pos2(x, y), vec2(190.0, 90.0));
        let nodes = [node(20.0, 40.0), node(290.0, 40.0), node(560.0, 40.0), node(20.0, 200.0), node(290.0, 220.0)];
        for (lane, (from, to)) in nodes.iter().flat_map(|from| nodes.iter().map(move |to| (from, to))).enumerate() {
            let way = route(from.right_center(), to.left_top() + vec2(0.0, 15.0), &nodes, lane);
            assert_eq!(crossings(&way, &nodes, -1.0), 0, "{way:?}");
            assert!(way[1].x > way[0].x && way[5].x > way[4].x);
        }
    }
}

//! Turns longitude and latitude into metres.

use glam::DVec2;

/// Of the WGS 84 ellipsoid, in metres.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// A plane that touches the Earth at a map's north-west corner. x is east and y is south, so pictures have north up.
/// Over the few kilometres that a map can span, lengths are right to a thousandth short of the polar regions.
pub struct Projection {
    corner: DVec2,
    metres_a_degree: DVec2,
}

impl Projection {
    /// `corner` is a longitude and a latitude.
    pub fn new(corner: DVec2) -> Self {
        let (sin, cos) = corner.y.to_radians().sin_cos();
        let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let radii = DVec2::new(cos, -(1.0 - ECCENTRICITY_SQUARED) / flattening) * EQUATOR_RADIUS / flattening.sqrt();
        Self { corner, metres_a_degree: radii * 1f64.to_radians() }
    }

    pub fn metres(&self, degrees: DVec2) -> DVec2 {
        (degrees - self.corner) * self.metres_a_degree
    }

    pub fn note(&self) -> String {
        let DVec2 { x, y } = self.corner;
        format!("the map's degrees became metres east (x) and south (y) of longitude {x:.6}, latitude {y:.6}")
    }
}

pub fn is_on_earth(degrees: DVec2) -> bool {
    degrees.abs().cmple(DVec2::new(180.0, 90.0)).all()
}

/// The longitude and latitude of a point in Web Mercator, whose metres are true only at the equator.
pub fn of_web_mercator(point: DVec2) -> DVec2 {
    DVec2::new((point.x / EQUATOR_RADIUS).to_degrees(), (point.y / EQUATOR_RADIUS).sinh().atan().to_degrees())
}

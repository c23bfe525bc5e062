//! Writes coordinates into a document, and leaves those that stay the same as they were written.

use glam::DVec2;
use toml_edit::{Array, Item, TableLike, Value};

use super::keys::{number, put};

/// To the millimetre.
pub(super) fn rounded(metres: f64) -> f64 {
    (metres * 1000.0).round() / 1000.0 + 0.0
}

pub(super) fn value(metres: f64) -> Value {
    let metres = rounded(metres);
    if metres.fract() == 0.0 { (metres as i64).into() } else { metres.into() }
}

pub(super) fn list(numbers: impl IntoIterator<Item = f64>) -> Value {
    Array::from_iter(numbers.into_iter().map(value)).into()
}

pub(super) fn list_of_points(points: &[DVec2]) -> Value {
    Array::from_iter(points.iter().map(|point| list(point.to_array()))).into()
}

pub(super) fn numbers_in(value: &Value) -> Vec<f64> {
    value.as_array().into_iter().flatten().filter_map(number).collect()
}

pub(super) fn points_in(value: &Value) -> Vec<DVec2> {
    let points = value.as_array().into_iter().flatten().map(numbers_in);
    points.filter(|numbers| numbers.len() >= 2).map(|numbers| DVec2::from_slice(&numbers)).collect()
}

pub(super) fn write(table: &mut dyn TableLike, key: &str, new: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => merge(old, new),
        None => put(table, &[key], new),
    }
}

pub(super) fn merge(old: &mut Value, mut new: Value) {
    let is_same = number(old).is_some_and(|old| Some(rounded(old)) == number(&new));
    match (&mut *old, &new) {
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter_mut().zip(new).for_each(|(old, new)| merge(old, new.clone()));
        }
        _ if is_same => (),
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

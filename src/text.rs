//! Numbers as people read them.

pub(crate) fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

pub(crate) fn bytes(bytes: u64) -> String {
    indicatif::HumanBytes(bytes).to_string()
}

/// With at most three decimals, and no zeros at its end.
pub(crate) fn figure(value: f64) -> String {
    format!("{:.3}", indicatif::HumanFloatCount(value))
}

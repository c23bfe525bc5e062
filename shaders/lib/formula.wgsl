// The arithmetic that compiled formulas call. An undefined result becomes 0 and an overflow becomes +-LARGEST; both are
// faults. Operands are guarded beforehand, as compilers may assume that there is no NaN.
// Imports: lib/common

struct Checked {
    value: f32,
    fault: bool,
}

fn bounded(value: f32) -> Checked {
    return Checked(clamp(value, -LARGEST, LARGEST), abs(value) > LARGEST);
}

fn checked_multiply(a: f32, b: f32) -> Checked {
    return bounded(a * b);
}

fn checked_divide(a: f32, b: f32) -> Checked {
    let by_zero = abs(b) < 1.0 / LARGEST;
    let ratio = bounded(quotient(select(a, 0.0, by_zero), select(b, 1.0, by_zero)));
    return Checked(ratio.value, ratio.fault | by_zero);
}

fn checked_lerp(a: f32, b: f32, t: f32) -> Checked {
    return bounded(a + (b - a) * t);
}

/// The result has the sign of `b`.
fn checked_mod(a: f32, b: f32) -> Checked {
    let ratio = checked_divide(a, b);
    // A GPU's division may be a few bits off. Near a multiple of `b`, that puts the remainder off by a whole `b`.
    var rest = (a - b * floor(ratio.value)) * sign(b);
    rest += select(0.0, abs(b), rest < 0.0);
    rest -= select(0.0, abs(b), rest >= abs(b));
    return Checked(select(clamp(rest, 0.0, abs(b)) * sign(b), 0.0, ratio.fault), ratio.fault);
}

fn checked_sqrt(a: f32) -> Checked {
    return Checked(sqrt(max(a, 0.0)), a < 0.0);
}

fn checked_exp(a: f32) -> Checked {
    return bounded(exp(clamp(a, -80.0, 40.0)));
}

fn checked_log(a: f32) -> Checked {
    return Checked(select(0.0, log(max(a, 1e-37)), a > 0.0), a <= 0.0);
}

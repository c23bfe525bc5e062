// Why an action fails, or is not on offer. `src/layout/causes.rs` lists the REASON_ constants. No result of the
// simulation depends on them.

/// The first reason that this thread has noted since it last took one.
var<private> noted_reason: u32;

/// Returns `fails`, and notes the reason if that is true.
fn fails_for(fails: bool, reason: u32) -> bool {
    noted_reason = select(noted_reason, reason, fails & (noted_reason == REASON_UNKNOWN));
    return fails;
}

fn take_reason() -> u32 {
    let reason = noted_reason;
    noted_reason = REASON_UNKNOWN;
    return reason;
}

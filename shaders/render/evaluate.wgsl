// Evaluates a formula that the user typed for every agent of the copy in view, and finds the range of its values.
// `typed_formula` and the TYPED_ constants are generated.
// Imports: lib/agent, lib/common, lib/records, lib/subject, perception/sight, render/shade, render/view

/// The minimum and the maximum as `sortable` bits. The minimum is inverted, so that `atomicMax` finds both.
@group(0) @binding(18) var<storage, read_write> extremes: array<atomic<u32>, 2>;

@compute @workgroup_size(WORKGROUP)
fn evaluate(thread: Thread) {
    let share = share_of(thread, clock.live);
    var seen = vec2u();
    for (var slot = share.first; slot < share.end; slot += WORKGROUP) {
        if is_present_in(slot, view.copy) {
            var me = load_agent(slot, index_of(view.copy, moved[slot].id), 0.0);
            if TYPED_READS_NEARBY {
                me.nearby = count_nearby(me);
            }
            var bits = NONE;
            if includes(TYPED_GROUPS, me.mind) {
                let value = typed_formula(0u, me, somewhere(0u, 0.0), me.key);
                bits = bitcast<u32>(value);
                seen = max(seen, vec2u(~sortable(value), sortable(value)));
            }
            values[slot][TYPED_INDEX] = bits;
        }
    }
    atomicMax(&extremes[0], seen.x);
    atomicMax(&extremes[1], seen.y);
}

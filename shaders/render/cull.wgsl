// Lists the bodies in view, in slot order. Overlapping figures are alpha-blended in draw order, so a list appended by
// atomics would not give the same picture twice.
// Reads: moved. Writes: visible.
// Imports: lib/agent, lib/common, lib/destination, lib/records, render/shade, render/view, spatial/sheets

/// A visibility bit per slot; then the count of set bits per block of words, and per block of blocks. It starts zeroed.
@group(0) @binding(26) var<storage, read_write> sieve: array<atomic<u32>>;

const SIEVE_BLOCK = 64u;

/// The addresses of the two counts that include a word.
fn counts_over(word: u32) -> vec2u {
    let words = (clock.live + 31u) / 32u;
    return vec2u(words + word / SIEVE_BLOCK, words + words / SIEVE_BLOCK + 1u + word / (SIEVE_BLOCK * SIEVE_BLOCK));
}

/// One thread per word of `sieve`, which covers 32 slots.
@compute @workgroup_size(WORKGROUP)
fn cull(thread: Thread) {
    let word = thread_index(thread);
    var bits = 0u;
    for (var slot = 32u * word; slot < min(32u * word + 32u, clock.live); slot++) {
        let at = in_heat_cells(moved[slot].position);
        let is_below_cut = !HAS_FLOORS || height_at(moved[slot].position) < view.cut;
        if all(at >= vec2f()) && all(at < vec2f(view.heat_cells)) && is_below_cut && is_present_in(slot, view.copy)
            && !is_aboard(moved[slot].goal) {
            bits |= 1u << (slot % 32u);
        }
    }
    if bits != 0u {
        atomicStore(&sieve[word], bits);
        atomicAdd(&sieve[counts_over(word).x], countOneBits(bits));
        atomicAdd(&sieve[counts_over(word).y], countOneBits(bits));
        atomicAdd(&visible.count, countOneBits(bits));
    }
}

/// The number of visible bodies in the words before this one.
fn visible_before(word: u32) -> u32 {
    let own = counts_over(word);
    var sum = 0u;
    for (var at = word - word % SIEVE_BLOCK; at < word; at++) {
        sum += countOneBits(atomicLoad(&sieve[at]));
    }
    for (var at = own.x - word / SIEVE_BLOCK % SIEVE_BLOCK; at < own.x; at++) {
        sum += atomicLoad(&sieve[at]);
    }
    for (var at = counts_over(0u).y; at < own.y; at++) {
        sum += atomicLoad(&sieve[at]);
    }
    return sum;
}

@compute @workgroup_size(WORKGROUP)
fn list_visible(thread: Thread) {
    let word = thread_index(thread);
    if 32u * word >= clock.live || atomicLoad(&sieve[word]) == 0u {
        return;
    }
    var n = visible_before(word);
    for (var bits = atomicLoad(&sieve[word]); bits != 0u; bits &= bits - 1u) {
        visible.slots[n] = 32u * word + firstTrailingBit(bits);
        n++;
    }
}

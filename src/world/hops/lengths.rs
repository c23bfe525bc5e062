//! The inner loops of a search for many goals, written so that the compiler gives each goal a SIMD lane.

use multiversion::multiversion;

use super::links::Link;
use crate::world::NONE;

/// A slot's distances to `LANES` goals, in quarter cells. They are signed because AVX2 cannot compare unsigned vectors.
pub(super) type Lengths<const LANES: usize> = [i32; LANES];

/// Relaxes the links into a slot, for all goals at once, and marks the slots whose distances fall.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn relax<const LANES: usize>(
    all: &mut [Lengths<LANES>],
    slot: usize,
    links: &[Link],
    slot_of: &[u32],
    has_fallen: &mut [bool],
) {
    let remaining = all[slot];
    for link in links {
        let from = slot_of[link.other as usize] as usize;
        let (lengths, mut signs) = (&mut all[from], 0);
        for lane in 0..LANES {
            let change = remaining[lane] + link.length() - lengths[lane];
            lengths[lane] += change & change >> 31;
            signs |= change;
        }
        has_fallen[from] |= signs < 0;
    }
}

/// For each goal, which of the slot's links its shortest way starts with, or none.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn best_links<const LANES: usize>(
    all: &[Lengths<LANES>],
    slot: usize,
    links: &[Link],
    slot_of: &[u32],
) -> [u32; LANES] {
    let (lengths, mut best) = (all[slot], [NONE; LANES]);
    for (n, link) in (0..).zip(links) {
        let remaining = &all[slot_of[link.other as usize] as usize];
        for lane in 0..LANES {
            best[lane] = if remaining[lane] + link.length() == lengths[lane] { n } else { best[lane] };
        }
    }
    best
}

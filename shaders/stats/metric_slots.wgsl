// Where the scenario's own measures are kept while a sample is taken.
//
// A measure is a count and a sum in fixed point, or a percentile. That is found by its bits, in two rounds: each
// counts the values in a histogram of eleven bits, and narrows the search to the bin that holds the wanted rank.
// Imports: lib/records

@group(0) @binding(16) var<storage, read_write> samples: array<atomic<u32>>;

/// Its count and then its value, of two words each. Between the rounds a percentile's value is the bin that
/// was found, and the rank within it.
fn measure_at(which: u32) -> u32 {
    return clock.samples % SAMPLE_ROWS * config.sample_words + 2u * (SAMPLE_FIELDS + config.actions) + 4u * which;
}

/// A word that is 1 in the second round. Both rounds run the same kernels, since two kernels that work out one
/// formula may round it differently, and a value would then change its bin between the rounds.
fn round_at() -> u32 {
    return config.histograms_at;
}

fn histogram_at(rule: MeasureRule) -> u32 {
    return round_at() + 1u + rule.histogram * BINS;
}

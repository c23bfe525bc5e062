// Where the scenario's own measures are kept while a sample is taken.
//
// A measure is either a count and a fixed-point sum, or a percentile. A percentile is found by radix select in two
// rounds: each builds a histogram of eleven bits of the values, and keeps the bin that holds the wanted rank.
// Imports: lib/records

@group(0) @binding(16) var<storage, read_write> samples: array<atomic<u32>>;

/// The address of a measure: its count, its value and the top of that value, two words each. Between the rounds, a
/// percentile's value holds the bin that was found and the rank within that bin.
fn measure_at(which: u32) -> u32 {
    let row = clock.samples % SAMPLE_ROWS * config.sample_words;
    return row + 2u * (SAMPLE_FIELDS + config.actions) + 2u * MEASURE_FIELDS * which;
}

/// The address of a word that is 1 in the second round. Both rounds run the same kernels, since two kernels may round
/// one formula differently, and a value could then change bins between the rounds.
fn round_at() -> u32 {
    return config.histograms_at;
}

fn histogram_at(rule: MeasureRule) -> u32 {
    return round_at() + 1u + rule.histogram * BINS;
}

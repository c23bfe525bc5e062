//! Scores a trait as the mean of its items, and looks for items that are keyed the wrong way round.

/// Scores one trait, person after person. A column of finished scores is a scale of one item.
pub(super) struct Scorer {
    fewest: usize,
    /// For each item, the sums for its correlation with the mean of the others.
    pairs: Vec<Pairs>,
}

#[derive(Clone, Default)]
struct Pairs {
    count: f64,
    sums: [f64; 2],
    squares: [f64; 2],
    products: f64,
}

impl Scorer {
    pub fn new(items: usize, min_answered: f64) -> Self {
        // Without the margin, 0.7 of ten items would be eight.
        let fewest = ((items as f64 * min_answered - 1e-9).ceil() as usize).max(1);
        Self { fewest, pairs: vec![Pairs::default(); items] }
    }

    pub fn items(&self) -> usize {
        self.pairs.len()
    }

    /// The mean of the answers, which are already reversed. None if there are too few.
    pub fn score(&mut self, answers: &[Option<f64>]) -> Option<f64> {
        let (count, sum) = (answers.iter().flatten().count(), answers.iter().flatten().sum::<f64>());
        for (pairs, answer) in self.pairs.iter_mut().zip(answers).filter(|_| count > 1) {
            answer.iter().for_each(|&answer| pairs.add([answer, (sum - answer) / (count - 1) as f64]));
        }
        (count >= self.fewest).then(|| sum / count as f64)
    }

    /// The items whose corrected item-total correlation is below 0 by more than chance would give.
    pub fn contrary_items(&self) -> impl Iterator<Item = usize> {
        const FEWEST_PEOPLE: f64 = 20.0;
        const WEAKEST: f64 = 0.1;
        (0..self.items()).filter(|&n| {
            let pairs = &self.pairs[n];
            pairs.count >= FEWEST_PEOPLE && pairs.correlation() < -WEAKEST.max(2.0 / pairs.count.sqrt())
        })
    }
}

impl Pairs {
    fn add(&mut self, pair: [f64; 2]) {
        self.count += 1.0;
        self.products += pair[0] * pair[1];
        for (n, value) in pair.into_iter().enumerate() {
            self.sums[n] += value;
            self.squares[n] += value * value;
        }
    }

    /// 0 if either side never varies.
    fn correlation(&self) -> f64 {
        let [a, b] = [0, 1].map(|n| self.squares[n] - self.sums[n].powi(2) / self.count);
        let shared = self.products - self.sums[0] * self.sums[1] / self.count;
        if a.min(b) > 1e-9 * self.count { shared / (a * b).sqrt() } else { 0.0 }
    }
}

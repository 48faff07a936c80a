//! Settings shared by the property tests.

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed, so that a failure repeats. `PROPTEST_CASES` makes a run longer.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(0x6b38_7321), failure_persistence: None, ..Config::default() }
}

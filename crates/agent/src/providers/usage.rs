//! Tokens, and what they cost.

use std::ops::AddAssign;

use serde_json::Value;

use super::Connection;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// The whole prompt, cached or not.
    pub input: u64,
    /// The whole reply, with its reasoning.
    pub output: u64,
    /// The part of the input that was read from the cache.
    pub cached: u64,
    /// The part of the input that was written to the cache.
    pub stored: u64,
    /// The cost in US dollars, where it is known.
    pub cost: Option<f64>,
}

impl Usage {
    pub fn tokens(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cached = self.cached.saturating_add(other.cached);
        self.stored = self.stored.saturating_add(other.stored);
        self.cost = self.cost.into_iter().chain(other.cost).reduce(|a, b| a + b);
    }
}

pub(super) fn number(usage: &Value, place: &str) -> u64 {
    usage.pointer(place).and_then(Value::as_u64).unwrap_or_default()
}

/// OpenRouter reports dollars, and xAI ten-billionths of one.
pub(super) fn reported_cost(usage: &Value) -> Option<f64> {
    usage["cost"].as_f64().or_else(|| Some(usage["cost_in_usd_ticks"].as_f64()? / 1e10))
}

pub fn dollars(cost: f64) -> String {
    if cost < 0.1 { format!("${cost:.4}") } else { format!("${cost:.2}") }
}

/// A model's prices, in US dollars for a million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prices {
    pub input: Option<f64>,
    /// The price of cached input. Without it, cached tokens count at the full price.
    pub cached: Option<f64>,
    pub output: Option<f64>,
}

impl Connection {
    /// Adds the cost to `usage`. The provider's own figure outranks the user's prices.
    pub fn priced(&self, usage: Usage) -> Usage {
        let estimate = self.prices.input.zip(self.prices.output).map(|(input, output)| {
            // Anthropic charges extra for writing to its cache, and more for the longer lifetime.
            let surcharge = if !self.has_cache_lifetime() {
                0.0
            } else if self.caches_long {
                1.0
            } else {
                0.25
            };
            let fresh =
                usage.input.saturating_sub(usage.cached) as f64 + usage.stored as f64 * surcharge;
            (fresh * input
                + usage.cached as f64 * self.prices.cached.unwrap_or(input)
                + usage.output as f64 * output)
                / 1e6
        });
        Usage { cost: usage.cost.or(estimate), ..usage }
    }
}

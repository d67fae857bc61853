//! A range of values, widened to round ticks.

/// The length of an axis in the SVG's own units. Positions are whole numbers of these.
pub const UNITS: i32 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// Exactly spans the finite `values`.
    pub fn over(values: impl Iterator<Item = f64>) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = match values.fold((f64::INFINITY, f64::NEG_INFINITY), widen) {
            (low, high) if low < high => (low, high),
            (0.0, _) | (f64::INFINITY, _) => (0.0, 1.0),
            (only, _) => (only - only.abs() / 2.0, only + only.abs() / 2.0),
        };
        let rough = high / 4.0 - low / 4.0;
        let power = js_sys::Math::pow(10.0, js_sys::Math::log10(rough).floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power * 1.5 >= rough).unwrap_or(10.0)
            * power;
        Self { low, high, step }
    }

    /// Ends on a tick at each side.
    pub fn rounded(self) -> Self {
        let Self { low, high, step } = self;
        Self { low: (low / step).floor() * step, high: (high / step).ceil() * step, step }
    }

    pub fn ticks(self) -> impl Iterator<Item = f64> {
        const SLACK: f64 = 1e-9;
        let first = (self.low / self.step - SLACK).ceil();
        let ticks = (0..10).map(move |index| (first + f64::from(index)) * self.step);
        ticks.take_while(move |tick| *tick <= self.high + self.step * SLACK)
    }

    /// Whether its ticks are large, and each is exact in three digits.
    pub fn is_coarse(self) -> bool {
        self.step >= 500.0 && self.step * 100.0 >= self.high.max(-self.low)
    }

    /// From 0 to [`UNITS`].
    pub fn position(self, value: f64) -> i32 {
        let share = (value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0);
        ((share * f64::from(UNITS) + 0.5) as i32).clamp(0, UNITS)
    }
}

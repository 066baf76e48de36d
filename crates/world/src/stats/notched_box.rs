//! The parts of a box plot.

/// A notched box, after McGill, Tukey and Larsen (1978).
#[derive(Clone, Debug, PartialEq)]
pub struct NotchedBox {
    pub quartiles: [f64; 3],
    /// Half the notch's height. Medians differ, at about 95%, where two notches do not overlap.
    pub notch: f64,
    /// The furthest values within 1.5 box lengths of the box.
    pub whiskers: [f64; 2],
    pub outliers: Vec<f64>,
}

impl NotchedBox {
    /// There must be at least one value.
    pub fn of(values: &[f64]) -> NotchedBox {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let place = share * (sorted.len() - 1) as f64;
            let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        });
        let length = quartiles[2] - quartiles[0];
        let fences = quartiles[0] - 1.5 * length..=quartiles[2] + 1.5 * length;
        let (inside, outliers): (Vec<f64>, Vec<f64>) =
            sorted.iter().partition(|value| fences.contains(value));
        let whiskers = [inside.first(), inside.last()].map(|end| end.copied().unwrap_or(quartiles[1]));
        NotchedBox { quartiles, notch: 1.57 * length / (values.len() as f64).sqrt(), whiskers, outliers }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_sets_outliers_apart() {
        let found = NotchedBox::of(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 100.0]);
        assert_eq!((found.quartiles, found.whiskers), ([3.0, 5.0, 7.0], [1.0, 8.0]));
        assert_eq!(found.outliers, [100.0]);
        assert!((found.notch - 1.57 * 4.0 / 3.0).abs() < 1e-12);
    }
}

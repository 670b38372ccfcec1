//! Fits Amdahl's law: time = serial + parallel / threads.

use serde::Serialize;

/// The law has two unknowns, and a third point tells how well it fits.
const FEWEST_POINTS: usize = 3;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Amdahl {
    /// Of the time on one thread. Noise or a speed-up above the threads can make it negative.
    pub serial_fraction: f64,
    pub standard_error: f64,
    /// The thread counts that were fitted.
    pub points: usize,
}

impl Amdahl {
    /// Takes distinct thread counts with their times. Least squares of the relative errors, or else the long run on one
    /// thread would decide alone.
    pub fn fit(times: &[(usize, f64)]) -> Option<Amdahl> {
        if times.len() < FEWEST_POINTS {
            return None;
        }
        // Dividing the law by the time gives 1 = serial * u + parallel * v.
        let rows: Vec<[f64; 2]> =
            times.iter().map(|&(threads, time)| [1.0 / time, 1.0 / time / threads as f64]).collect();
        let sum = |term: &dyn Fn(f64, f64) -> f64| rows.iter().map(|&[u, v]| term(u, v)).sum::<f64>();
        let [uu, uv, vv] = [sum(&|u, _| u * u), sum(&|u, v| u * v), sum(&|_, v| v * v)];
        let [sum_u, sum_v] = [sum(&|u, _| u), sum(&|_, v| v)];
        let determinant = uu * vv - uv * uv;
        let serial = (vv * sum_u - uv * sum_v) / determinant;
        let parallel = (uu * sum_v - uv * sum_u) / determinant;
        let whole = serial + parallel;

        let variance = sum(&|u, v| (1.0 - serial * u - parallel * v).powi(2)) / (rows.len() - 2) as f64;
        // The covariance of the two unknowns, carried through the gradient of serial / whole.
        let carried = (parallel.powi(2) * vv + 2.0 * serial * parallel * uv + serial.powi(2) * uu) / determinant;
        let standard_error = (variance * carried).sqrt() / whole.powi(2);
        let fit = Amdahl { serial_fraction: serial / whole, standard_error, points: rows.len() };
        (whole > 0.0 && standard_error.is_finite()).then_some(fit)
    }

    /// The least and the greatest speed-up within one standard error.
    pub fn projection(&self, threads: usize) -> [f64; 2] {
        [self.standard_error, -self.standard_error].map(|error| {
            let serial = (self.serial_fraction + error).clamp(0.0, 1.0);
            1.0 / (serial + (1.0 - serial) / threads as f64)
        })
    }
}

#[cfg(test)]
#[test]
fn the_error_is_the_scatter_of_fits_to_noisy_times() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut noisy = |threads| (threads, 7.0 * (0.05 + 0.95 / threads as f64) * (0.97 + 0.06 * rng.f64()));
    let fits: Vec<Amdahl> = (0..2000).map(|_| Amdahl::fit(&[1, 2, 4, 8, 16].map(&mut noisy)).unwrap()).collect();
    let scatter: f64 = fits.iter().map(|fit| (fit.serial_fraction - 0.05).powi(2)).sum();
    let claimed: f64 = fits.iter().map(|fit| fit.standard_error.powi(2)).sum();
    assert!((0.9..1.1).contains(&(claimed / scatter).sqrt()), "{claimed} against {scatter}");
}

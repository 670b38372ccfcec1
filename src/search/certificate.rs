//! Proves that a puzzle has no solution, from prices for its lines, in exact arithmetic.
//!
//! Let a queen pay for her column and her two diagonals. A solution takes every open column once and no diagonal
//! twice, so if no diagonal's price is negative, it pays at most the sum of all prices. It also takes a square of every
//! open row, so it pays at least the sum of each row's cheapest. If that is more, there is no solution.

use super::residue::Lines;

/// Prices are rounded to whole numbers up to this. No sum has more than 6,000 of them, so all stay below 2^53.
const DEAREST: i64 = 1 << 40;

/// Whether `prices` show that no solution takes one of `squares` in each row and column that they touch.
/// It is sound for any prices at all, however they were found.
pub fn refutes(prices: &[f64], squares: &[Lines], size: usize) -> bool {
    let scale = DEAREST as f64 / prices.iter().fold(0.0, |largest, price| price.abs().max(largest));
    let whole = |(line, price): (usize, &f64)| {
        let least = if line < 2 * size { -DEAREST } else { 0 };
        ((price * scale) as i64).clamp(least, DEAREST)
    };
    let prices: Vec<i64> = prices.iter().enumerate().map(whole).collect();
    let mut cheapest: Vec<Option<i64>> = vec![None; size];
    let mut is_for_sale = vec![false; prices.len()];
    for lines in squares {
        let [row, others @ ..] = lines.map(usize::from);
        let cost: i64 = others.iter().map(|&line| prices[line]).sum();
        cheapest[row] = Some(cheapest[row].map_or(cost, |cheapest| cheapest.min(cost)));
        others.iter().for_each(|&line| is_for_sale[line] = true);
    }
    let least_paid: i64 = cheapest.iter().flatten().sum();
    let most_paid: i64 = prices.iter().zip(is_for_sale).filter_map(|(price, counts)| counts.then_some(price)).sum();
    least_paid > most_paid
}

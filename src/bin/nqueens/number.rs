//! How many of something, as people type large numbers.

use anyhow::{Context, Result, bail};

/// Reads `1000000`, `1_000_000`, `1,000,000`, `1e6` or `2.5e6`, exactly, and also a spreadsheet's `4.0`.
pub fn number<T: TryFrom<u128>>(text: &str) -> Result<T> {
    let text = text.trim().to_ascii_lowercase();
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    // `1.000` may be a thousand, so those zeros stay, and are refused.
    let decimals = if decimals == "000" && !text.contains('e') { decimals } else { decimals.trim_end_matches('0') };
    let zeros = exponent.parse::<u8>().ok().and_then(|exponent| usize::from(exponent).checked_sub(decimals.len()));
    let digits = without_separators(whole.strip_prefix('+').unwrap_or(whole)).map(|whole| whole + decimals);
    let is_number = |digits: &String| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let (Some(digits), Some(zeros)) = (digits.filter(is_number), zeros) else {
        bail!("write a whole number from 0 up, such as 1000000, 1_000_000 or 1e6");
    };
    let number = (digits + &"0".repeat(zeros)).parse::<u128>().ok().and_then(|number| T::try_from(number).ok());
    number.with_context(|| format!("that is too large; it must fit in {} bits", 8 * size_of::<T>()))
}

/// A comma counts only between thousands, since `1,5` may be one and a half.
fn without_separators(digits: &str) -> Option<String> {
    digits.split(',').skip(1).all(|group| group.len() == 3).then(|| digits.replace([',', '_'], ""))
}

#[cfg(test)]
#[test]
fn large_numbers_are_read_exactly_or_refused() {
    for text in ["2500000", "+2500000", "2_500_000", "2,500,000", "25e5", "2.5E+6", "2500000.0", "2.5000000e+06"] {
        assert_eq!(number::<u64>(text).unwrap(), 2_500_000, "{text}");
    }
    assert_eq!(number::<u128>("1.000000000000000000001e30").unwrap(), 10u128.pow(30) + 10u128.pow(9));
    for text in ["", "-1", "1.000", "1.500", "1,5", "1.25e1", "1e-2", "e6", "1M"] {
        assert!(number::<u64>(text).unwrap_err().to_string().contains("1e6"), "{text}");
    }
    assert!(number::<u64>("2e19").unwrap_err().to_string().contains("too large"));
}

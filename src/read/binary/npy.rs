//! The header and the numbers of NumPy's `.npy` files.

use crate::read::{Bytes, Refusal, syntax::Value};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// An array in Fortran order has to be held, to be turned.
const LARGEST_FORTRAN: usize = 1 << 30;
const MALFORMED: &str = "the NumPy header is malformed";

/// How a number is stored.
#[derive(Clone, Copy)]
pub struct Number {
    pub width: usize,
    /// As NumPy's type strings have it: `b`, `i`, `u` or `f`.
    kind: u8,
    is_big_endian: bool,
}

impl Number {
    pub const BYTE: Number = Number { width: 1, kind: b'u', is_big_endian: false };

    fn parse(name: &str) -> Option<Number> {
        let &[order, kind, width] = name.as_bytes() else { return None };
        let is_known = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split(' ').any(|known| known.as_bytes() == [kind, width]);
        is_known.then(|| Number { width: usize::from(width - b'0'), kind, is_big_endian: order == b'>' })
    }

    /// What is too large or not whole becomes a number that is on no board.
    #[inline(always)]
    pub fn read(self, bytes: &[u8]) -> i64 {
        let unused = 64 - 8 * bytes.len() as u32;
        let little = match *bytes {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight)),
        };
        let bits = if self.is_big_endian { little.swap_bytes() >> unused } else { little };
        let whole = |float: f64| if float.fract() == 0.0 { float as i64 } else { i64::MAX };
        match self.kind {
            b'i' => (bits << unused) as i64 >> unused,
            b'f' if unused == 0 => whole(f64::from_bits(bits)),
            b'f' => whole(f32::from_bits(bits as u32).into()),
            _ => bits.try_into().unwrap_or(i64::MAX),
        }
    }
}

/// Consumes the header, and returns the type and the shape. The numbers that follow are then in C order.
pub fn open(input: &mut Bytes) -> Result<(Number, Vec<usize>), Refusal> {
    // After the magic string come the version, and the header's length in two bytes or, from version 2, in four.
    let (start, length) = match *input.peek(12).strip_prefix(MAGIC).ok_or("no NumPy array starts here")? {
        [1, _, low, high, ..] => (10, usize::from(u16::from_le_bytes([low, high]))),
        [_, _, low, high, 0, 0, ..] => (12, usize::from(u16::from_le_bytes([low, high]))),
        _ => return Err(MALFORMED.into()),
    };
    let header = input.peek(start + length).get(start..start + length).ok_or("the NumPy header is cut short")?;
    let Ok(Ok(Value::Object(fields))) = str::from_utf8(header).map(Value::parse) else { return Err(MALFORMED.into()) };
    let field = |name: &str| fields.iter().find(|field| field.0 == name).map(|field| &field.1).ok_or(MALFORMED);
    let number = field("descr")?.token().and_then(Number::parse);
    let number = number.ok_or("this NumPy array does not hold integers, booleans, float32 or float64")?;
    let lengths = field("shape")?.items().iter().map(|length| length.token()?.parse().ok());
    let shape: Vec<usize> = lengths.collect::<Option<_>>().ok_or(MALFORMED)?;
    let is_fortran = field("fortran_order")?.token() == Some("True");
    input.consume(start + length);
    if is_fortran {
        turn(input, number.width, &shape)?;
    }
    Ok((number, shape))
}

/// Puts an array from Fortran order, in which the first index runs fastest, into C order.
fn turn(input: &mut Bytes, width: usize, shape: &[usize]) -> Result<(), Refusal> {
    let length = shape.iter().fold(width, |length, &side| length.saturating_mul(side));
    if length > LARGEST_FORTRAN {
        return Err("an array in Fortran order is over the limit of 1 GiB; save numpy.ascontiguousarray of it".into());
    }
    let stored = input.peek(length).get(..length).ok_or("the NumPy array is cut short")?.to_vec();
    for (at, number) in input.peek(0)[..length].chunks_exact_mut(width).enumerate() {
        let (_, from) = shape.iter().rfold((at, 0), |(rest, from), &side| (rest / side, from * side + rest % side));
        number.copy_from_slice(&stored[from * width..][..width]);
    }
    Ok(())
}

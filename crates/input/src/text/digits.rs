//! The fast way from plainly written digits to the nearest double.

/// Each is an exact double.
static TENS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];
static FIVES: [u128; 33] = {
    let (mut powers, mut at) = ([1; 33], 1);
    while at < powers.len() {
        powers[at] = powers[at - 1] * 5;
        at += 1;
    }
    powers
};

/// The finite number that `text` starts with, and the text after it. `None` also if it may lose
/// digits, which the caller's slow path then looks into.
#[inline(always)]
pub(crate) fn prefix(text: &[u8], mark: u8) -> Option<(f64, &[u8])> {
    let negative = text.first() == Some(&b'-');
    let unsigned = &text[usize::from(negative)..];
    let (mut digits, mut count) = leading_digits(unsigned, 0);
    let mut rest = &unsigned[count..];
    let mut places = 0;
    if rest.first() == Some(&mark) {
        (digits, places) = leading_digits(&rest[1..], digits);
        count += places;
        rest = &rest[1 + places..];
    }
    if count == 0 {
        let has_plus = matches!(text, [b'+', b'0'..=b'9' | b'.', ..]);
        return if has_plus { after_plus(&text[1..], mark) } else { None };
    }
    if count > 15 || matches!(rest, [b'e' | b'E', ..]) {
        return if mark == b'.' { long_prefix(text, (digits, count), places, rest) } else { None };
    }
    // Both are exact doubles, so their quotient is correctly rounded.
    let signed = if negative { -(digits as i64) } else { digits as i64 };
    Some((if places == 0 { signed as f64 } else { signed as f64 / TENS[places] }, rest))
}

#[inline(never)]
fn after_plus(text: &[u8], mark: u8) -> Option<(f64, &[u8])> {
    prefix(text, mark)
}

/// The rest of [`prefix`], for many digits or an exponent. Past 19, `digits` has wrapped around.
#[inline(never)]
fn long_prefix<'a>(
    text: &'a [u8],
    (digits, count): (u64, usize),
    places: usize,
    rest: &'a [u8],
) -> Option<(f64, &'a [u8])> {
    let (power, after) = exponent(rest);
    let places = usize::try_from(places as i64 - power).unwrap_or(0);
    let (head, dropped) = if count <= 19 { (digits, 0) } else { first_digits(text, count) };
    let guess =
        places.checked_sub(dropped).and_then(|places| Some(head as f64 / TENS.get(places)?));
    let quick = guess.and_then(|guess| nearest(guess, digits, places));
    let (value, after) = match quick {
        Some(value) => (if text[0] == b'-' { -value } else { value }, after),
        None => any_prefix(text).map(|(value, length)| (value, &text[length..]))?,
    };
    let loses_no_digits = (count <= 15 && value.is_normal())
        || prints_as(value.abs(), digits, places)
        || (value == 0.0 && digits == 0 && count < 64)
        || (places == 0 && power == 0 && value.abs() < 2_f64.powi(53));
    loses_no_digits.then_some((value, after))
}

/// The first 19 significant digits of a number that has `count` digits, and how many follow them.
#[inline(always)]
fn first_digits(text: &[u8], count: usize) -> (u64, usize) {
    let (mut head, mut left) = (0, count);
    for digit in text.iter().map(|byte| byte.wrapping_sub(b'0')).filter(|&digit| digit < 10) {
        if left == 0 || head >= 10_u64.pow(18) {
            break;
        }
        (head, left) = (head * 10 + u64::from(digit), left - 1);
    }
    (head, left)
}

/// The power of ten that `text` starts with, as in `e-3`, and the text after it.
#[inline(always)]
fn exponent(text: &[u8]) -> (i64, &[u8]) {
    let (sign, digits) = match text {
        [b'e' | b'E', b'-', digits @ ..] => (-1, digits),
        [b'e' | b'E', b'+', digits @ ..] | [b'e' | b'E', digits @ ..] => (1, digits),
        _ => return (0, text),
    };
    match leading_digits(digits, 0) {
        (_, 0) => (0, text),
        (power, count @ ..10) => (sign * power as i64, &digits[count..]),
        (_, count) => (sign << 40, &digits[count..]),
    }
}

/// The mantissa and shift for which a positive `value · 10^places = mantissa · 5^places / 2^shift`.
#[inline(always)]
fn scaled(value: f64, places: usize) -> (u64, usize) {
    let halvings = 1075_usize.saturating_sub((value.to_bits() >> 52) as usize);
    (value.to_bits() & ((1 << 52) - 1) | 1 << 52, halvings.saturating_sub(places))
}

/// The double nearest to `digits / 10^places`, for the sizes that most numbers have. The `guess`
/// has been rounded twice, so it is at most two doubles away.
#[inline(always)]
fn nearest(guess: f64, digits: u64, places: usize) -> Option<f64> {
    let (mantissa, shift) = scaled(guess, places);
    // At a power of two the doubles' spacing changes.
    if !(1..=24).contains(&places)
        || !(1..64).contains(&shift)
        || !((1 << 52) + 4..(1 << 53) - 4).contains(&mantissa)
    {
        return None;
    }
    // The exact error is small, so the low bits hold it. The spacing is odd, so nothing ties.
    let spacing = FIVES[places] as i64;
    let twice_error =
        2 * (digits << shift).wrapping_sub(mantissa.wrapping_mul(spacing as u64)) as i64;
    let steps = |error: i64| i64::from(error > spacing) + i64::from(error > 3 * spacing);
    Some(f64::from_bits(
        guess.to_bits().wrapping_add_signed(steps(twice_error) - steps(-twice_error)),
    ))
}

/// Whether a positive `value`, printed with so many `places`, has these `digits`. It spares most
/// numbers the slow [`loses_digits`](super::number::loses_digits).
#[inline(always)]
fn prints_as(value: f64, digits: u64, places: usize) -> bool {
    let (1..=32, (mantissa, shift @ 1..128)) = (places, scaled(value, places)) else {
        return false;
    };
    let doubled = (u128::from(mantissa) * FIVES[places]) >> (shift - 1);
    // Only the last 64 bits of long `digits` are known, and only they can differ.
    doubled.div_ceil(2) as u64 == digits
}

/// Appends the digits at the start of `text` to `value`, and counts them.
#[inline(always)]
pub(crate) fn leading_digits(text: &[u8], mut value: u64) -> (u64, usize) {
    let mut count = 0;
    while let Some(digit @ 0..=9) = text.get(count).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        count += 1;
    }
    (value, count)
}

/// A finite number in any notation, and its length.
pub(super) fn any_prefix(text: &[u8]) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(text).ok()?;
    // Adding zero turns −0 into 0, so that equal cells have equal bits.
    value.is_finite().then_some((value + 0.0, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_are_the_standard_librarys() {
        let (mut state, mut read) = (1958_u64, 0);
        for _ in 0..20_000 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let (digits, places) = (state >> (state >> 58), (state >> 40) as usize % 25);
            let typed = [format!("{digits}e-{places}"), format!("{digits}e{places}")];
            let value: f64 = typed[0].parse().unwrap();
            let printed =
                [format!("{:.18e}", -value), format!("{value:.places$}"), format!("{value:?}")];
            for text in typed.iter().chain(&printed) {
                if let Some(found) = prefix(format!("{text},5").as_bytes(), b'.') {
                    assert_eq!(found, (text.parse().unwrap(), &b",5"[..]), "{text}");
                    read += 1;
                }
            }
        }
        assert!(read > 70_000, "{read}");
    }
}

//! Floating point with about 37 digits and no practical limit on the exponent.

use std::ops::{Add, Mul, Neg};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;

use crate::Decimal;

/// Two such mantissas add up within an `i128`.
const BITS: u32 = 125;
/// A sum that cancels more bits than this is taken to be the rounding of an exact zero.
const CANCELLED: u32 = 104;

/// `mantissa` × 2^`exponent`. The mantissa is 0, or has [`BITS`] bits.
#[derive(Debug, Clone, Copy)]
pub(super) struct Long {
    mantissa: i128,
    exponent: i64,
}

impl Long {
    pub const ZERO: Self = Self { mantissa: 0, exponent: i64::MIN / 4 };

    #[inline(always)]
    pub fn new(mantissa: i128, exponent: i64) -> Self {
        if mantissa == 0 {
            return Self::ZERO;
        }
        let spare = mantissa.unsigned_abs().leading_zeros();
        let size = (mantissa.unsigned_abs() << spare >> (128 - BITS)) as i128;
        let exponent = exponent + i64::from(128 - BITS) - i64::from(spare);
        Self { mantissa: if mantissa < 0 { -size } else { size }, exponent }
    }

    pub fn of(decimal: &Decimal) -> Self {
        let (digits, places) = Decimal::to_integers(std::slice::from_ref(decimal));
        let power = Self::whole(&IBig::from(10).pow(places.unsigned_abs() as usize));
        Self::whole(&digits[0]) * if places < 0 { power.inverse() } else { power }
    }

    fn whole(number: &IBig) -> Self {
        let dropped = number.unsigned_abs().bit_len().saturating_sub(BITS as usize);
        Self::new(i128::try_from(number >> dropped).expect("few enough bits"), dropped as i64)
    }

    pub fn to_decimal(self) -> Decimal {
        let (mantissa, shift) = (IBig::from(self.mantissa), self.exponent.unsigned_abs() as usize);
        match self.exponent {
            _ if self.mantissa == 0 => Decimal::ZERO,
            0.. => Decimal::new(mantissa << shift, 0).rounded(40),
            _ => {
                Decimal::new(mantissa * IBig::from(5).pow(shift), self.exponent as i32).rounded(40)
            }
        }
    }

    /// Of a number that is not zero. Each of Newton's steps doubles the digits.
    pub fn inverse(self) -> Self {
        let guess = Self::new(i128::MAX / (self.mantissa >> 62), -127 - 62 - self.exponent);
        (0..2).fold(guess, |guess, _| guess * (Self::new(2, 0) + -(self * guess)))
    }

    pub fn signum(self) -> i128 {
        self.mantissa.signum()
    }

    /// Within 0.1 of the logarithm of the magnitude to base 2, and rising with it.
    #[inline(always)]
    pub fn size(self) -> f64 {
        let leading = (self.mantissa.unsigned_abs() >> (BITS - 53)) as i64;
        (self.exponent + i64::from(BITS) - 2) as f64 + leading as f64 / (1u64 << 52) as f64
    }
}

impl Mul for Long {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let halves = |number: Self| {
            let size = number.mantissa.unsigned_abs() << 2;
            (size >> 64, u128::from(size as u64))
        };
        let ((high, low), (other_high, other_low)) = (halves(self), halves(other));
        let size = (high * other_high + ((high * other_low + low * other_high) >> 64)) as i128;
        let is_negative = (self.mantissa ^ other.mantissa) < 0;
        Self::new(if is_negative { -size } else { size }, self.exponent + other.exponent + 124)
    }
}

impl Add for Long {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let aligned = |number: Self| number.mantissa >> (exponent - number.exponent).min(127);
        let sum = aligned(self) + aligned(other);
        if sum.unsigned_abs() >> (BITS - CANCELLED) == 0 {
            Self::ZERO
        } else {
            Self::new(sum, exponent)
        }
    }
}

impl Neg for Long {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }
}

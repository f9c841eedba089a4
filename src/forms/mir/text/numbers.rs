//! Appends numbers to text, for the printers of MIR and of assembly.
//!
//! A copy of varying length is a call to `memcpy`, which costs more than the digits. So small numbers are copied at a
//! fixed width, and what is too much is cut off.

/// Each number below 256, padded on the right to four bytes.
const SMALL: &str = {
    const BYTES: [u8; 4 * 256] = {
        let (mut bytes, mut number) = ([b' '; 4 * 256], 0);
        while number < 256 {
            let (mut rest, mut place) = (number, digits(number as u8));
            while place > 0 {
                place -= 1;
                bytes[4 * number + place] = b'0' + (rest % 10) as u8;
                rest /= 10;
            }
            number += 1;
        }
        bytes
    };
    match str::from_utf8(&BYTES) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    }
};

#[inline]
const fn digits(number: u8) -> usize {
    1 + (number >= 10) as usize + (number >= 100) as usize
}

#[inline(always)]
pub fn push_small(text: &mut String, number: u8) {
    let (end, first) = (text.len() + digits(number), 4 * usize::from(number));
    text.push_str(&SMALL[first..first + 4]);
    text.truncate(end);
}

#[inline]
pub fn push_decimal(text: &mut String, number: i64) {
    match u8::try_from(number) {
        Ok(small) => push_small(text, small),
        Err(_) => push_large(text, number),
    }
}

fn push_large(text: &mut String, number: i64) {
    let Ok(number @ ..25_600) = u16::try_from(number) else { return text.push_str(itoa::Buffer::new().format(number)) };
    push_small(text, (number / 100) as u8);
    let first = 4 * usize::from(100 + number % 100) + 1;
    text.push_str(&SMALL[first..first + 2]);
}

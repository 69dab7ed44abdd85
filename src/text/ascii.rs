//! Checking and lowering ASCII text eight bytes at a time, which is most of the work of a search.
//!
//! The release build is made small, so the compiler does not do this to a plain loop.

/// The lowest bit of each of eight bytes, and the highest.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

/// Of eight ASCII bytes, the highest bit of each that is `least` or more.
fn at_least(eight: u64, least: u8) -> u64 {
    eight.wrapping_add(LOW_BITS * u64::from(0x80 - least)) & HIGH_BITS
}

/// Whether `text` is printable ASCII with no two spaces together, as most is.
pub fn is_tidy(text: &str) -> bool {
    let (whole, rest) = text.as_bytes().as_chunks();
    let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(b'.'));
    let mut space_before = 0;
    whole.iter().chain([&last]).all(|bytes| {
        let eight = u64::from_le_bytes(*bytes);
        let printable = !eight & at_least(eight, b' ') & !at_least(eight, b'~' + 1);
        let spaces = HIGH_BITS & !at_least(eight, b' ' + 1);
        let second_spaces = spaces & (spaces << 8 | space_before);
        space_before = spaces >> 56;
        printable == HIGH_BITS && second_spaces == 0
    })
}

/// Tidy text in lower case.
pub fn lower(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    let (whole, rest) = bytes.as_chunks_mut();
    for bytes in whole {
        let eight = u64::from_le_bytes(*bytes);
        let capitals = at_least(eight, b'A') & !at_least(eight, b'Z' + 1);
        // A small letter is its capital plus 0x20.
        *bytes = (eight | capitals >> 2).to_le_bytes();
    }
    rest.make_ascii_lowercase();
    String::from_utf8(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_at_each_place_is_treated_as_by_a_plain_loop() {
        for character in ('\0'..='\u{100}').chain(['€', '😀']) {
            for (before, after) in (0..18).flat_map(|count| [(count, " aZ"), (count, "")]) {
                let text = format!("{}{character}{after}", "Q".repeat(before));
                let is_printable = text.chars().all(|c| matches!(c, ' '..='~'));
                assert_eq!(
                    is_tidy(&text),
                    is_printable && !text.contains("  "),
                    "{text:?}"
                );
                if is_printable {
                    assert_eq!(lower(&text), text.to_ascii_lowercase());
                }
            }
        }
    }
}

#![no_main]

#[path = "../../tests/suite/arguments/properties.rs"]
mod properties;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(arguments) = serde_json::from_slice(input) {
        properties::check(&arguments);
    }
});

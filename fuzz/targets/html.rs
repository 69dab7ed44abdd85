#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| plane_mcp_fuzz::properties::check_html(input));

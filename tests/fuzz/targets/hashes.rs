#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    lifeboard_fuzz::read_and_rewrite(".#\n", body);
    lifeboard_fuzz::read_for_plane(".#\n", body);
});

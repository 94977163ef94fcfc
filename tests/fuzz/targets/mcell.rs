#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    lifeboard_fuzz::read_and_rewrite("#MCell 4.20\n", body);
    lifeboard_fuzz::read_for_plane("#MCell 4.20\n", body);
});

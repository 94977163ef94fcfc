#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    lifeboard_fuzz::read_and_rewrite("x = 0, y = 0, rule = 2/13/200", body);
    lifeboard_fuzz::read_for_plane("x = 0, y = 0, rule = 2/13/200", body);
});

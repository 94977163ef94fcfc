#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    lifeboard_fuzz::read_and_rewrite("! a comment\n", body);
    lifeboard_fuzz::read_for_plane("! a comment\n", body);
});

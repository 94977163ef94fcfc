#![no_main]

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    lifeboard_fuzz::read_and_rewrite("[M2]\n#R 2/13/200", body);
    lifeboard_fuzz::read_for_plane("[M2]\n#R 2/13/200", body);
});

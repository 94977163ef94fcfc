//! Raw bytes, and the same text gzipped and in UTF-16, which must read alike.
#![no_main]

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use lifeboard_fuzz::read_and_rewrite;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(plain) = read_and_rewrite("", bytes) else { return };
    if bytes.starts_with(b"\x1f\x8b") {
        return;
    }
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    assert_eq!(read_and_rewrite("", &packer.finish().unwrap()).as_ref(), Some(&plain));

    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let wide: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect();
            assert_eq!(read_and_rewrite("", &wide).map(|pattern| pattern.cells).as_ref(), Some(&plain.cells));
        }
    }
});

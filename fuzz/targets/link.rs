//! A link or a saved file is refused, or else survives being saved and opened again.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use phiscope_link::{Link, LinkError, VERSION};

fn check(opened: Result<Link, LinkError>) {
    let Ok(link) = opened else { return };
    assert_eq!(Link::from_file(&link.to_file()).as_ref(), Ok(&link));
    match link.to_fragment() {
        Ok(fragment) => assert_eq!(Link::from_fragment(&fragment), Ok(link)),
        Err(error) => assert_eq!(error, LinkError::TooLarge),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    check(Link::from_fragment(&text));
    check(Link::from_file(&text));
    // A changed fragment almost never passes its checksum, so the bytes are also tried as content.
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 0);
    check(Link::from_fragment(&format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compressed))));
});

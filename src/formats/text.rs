use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::FormatError;

/// The default limit on the size of a file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Decodes a text file as editors save them: UTF-8 or UTF-16, with or without a BOM, or else Windows-1252.
/// Line ends become `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, FormatError> {
    let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [0, 1..=255, ..] => (UTF_16BE, 0),
        [1..=255, 0, ..] => (UTF_16LE, 0),
        _ if std::str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[bom..]) {
        Some(text) if !text.contains('\0') => Ok(unwrapped(&text).replace("\r\n", "\n").replace('\r', "\n")),
        _ => Err(FormatError("the file is not text; save it as UTF-8".to_owned())),
    }
}

/// `text` without a BOM, or the Markdown fence that comes with a copy from a chat. Lines keep their numbers.
pub fn unwrapped(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.and_then(|inside| Some(&inside[inside.find(['\r', '\n'])?..])).unwrap_or(text)
}

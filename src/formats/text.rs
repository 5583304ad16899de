use super::FormatError;
use crate::text::REPLACED_LETTER;

/// The default limit on the size of a file.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Reads UTF-8, or what a BOM names, and replaces any other bytes. Line ends become `\n`.
pub fn decode(bytes: &[u8]) -> Result<String, FormatError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(FormatError("the file is not text, or is UTF-16 with no BOM; save it as UTF-8".to_owned()));
    }
    Ok(unwrapped(&text).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Refuses a text whose every letter matters, such as a path, if [`decode`] replaced one.
pub fn check_letters(text: &str) -> Result<(), FormatError> {
    if text.contains(char::REPLACEMENT_CHARACTER) { Err(FormatError(REPLACED_LETTER.to_owned())) } else { Ok(()) }
}

/// `text` without a BOM, or the Markdown fence that comes with a copy from a chat. Lines keep their numbers.
pub fn unwrapped(text: &str) -> &str {
    let text = text.trim_start_matches('\u{feff}');
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.and_then(|inside| Some(&inside[inside.find(['\r', '\n'])?..])).unwrap_or(text)
}

//! A maze in a link: its file, compressed, in the part of a URL that no server is sent.

use data_encoding::BASE64URL_NOPAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use percent_encoding::percent_decode_str;

use super::MazeFile;
use crate::nightmare::MazeError;

/// More than the file of the largest maze.
const MAX_TEXT_BYTES: usize = 8 * 1024;
const BEST_COMPRESSION: u8 = 9;
/// It ends the code, since a chat drops a last `-` or `_` from a link.
const END: char = 'z';
/// How many times over a link may be escaped.
const MAX_ESCAPES: usize = 3;

/// The code of each link in a text. Chats and mail programs escape a link's signs, as often as they
/// wrap it in a link of their own, and put invisible characters into a long one.
fn codes(text: &str) -> Vec<String> {
    let unescaped = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let is_noise = |c| {
        matches!(c,
            '\\' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}' | '\u{FEFF}')
    };
    let text =
        (0..MAX_ESCAPES).fold(text.to_owned(), |text, _| unescaped(&text)).replace(is_noise, "");
    let is_code = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
    let code = |rest: &str| {
        rest.split(|c| !is_code(c)).next().unwrap_or_default().trim_end_matches('_').to_owned()
    };
    text.split(MazeFile::LINK_MARK).skip(1).map(code).collect()
}

impl MazeFile {
    /// What comes before the maze in a link.
    pub(crate) const LINK_MARK: &str = "#maze=";

    /// What to put after the URL of a page that plays mazes.
    pub fn fragment(&self) -> String {
        let packed = compress_to_vec_zlib(self.text().as_bytes(), BEST_COMPRESSION);
        format!("{}{}{END}", Self::LINK_MARK, BASE64URL_NOPAD.encode(&packed))
    }

    /// The [fragment](Self::fragment) of the first link in a pasted text, whether or not it is whole.
    pub fn fragment_in(text: &str) -> Option<String> {
        Some(format!("{}{}", Self::LINK_MARK, codes(text).first()?))
    }

    /// Reads the link in a pasted text.
    pub fn from_link(text: &str) -> Result<Self, MazeError> {
        let mut codes = codes(text).into_iter();
        let code = codes.next().ok_or_else(|| {
            MazeError::new(format!("That is no maze's link, which has {} in it.", Self::LINK_MARK))
        })?;
        if codes.any(|other| other != code) {
            return Err(MazeError::new("The text has more than one maze's link. Give only one."));
        }
        let text =
            (code.strip_suffix(END).and_then(|it| BASE64URL_NOPAD.decode(it.as_bytes()).ok()))
                .and_then(|packed| decompress_to_vec_zlib_with_limit(&packed, MAX_TEXT_BYTES).ok())
                .and_then(|bytes| String::from_utf8(bytes).ok());
        Self::parse(&text.ok_or_else(|| {
            MazeError::new("The maze's link is cut short or altered. Copy all of it, on one line.")
        })?)
    }
}

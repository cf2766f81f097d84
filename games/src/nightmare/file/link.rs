//! A maze in a link: its file, compressed, in the part of a URL that no server is sent.

use data_encoding::BASE64URL_NOPAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

use super::MazeFile;
use crate::nightmare::MazeError;

/// More than the file of the largest maze.
const MAX_TEXT_BYTES: usize = 8 * 1024;
const BEST_COMPRESSION: u8 = 9;
/// It ends the code, since a chat drops a last `-` or `_` from a link.
const END: char = 'z';

impl MazeFile {
    /// What comes before the maze in a link.
    pub const LINK_MARK: &str = "#maze=";

    /// What to put after the URL of a page that plays mazes.
    pub fn fragment(&self) -> String {
        let packed = compress_to_vec_zlib(self.text().as_bytes(), BEST_COMPRESSION);
        format!("{}{}{END}", Self::LINK_MARK, BASE64URL_NOPAD.encode(&packed))
    }

    /// Reads the link in a pasted text.
    pub fn from_link(text: &str) -> Result<Self, MazeError> {
        let is_code = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let mut codes = (text.split(Self::LINK_MARK).skip(1)).map(|rest| {
            rest.split(|c| !is_code(c)).next().unwrap_or_default().trim_end_matches('_')
        });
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

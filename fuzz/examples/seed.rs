//! Starts each target's corpus with the good inputs.

use std::path::Path;
use std::{fs, io};

use arcade_fuzz::samples;

fn main() -> io::Result<()> {
    for (target, inputs) in [
        ("client_binary", samples::client_binary()),
        ("client_json", samples::client_json()),
        ("server_message", samples::server_message()),
        ("replay", samples::replay()),
        ("maze", samples::maze()),
        ("typed_text", samples::typed_text()),
        ("word_list", samples::word_list()),
    ] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        for (index, input) in inputs.iter().enumerate() {
            fs::write(folder.join(format!("sample-{index}")), input)?;
        }
    }
    Ok(())
}

//! Saying what is wrong with a JSON message, in the words of the protocol's page and not of Rust.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Why `text` is no `T`, which reading it has shown with `error`. No value from it is repeated but
/// an unknown name, since it may hold a password.
pub(crate) fn explain<T: DeserializeOwned>(text: &str, error: &serde_json::Error) -> String {
    let value = match serde_json::from_str::<Value>(text) {
        Ok(value) => value,
        Err(error) => return format!("it is not JSON: {error}"),
    };
    // A `Value` hides a repeated field.
    let Err(error) = serde_path_to_error::deserialize::<_, T>(value) else {
        return error.to_string();
    };
    let fault = reworded(&error.inner().to_string());
    match error.path().iter().next() {
        Some(_) => format!("at {}: {fault}", error.path()),
        None => fault,
    }
}

fn reworded(fault: &str) -> String {
    if let Some(rest) = fault.strip_prefix("unknown variant ") {
        return format!("unknown name {rest}");
    }
    let Some((found, expected)) = fault.rsplit_once(", expected ") else { return fault.into() };
    let whole = |least: i64, most: u64| format!("a whole number from {least} to {most}");
    let expected = match expected {
        _ if found == "invalid type: unit variant" => "an object with that name as its key".into(),
        "u8" => whole(0, u8::MAX.into()),
        "u16" => whole(0, u16::MAX.into()),
        "u32" => whole(0, u32::MAX.into()),
        "u64" | "usize" => whole(0, u64::MAX),
        "i8" => whole(i8::MIN.into(), i8::MAX as u64),
        "i16" | "i32" | "i64" => "a whole number".into(),
        "a boolean" => "true or false".into(),
        "a sequence" => "an array".into(),
        "a map" => "an object".into(),
        "unit" => "that name alone, as a string".into(),
        "string or map" | "map with a single key" => "a name, or an object with one key".into(),
        rust if rust.starts_with("struct ") => "an object".into(),
        rust if rust.starts_with("tuple ") || rust.contains(" in array") => {
            "an array with each of its items".into()
        }
        plain => plain.into(),
    };
    format!("expected {expected}")
}

#[cfg(test)]
mod tests {
    use crate::codec::decode_client_json;

    #[test]
    fn a_malformed_message_is_told_where_and_what_was_expected() {
        let call = |body: &str| format!(r#"{{"call": {{"id": 1, "body": {body}}}}}"#);
        for (text, told) in [
            ("{'probe': 1}".into(), "it is not JSON: key must be a string at line 1 column 2"),
            ("[]".into(), "expected a name, or an object with one key"),
            (r#"{"probe": 1, "call": 2}"#.into(), "expected a name, or an object with one key"),
            (r#"{"probe": 256}"#.into(), "at probe: expected a whole number from 0 to 255"),
            (r#"{"inputs": 5}"#.into(), "at inputs: expected an object"),
            (r#"{"inputs": {"events": []}}"#.into(), "at inputs: missing field `epoch`"),
            (
                r#"{"inputs": {"epoch": 1, "events": {}}}"#.into(),
                "inputs.events: expected an array",
            ),
            (call(r#""enter""#), "call.body.enter: expected an object with that name as its key"),
            (call(r#"{"request": {"shelf": 1}}"#), "expected that name alone, as a string"),
            (
                call(r#"{"command": "stop"}"#),
                "unknown name `stop`, expected one of `pause`, `resume`",
            ),
            (call(r#"{"lobby": {"ready": "yes"}}"#), "lobby.ready: expected true or false"),
            (call(r#"{"request": {"tournament": [1]}}"#), "an array with each of its items"),
            (call(r#"{"request": {"skip_name": [1]}}"#), "expected an array of length 16"),
            (call(r#"{"enter": {"join": "K7"}}"#), "enter.join: A room code has 5 characters"),
        ] {
            let error = decode_client_json(&text).unwrap_err().to_string();
            assert!(error.contains(told), "{text}: {error}");
        }
    }
}

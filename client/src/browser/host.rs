//! What the page's scripts do for the client. `browser/src/shell.js` has the other side.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The document, and all else that only a script can reach.
    pub type Host;

    /// Shows a frame.
    #[wasm_bindgen(method)]
    pub(super) fn paint(this: &Host, rgba: &[u8]);

    /// Brings what surrounds the picture into line with a view, as JSON.
    #[wasm_bindgen(method)]
    pub(super) fn show(this: &Host, view: &str);

    /// Whether sound is being played, which a browser allows only after a gesture.
    #[wasm_bindgen(method, js_name = isAudible)]
    pub(super) fn is_audible(this: &Host) -> bool;

    #[wasm_bindgen(method, js_name = canBeFullscreen)]
    pub(super) fn can_be_fullscreen(this: &Host) -> bool;

    /// Opens a WebSocket, and says `hello` on it.
    #[wasm_bindgen(method)]
    pub(super) fn dial(this: &Host, url: &str, hello: &str) -> WebSocket;

    #[wasm_bindgen(method, js_name = fetchFont)]
    pub(super) fn fetch_font(this: &Host, page: u32);

    /// Hands a text to another app, or to the clipboard.
    #[wasm_bindgen(method)]
    pub(super) fn share(this: &Host, text: &str);

    #[wasm_bindgen(method)]
    pub(super) fn visit(this: &Host, url: &str);

    /// Reads from the browser's storage, which may be switched off.
    #[wasm_bindgen(method, catch)]
    pub(super) fn load(this: &Host, name: &str) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub(super) fn store(this: &Host, name: &str, text: &str) -> Result<(), JsValue>;

    /// A WebSocket.
    pub(super) type WebSocket;

    #[wasm_bindgen(method)]
    pub(super) fn send(this: &WebSocket, bytes: &[u8]);

    /// The oldest message that has not been taken. A text comes as UTF-8.
    #[wasm_bindgen(method)]
    pub(super) fn receive(this: &WebSocket) -> Option<Vec<u8>>;

    /// The server's reason, which may be empty, once the connection has ended.
    #[wasm_bindgen(method, getter)]
    pub(super) fn ended(this: &WebSocket) -> Option<String>;

    #[wasm_bindgen(method)]
    pub(super) fn close(this: &WebSocket);
}

/* tslint:disable */
/* eslint-disable */

/**
 * The client in a page. Times are in milliseconds since the page was opened.
 */
export class Page {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Takes the page of the font that the host was asked for.
     */
    addFont(number: number, page: string): void;
    /**
     * Takes an [`Event`] as JSON.
     */
    event(json: string, now: number): void;
    /**
     * Moves on to `now`. True if the picture moves, so that it needs every frame.
     */
    frame(now: number, draws: boolean): boolean;
    /**
     * The browser has left fullscreen, or would not enter it.
     */
    leaveFullscreen(): void;
    /**
     * Fills `samples` with the next of the sound, left and right in turn. False in silence.
     */
    listen(samples: Float32Array): boolean;
    /**
     * `site` is the server's URL, and `link` the rest of the page's. `bookmark` is the one that
     * the page had before a reload.
     */
    constructor(host: any, site: string, link: string, bookmark?: string | null);
    /**
     * Takes a keyboard event's `code` and `key`. False if the screens know no such key.
     */
    press(code: string, key: string, shift: boolean, repeat: boolean, now: number): boolean;
    /**
     * A key has come up.
     */
    release(code: string, key: string, now: number): void;
    /**
     * Shows the player some news.
     */
    tell(news: string): void;
}

/**
 * The whole state in which a replay file ends, as JSON. The tests hold it to the native rules'.
 */
export function simulate(replay: Uint8Array | number[]): string;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_page_free: (a: number, b: number) => void;
    readonly page_addFont: (a: number, b: number, c: number, d: number) => void;
    readonly page_event: (a: number, b: number, c: number, d: number) => [number, number];
    readonly page_frame: (a: number, b: number, c: number) => number;
    readonly page_leaveFullscreen: (a: number) => void;
    readonly page_listen: (a: number, b: number, c: number, d: any) => number;
    readonly page_new: (a: any, b: number, c: number, d: number, e: number, f: number, g: number) => [number, number, number];
    readonly page_press: (a: number, b: number, c: number, d: number, e: number, f: number, g: number, h: number) => number;
    readonly page_release: (a: number, b: number, c: number, d: number, e: number, f: number) => void;
    readonly page_tell: (a: number, b: number, c: number) => void;
    readonly simulate: (a: number, b: number) => [number, number, number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;

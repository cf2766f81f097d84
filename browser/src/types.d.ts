/** Something to tap, which the page shows larger than the picture does. */
export type Target =
  | { kind: "hint" | "item"; label: string }
  | { kind: "setting"; label: string; value: string };

/** What surrounds the picture. `client/src/browser/view.rs` has the same fields. */
export interface View {
  title: string;
  hasQuit: boolean;
  bookmark: string | null;
  link: string;
  field: [{ x: number; y: number; w: number; h: number }, string] | null;
  targets: Target[];
  paragraphs: string[];
  steering: "swipe" | "four_way" | "eight_way" | null;
  buttons: string[];
  isFullscreen: boolean;
  hasIntegerScaling: boolean;
}

export type Device = "keyboard" | "touch" | "gamepad";
export type Point = [x: number, y: number];

/** What the player did, as in `client/src/ui/event.rs`. */
export type Input =
  | { pointer: Point }
  | { click: Point }
  | { grab: Point }
  | { drag: Point }
  | { wheel: number }
  | { focus: boolean }
  | { hidden: boolean }
  | { device: Device }
  | { edited: string }
  | { tap: [label: string, step: number] }
  | { finger: { id: number; side: number; at: Point | null } }
  | { button: [gamepad: number, index: number, isDown: boolean] }
  | { gamepad: { index: number; stick: Point; buttons: number } };

export type Rect = { x: number; y: number; w: number; h: number };
export type Span = { text: string; color: [number, number, number] | null; isLarge: boolean; isRight: boolean };

/** A part of what the screen says, as in `client/src/draw/content.rs`. */
export type Block = { lines: Span[][]; picture: Rect | null } & (
  | { role: "heading" | "text" | "status" | "figure" | "toast" | "footer" }
  | { role: "button" | "setting"; id: number; isSelected: boolean }
  | { role: "tab"; id: number; isOpen: boolean }
  | { role: "hint"; id: number; keys: string }
  | { role: "field"; area: Rect; text: string; example: string }
);

/** What surrounds the picture. `client/src/browser/view.rs` has the same fields. */
export interface View {
  title: string;
  hasQuit: boolean;
  bookmark: string | null;
  link: string;
  blocks: Block[];
  steering: "swipe" | "four_way" | "eight_way" | null;
  buttons: string[];
  keepsAwake: boolean;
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
  | { tap: [id: number, step: number] }
  | { select: number }
  | { finger: { id: number; side: number; at: Point | null } }
  | { button: [gamepad: number, index: number, isDown: boolean] }
  | { gamepad: { index: number; stick: Point; buttons: number } };

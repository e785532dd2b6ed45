// The globals of miniquad's gl.js that the page uses or replaces.

interface GameExports {
  memory: WebAssembly.Memory;
  main(): void;
  frame(): void;
  key_down(key: number, modifiers: number, isRepeat: boolean): void;
  key_up(key: number, modifiers: number): void;
  touch(phase: number, finger: number, x: number, y: number): void;
  latehome_wake(): void;
}

declare var importObject: WebAssembly.Imports;
declare var wasm_exports: GameExports;
declare var wasm_memory: WebAssembly.Memory;
/** Draws a frame, and asks for the next. */
declare var animation: FrameRequestCallback;
/** The canvas's pixels to a CSS pixel. */
declare var dpi_scale: () => number;
/** miniquad's number for a `KeyboardEvent.code`. */
declare var into_sapp_keycode: (code: string) => number;
declare const SAPP_EVENTTYPE_TOUCHES_CANCELED: number;

//! The game's window, and the few ways in which it draws with the GPU. This crate is only for the client.
//!
//! All that is drawn is quads, by a [`Program`]. They are gathered until the frame ends, sent to the GPU
//! together, and drawn with one call for each run that shares a program and a texture.
//!
//! A process has one window, so its state is kept by the thread that opened it. The colours and the
//! geometry work anywhere, and all the rest only within [`open_window`].

mod colour;
mod frame;
mod input;
mod program;
mod rect;
mod texture;
mod window;

pub use colour::{BLACK, Color, WHITE};
pub use frame::{Image, Quad, Vertex, clear_background, clipped, get_screen_data, offscreen};
pub use glam::{IVec2, Mat2, Mat3, UVec2, Vec2, Vec3, Vec4, ivec2, uvec2, vec2, vec3, vec4};
pub use input::{
    is_key_down, is_key_pressed, is_mouse_button_down, is_mouse_button_pressed,
    is_mouse_button_released, take_input,
};
pub use miniquad::{self, FilterMode, KeyCode, MouseButton, ShaderError};
pub use program::{Blend, Program, Uniform};
pub use rect::{Rect, RectOffset};
pub use texture::{RenderTarget, Texture2D, render_target};
pub use window::{
    get_time, is_quit_requested, next_frame, open_window, prevent_quit, screen_dpi_scale,
    window_size,
};

/// Everything, under one name.
pub mod prelude {
    pub use crate::*;
}

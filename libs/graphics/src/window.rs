//! The window, which runs the game for one frame whenever it wants a picture.

use std::cell::Cell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use glam::Vec2;
use miniquad::conf::Conf;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, TouchPhase};

use crate::frame;
use crate::input::{INPUT, Input, Switch, queue};

/// What a request to close the window does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closing {
    AtOnce,
    LeftToTheGame,
    Requested,
}

thread_local! {
    static CLOSING: Cell<Closing> = const { Cell::new(Closing::AtOnce) };
    /// When the window opened, in seconds since 1970.
    static OPENED: Cell<f64> = const { Cell::new(0.0) };
}

/// Opens the window, and runs `game` in it until that ends. In a browser this returns at once, and the
/// page then calls for each frame. It panics if there is no display or no OpenGL.
pub fn open_window(conf: Conf, game: impl Future<Output = ()> + 'static) {
    let game = Box::pin(game);
    miniquad::start(conf, || {
        OPENED.set(miniquad::date::now());
        Box::new(Window { game: Some(game) })
    });
}

/// Shows what has been drawn, and waits until the window wants another frame.
pub async fn next_frame() {
    let mut has_waited = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

/// Seconds since the window opened.
pub fn get_time() -> f64 {
    miniquad::date::now() - OPENED.get()
}

/// The screen's own pixels to one of the window's units, which in a browser are CSS px.
pub fn screen_dpi_scale() -> f32 {
    miniquad::window::dpi_scale()
}

/// The window's size, in its own units.
pub fn window_size() -> Vec2 {
    Vec2::from(miniquad::window::screen_size()) / screen_dpi_scale()
}

/// From now on a request to close the window only shows in [`is_quit_requested`].
pub fn prevent_quit() {
    CLOSING.set(Closing::LeftToTheGame);
}

/// Whether the player has asked to close the window.
pub fn is_quit_requested() -> bool {
    CLOSING.get() == Closing::Requested
}

struct Window {
    /// The game, until it has ended.
    game: Option<Pin<Box<dyn Future<Output = ()>>>>,
}

impl EventHandler for Window {
    fn update(&mut self) {}

    fn draw(&mut self) {
        let mut context = Context::from_waker(Waker::noop());
        if self.game.take_if(|game| game.as_mut().poll(&mut context).is_ready()).is_some() {
            miniquad::window::order_quit();
        }
        frame::flush();
        INPUT.with_borrow_mut(Input::end_frame);
    }

    fn quit_requested_event(&mut self) {
        if CLOSING.get() != Closing::AtOnce {
            CLOSING.set(Closing::Requested);
            miniquad::window::cancel_quit();
        }
    }

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, is_repeat: bool) {
        INPUT.with_borrow_mut(|input| input.press(Switch::Key(key), is_repeat));
        queue(move |handler| handler.key_down_event(key, mods, is_repeat));
    }

    fn key_up_event(&mut self, key: KeyCode, mods: KeyMods) {
        INPUT.with_borrow_mut(|input| input.release(|held| held == Switch::Key(key)));
        queue(move |handler| handler.key_up_event(key, mods));
    }

    fn char_event(&mut self, typed: char, mods: KeyMods, is_repeat: bool) {
        queue(move |handler| handler.char_event(typed, mods, is_repeat));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        queue(move |handler| handler.mouse_motion_event(x, y));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        queue(move |handler| handler.mouse_wheel_event(x, y));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        INPUT.with_borrow_mut(|input| input.press(Switch::Mouse(button), false));
        queue(move |handler| handler.mouse_button_down_event(button, x, y));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        INPUT.with_borrow_mut(|input| input.release(|held| held == Switch::Mouse(button)));
        queue(move |handler| handler.mouse_button_up_event(button, x, y));
    }

    fn touch_event(&mut self, phase: TouchPhase, finger: u64, x: f32, y: f32) {
        queue(move |handler| handler.touch_event(phase, finger, x, y));
    }

    /// A window that has been put away, or has lost the focus, hears of no releases.
    fn window_minimized_event(&mut self) {
        INPUT.with_borrow_mut(|input| input.release(|_| true));
        queue(|handler| handler.window_minimized_event());
    }
}

//! Keyboard, mouse, touch and gamepad, made to look alike.

mod gamepad;
mod gunnery;
mod keys;

use std::collections::VecDeque;
use std::time::Duration;

use latehome_net::Timestamp;
use latehome_shared::flight::{Direction, Input};
use latehome_shared::vector::{Vec2 as World, vec2 as world};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};
use macroquad::prelude::{
    KeyCode, MouseButton, Vec2, is_key_down, is_key_pressed, is_mouse_button_down, mouse_position,
    screen_dpi_scale, vec2,
};

use gamepad::{Pad, Pads};
pub(crate) use keys::{Bindings, Key, Layout};

use super::canvas::Canvas;
use crate::platform::{self, Button};

/// A drag of this many canvas units, let go within this long, is a swipe. One held longer is thrust.
const SWIPE: (f32, Duration) = (40.0, Duration::from_millis(300));
const HOLD: Duration = Duration::from_millis(150);

/// What a press means in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nav {
    Up,
    Down,
    Left,
    Right,
    Next,
    Previous,
    Accept,
    Back,
    Erase,
    Paste,
}

impl Nav {
    fn towards(direction: Direction) -> Self {
        match direction {
            Direction::Left => Self::Left,
            Direction::Right => Self::Right,
            Direction::Up => Self::Up,
            Direction::Down => Self::Down,
        }
    }

    fn of_key(key: KeyCode, mods: KeyMods) -> Option<Self> {
        Some(match key {
            KeyCode::Up => Self::Up,
            KeyCode::Down => Self::Down,
            KeyCode::Left => Self::Left,
            KeyCode::Right => Self::Right,
            KeyCode::Tab if mods.shift => Self::Previous,
            KeyCode::Tab => Self::Next,
            KeyCode::Enter | KeyCode::KpEnter => Self::Accept,
            KeyCode::Escape => Self::Back,
            KeyCode::Backspace => Self::Erase,
            KeyCode::V if (mods.ctrl && !mods.alt) || mods.logo => Self::Paste,
            _ => return None,
        })
    }
}

/// Where a [`Nav`] came from, for screens on which the same keys also fly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Source {
    #[default]
    Keyboard,
    Buttons,
    Stick,
}

/// One frame's input. It holds one press at most, so that quick typing keeps its order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) nav: Option<Nav>,
    pub(crate) source: Source,
    /// The key that went down, by the letter on it.
    pub(crate) key: Option<KeyCode>,
    pub(crate) typed: Option<char>,
    /// Where the pointer is, if it has moved.
    pub(crate) hover: Option<Vec2>,
    pub(crate) click: Option<Vec2>,
    /// Where it is, if it is being held down.
    pub(crate) held: Option<Vec2>,
    pub(crate) swipe: Option<Direction>,
    pub(crate) pad: Pad,
}

#[derive(Debug, Default)]
struct Events {
    waiting: VecDeque<Frame>,
    /// Canvas units to a pixel of the window system's.
    scale: f32,
    /// Where and when the button went down.
    drag: Option<(Vec2, Timestamp)>,
}

impl EventHandler for Events {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, repeat: bool) {
        let nav =
            Nav::of_key(key, mods).filter(|nav| !repeat || !matches!(nav, Nav::Accept | Nav::Back));
        if !repeat || (nav.is_some() && self.waiting.is_empty()) {
            self.waiting.push_back(Frame {
                nav,
                key: Some(key).filter(|_| !repeat),
                ..Frame::default()
            });
        }
    }

    fn char_event(&mut self, typed: char, mods: KeyMods, repeat: bool) {
        // AltGr comes as Ctrl and Alt together.
        if typed.is_control()
            || (mods.ctrl && !mods.alt)
            || mods.logo
            || (repeat && !self.waiting.is_empty())
        {
            return;
        }
        match self
            .waiting
            .back_mut()
            .filter(|last| last.key.is_some() && last.nav.is_none() && last.typed.is_none())
        {
            Some(its_key) => its_key.typed = Some(typed),
            None => self.waiting.push_back(Frame { typed: Some(typed), ..Frame::default() }),
        }
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        let at = vec2(x, y) * self.scale;
        if button == MouseButton::Left {
            self.drag = Some((at, platform::now()));
            self.waiting.push_back(Frame { click: Some(at), ..Frame::default() });
        }
    }

    fn mouse_button_up_event(&mut self, _: MouseButton, x: f32, y: f32) {
        if let Some((from, since)) = self.drag.take() {
            let way = vec2(x, y) * self.scale - from;
            if way.length() > SWIPE.0 && platform::now() - since < SWIPE.1 {
                let swipe = Some(nearest_direction(world(way.x.into(), way.y.into())));
                self.waiting.push_back(Frame { swipe, ..Frame::default() });
            }
        }
    }
}

fn nearest_direction(way: World) -> Direction {
    let alignment = |direction: &Direction| direction.vector().dot(way);
    Direction::ALL
        .into_iter()
        .max_by(|a, b| alignment(a).total_cmp(&alignment(b)))
        .unwrap_or(Direction::Right)
}

pub(crate) struct Devices {
    pub(crate) layout: Layout,
    /// Whether a gamepad was the last thing used, so that prompts can name its buttons.
    pub(crate) on_gamepad: bool,
    subscriber: usize,
    events: Events,
    gamepads: Pads,
    pointer: Vec2,
    /// When it was last used to aim.
    pointed: Option<Timestamp>,
    /// The direction key pressed most recently, which is the way that a boost goes while it is held.
    latest: Option<Direction>,
}

impl Devices {
    pub(crate) fn new() -> Self {
        Self {
            layout: Layout::current(),
            on_gamepad: false,
            subscriber: register_input_subscriber(),
            events: Events::default(),
            gamepads: Pads::new(),
            pointer: Vec2::ZERO,
            pointed: None,
            latest: None,
        }
    }

    pub(crate) fn poll(&mut self, canvas: &Canvas, now: Timestamp) -> Frame {
        self.events.scale = 1.0 / (canvas.zoom() * screen_dpi_scale());
        repeat_all_miniquad_input(&mut self.events, self.subscriber);
        let pad = self.gamepads.poll();
        let presses = pad
            .pressed
            .iter()
            .filter_map(|&button| gamepad::nav(button))
            .map(|nav| (nav, Source::Buttons));
        for (nav, source) in
            presses.chain(self.gamepads.flick(pad.stick).map(|nav| (nav, Source::Stick)))
        {
            self.events.waiting.push_back(Frame { nav: Some(nav), source, ..Frame::default() });
        }

        let frame = self.events.waiting.pop_front();
        self.on_gamepad =
            frame.as_ref().map_or(self.on_gamepad, |frame| frame.source != Source::Keyboard);
        let pointer = Vec2::from(mouse_position()) / canvas.zoom();
        let hover =
            Some(pointer).filter(|_| std::mem::replace(&mut self.pointer, pointer) != pointer);
        let is_held = is_mouse_button_down(MouseButton::Left)
            && self.events.drag.is_some_and(|(_, since)| now > since + HOLD);
        Frame { hover, held: is_held.then_some(pointer), pad, ..frame.unwrap_or_default() }
    }

    /// The controls as they were at any moment of this frame, and then as they are now: a tap that
    /// began and ended within it shows only in the first. `ship` is where the ship is on the canvas.
    /// `beside_a_menu` leaves a gamepad's cross and A button to the menu.
    pub(crate) fn flying(
        &mut self,
        frame: &Frame,
        keys: &Bindings,
        ship: Vec2,
        beside_a_menu: bool,
    ) -> [Input; 2] {
        let any = |keys: [Key; 2], test: fn(KeyCode) -> bool| {
            keys.into_iter().any(|key| test(self.layout.reported(key.0)))
        };
        let towards = frame.held.map_or(Vec2::ZERO, |pointer| (pointer - ship).normalize_or_zero());
        let cross = if beside_a_menu { World::ZERO } else { frame.pad.cross };
        let analogue = frame.pad.stick + cross + world(towards.x.into(), towards.y.into());

        let (mut tapped, mut held, mut latest) = (analogue, analogue, self.latest);
        for (direction, keys) in keys.thrusts() {
            let (is_down, was_pressed) = (any(keys, is_key_down), any(keys, is_key_pressed));
            held += direction.vector() * f64::from(is_down);
            tapped += direction.vector() * f64::from(is_down || was_pressed);
            latest = if was_pressed {
                Some(direction)
            } else {
                latest.filter(|&last| last != direction || is_down)
            };
        }
        let is_boost = |button: &Button| {
            matches!(button, Button::RightBumper | Button::RightTrigger)
                || (*button == Button::South && !beside_a_menu)
        };
        let boosted = any(keys.boost, is_key_pressed) || frame.pad.pressed.iter().any(is_boost);
        let way = latest.unwrap_or(if tapped == World::ZERO {
            Direction::Right
        } else {
            nearest_direction(tapped)
        });
        self.latest = latest;
        [
            Input::thrusting(tapped).with_boost(frame.swipe.or(boosted.then_some(way))),
            Input::thrusting(held),
        ]
    }
}

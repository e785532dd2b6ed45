//! Every call between the game and the page's scripts.
//!
//! Bytes and text go out as a [`Slice`], which the script only reads. They come back as a [`Reply`]:
//! the script keeps them and returns their length, and then copies them to where it is told.

#![expect(unsafe_code, reason = "this is the boundary with JavaScript")]

use std::marker::PhantomData;

use serde::de::DeserializeOwned;

/// Where some bytes are in the game's memory.
#[repr(C)]
pub(super) struct Slice<'a> {
    start: *const u8,
    length: usize,
    lifetime: PhantomData<&'a [u8]>,
}

impl<'a> Slice<'a> {
    pub(super) fn of<T>(items: &'a [T]) -> Self {
        Self { start: items.as_ptr().cast(), length: size_of_val(items), lifetime: PhantomData }
    }

    pub(super) fn text(text: &'a str) -> Self {
        Self::of(text.as_bytes())
    }
}

/// The length of the bytes that a script has ready, or a negative number for none. Read it before
/// making another call.
#[repr(transparent)]
#[must_use]
pub(super) struct Reply(i32);

impl Reply {
    pub(super) fn bytes(self) -> Option<Vec<u8>> {
        let mut bytes = vec![0; self.0.try_into().ok()?];
        // SAFETY: the script writes no more than this many bytes.
        unsafe { copy_reply(bytes.as_mut_ptr(), bytes.len()) };
        Some(bytes)
    }

    pub(super) fn text(self) -> Option<String> {
        String::from_utf8(self.bytes()?).ok()
    }

    pub(super) fn json<T: DeserializeOwned>(self) -> Option<T> {
        serde_json::from_slice(&self.bytes()?).ok()
    }
}

#[link(wasm_import_module = "latehome")]
unsafe extern "C" {
    // bridge.js
    fn copy_reply(start: *mut u8, length: usize);
    pub(super) safe fn clock_seconds() -> f64;
    safe fn random_bytes(count: usize) -> Reply;
    pub(super) safe fn log(line: &Slice<'_>);
    pub(super) safe fn log_has_audit() -> bool;

    // connection.js
    pub(super) safe fn socket_open();
    pub(super) safe fn socket_close(code: u16);
    pub(super) safe fn socket_send(frame: &Slice<'_>, may_drop: bool);
    pub(super) safe fn socket_receive() -> Reply;
    pub(super) safe fn socket_take_failure() -> bool;
    pub(super) safe fn wake_after(seconds: f64);

    // gamepads.js
    pub(super) safe fn gamepads() -> Reply;

    // keyboard.js
    pub(super) safe fn key_legend(scan_code: u8) -> u32;

    // replay_request.js
    pub(super) safe fn replay_choose(limit: u32);
    pub(super) safe fn replay_download(path: &Slice<'_>, limit: u32);
    pub(super) safe fn replay_outcome() -> Reply;
    pub(super) safe fn replay_bytes() -> Reply;
    pub(super) safe fn replay_notes() -> Reply;

    // site.js
    pub(super) safe fn site_show_scoreboard(own_name: &Slice<'_>);
    pub(super) safe fn site_hide_scoreboard();
    pub(super) safe fn site_open_sign_up(name: &Slice<'_>);

    // speaker.js
    pub(super) safe fn speaker_add_clip(samples: &Slice<'_>);
    pub(super) safe fn speaker_open(drone: &Slice<'_>, sample_rate: u32) -> bool;
    pub(super) safe fn speaker_play(clip: usize, loudness: f32);
    pub(super) safe fn speaker_set_drone(loudness: f32);

    // storage.js
    pub(super) safe fn storage_read(name: &Slice<'_>) -> Reply;
    pub(super) safe fn storage_write(name: &Slice<'_>, bytes: &Slice<'_>) -> Reply;
    pub(super) safe fn storage_remove(name: &Slice<'_>);
    pub(super) safe fn storage_list() -> Reply;

    // tab.js
    pub(super) safe fn tab_request() -> Reply;
    pub(super) safe fn tab_remember(guest: &Slice<'_>);
    pub(super) safe fn tab_browser_secret() -> Reply;
    pub(super) safe fn tab_own_secret() -> Reply;
    pub(super) safe fn tab_take_seat(seat: &Slice<'_>);
    pub(super) safe fn tab_has_lost_seat() -> bool;

    // text.js
    pub(super) safe fn text_add_font(font: &Slice<'_>);
    pub(super) safe fn text_paint(text: &Slice<'_>, size: f32) -> Reply;
    pub(super) safe fn text_pixels() -> Reply;
    pub(super) safe fn field_open(
        label: &Slice<'_>,
        text: &Slice<'_>,
        limit: usize,
        masked: bool,
    ) -> u32;
    pub(super) safe fn field_poll(x: f32, y: f32, width: f32, height: f32) -> Reply;
    pub(super) safe fn field_close(serial: u32);

    // window.js
    pub(super) safe fn window_is_hidden() -> bool;
    pub(super) safe fn window_is_touched() -> bool;
    pub(super) safe fn window_inset(side: u8) -> f32;
    pub(super) safe fn window_is_fullscreen() -> bool;
    pub(super) safe fn window_set_fullscreen(fullscreen: bool);
    pub(super) safe fn window_set_frame_cap(frames: u16);
}

/// The page calls this between frames, when the socket has news or [`wake_after`]'s time has come.
#[unsafe(no_mangle)]
extern "C" fn latehome_wake() {
    super::connection::wake();
}

fn fill_with_random(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    bytes.copy_from_slice(&random_bytes(bytes.len()).bytes().ok_or(getrandom::Error::UNSUPPORTED)?);
    Ok(())
}

getrandom::register_custom_getrandom!(fill_with_random);

// Keeps the screen from dimming and locking while nobody touches it.
//
// Only a site on HTTPS may ask for that. On plain HTTP the page plays a video of a MediaStream, which
// Chromium and Firefox take for a video call, and stay awake for though it is tiny and muted. WebKit
// stays awake only for a video that could be heard, so there it has a silent sound track.

import { GESTURES, IS_WEBKIT } from "./browser.js";

/** How often the video gets a new picture, in ms. */
const PICTURE_GAP = 1000;

/** @returns {() => Promise<unknown>} what starts the video, or starts it again after a pause */
function createVideo() {
  const video = /** @type {HTMLVideoElement} */ (document.getElementById("awake"));
  const picture = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const painter = picture.getContext("2d");
  setInterval(() => painter?.fillRect(0, 0, picture.width, picture.height), PICTURE_GAP);
  const tracks = picture.captureStream().getTracks();
  const sound = IS_WEBKIT && typeof AudioContext === "function" ? new AudioContext() : null;
  if (sound) {
    const [silence, track] = [new ConstantSourceNode(sound, { offset: 0 }), sound.createMediaStreamDestination()];
    silence.connect(track);
    silence.start();
    tracks.push(...track.stream.getTracks());
  }
  Object.assign(video, { srcObject: new MediaStream(tracks), muted: !sound });
  return () => Promise.all([sound?.resume(), video.play()]);
}

/** @returns {() => Promise<void>} what takes the browser's own lock, unless the page still has it */
function createLock() {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  return async () => {
    if (lock?.released !== false) {
      lock = await navigator.wakeLock.request("screen");
    }
  };
}

export function keepAwake() {
  const ask = navigator.wakeLock ? createLock() : createVideo();
  const renew = () => document.hidden || ask().catch(() => {});
  renew();
  document.addEventListener("visibilitychange", renew);
  // WebKit agrees only in answer to the player.
  for (const gesture of GESTURES) {
    addEventListener(gesture, renew);
  }
}

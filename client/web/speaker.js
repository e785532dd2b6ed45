// Plays the samples that the game has made: short clips, over a drone that loops for ever.

import { bytesOf } from "./bridge.js";
import { GESTURES } from "./browser.js";

/** How quickly the drone follows a change of level, in seconds. A jump would click. */
const EASING = 0.02;

/** @type {Float32Array<ArrayBuffer>[]} */
const clipSamples = [];
/** @type {{ context: AudioContext, clips: AudioBuffer[], droneLevel: GainNode } | null} */
let output = null;
let droneLoudness = 0;

/** @param {number} slice */
function samplesOf(slice) {
  return new Float32Array(bytesOf(slice).buffer);
}

/**
 * @param {Float32Array<ArrayBuffer>} drone
 * @param {number} sampleRate
 */
function createOutput(drone, sampleRate) {
  // Many an iPhone is always on silent, which mutes Web Audio unless it counts as playback.
  if (navigator.audioSession) {
    navigator.audioSession.type = "playback";
  }
  const context = new AudioContext();
  /** @param {Float32Array<ArrayBuffer>} samples */
  const toBuffer = (samples) => {
    const buffer = context.createBuffer(1, samples.length, sampleRate);
    buffer.copyToChannel(samples, 0);
    return buffer;
  };
  const droneLevel = new GainNode(context, { gain: droneLoudness });
  const source = new AudioBufferSourceNode(context, { buffer: toBuffer(drone), loop: true });
  source.connect(droneLevel).connect(context.destination);
  source.start();
  return { context, clips: clipSamples.map(toBuffer), droneLevel };
}

// A hidden page has no frames in which to stop the engine.
document.addEventListener("visibilitychange", () => output?.context[document.hidden ? "suspend" : "resume"]());

export const imports = {
  /** @param {number} samples */
  speaker_add_clip: (samples) => clipSamples.push(samplesOf(samples)),
  /** @type {(drone: number, sampleRate: number) => boolean} */
  speaker_open: (drone, sampleRate) => {
    if (typeof AudioContext !== "function") {
      return false;
    }
    const samples = samplesOf(drone);
    // Sound may start only in answer to the player, and a phone stops it again for a call.
    for (const gesture of GESTURES) {
      const allow = () => {
        output ??= createOutput(samples, sampleRate);
        output.context.resume();
      };
      addEventListener(gesture, allow, { capture: true });
    }
    return true;
  },
  /** @type {(clip: number, loudness: number) => void} */
  speaker_play: (clip, loudness) => {
    if (output?.context.state === "running") {
      const { context, clips } = output;
      const source = new AudioBufferSourceNode(context, { buffer: clips[clip] });
      source.connect(new GainNode(context, { gain: loudness })).connect(context.destination);
      source.start();
    }
  },
  /** @param {number} loudness */
  speaker_set_drone: (loudness) => {
    if (loudness !== droneLoudness) {
      droneLoudness = loudness;
      output?.droneLevel.gain.setTargetAtTime(loudness, output.context.currentTime, EASING);
    }
  },
};

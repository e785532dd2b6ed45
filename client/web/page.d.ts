// What the page uses that is in neither TypeScript's library nor gl.js.

/** The download that index.html begins, unless the browser can't run the game. It gives null if it failed. */
declare var gameDownload: Promise<Response | null> | undefined;

interface Navigator {
  /** Only Safari has this, from 16.4. */
  audioSession?: { type: string };
}

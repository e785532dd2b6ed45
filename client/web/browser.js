// Facts about browsers that several modules need.

/** Whether this is Safari, or any browser on an iPhone, which needs a few things done its own way. */
export const IS_WEBKIT = navigator.vendor.startsWith("Apple");

/** The events in which every browser allows what it allows only in answer to the player. */
export const GESTURES = ["touchend", "mousedown", "keydown"];

//! Starts the game in a browser.

"""One module for each command or group of them, each with an `app`. They import heavy code only when they run."""

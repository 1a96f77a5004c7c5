/**
 * Makes a kernel's <em>twin</em>, which users know as its shortcut: a faster version, with a guard that the host tests at
 * each launch. A launch that fails the test runs the kernel as written, so nothing here has to be complete, only sound.
 */
package dev.weft.processor.version;

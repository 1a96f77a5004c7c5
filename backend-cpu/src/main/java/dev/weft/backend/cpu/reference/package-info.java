/**
 * The {@code reference} device: the user's own method, run one item at a time, with every access checked.
 *
 * <p>Only the thread that holds the {@code Scheduler}'s baton runs, so nothing else here needs a lock, and a launch
 * does the same thing every time.
 */
package dev.weft.backend.cpu.reference;

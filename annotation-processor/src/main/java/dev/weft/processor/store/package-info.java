/** Stores {@code @DeviceCode} classes in the user's output, and finds those that others stored. */
package dev.weft.processor.store;

/**
 * Java source with names resolved, conversions spelled out and sugar removed. It refers to nothing of javac's, so it is
 * also what {@code @DeviceCode} stores: renaming a record, a component's place or an enum constant here changes that
 * format.
 */
package dev.weft.processor.model;

/**
 * Java source with names resolved, conversions spelled out and sugar removed. It refers to nothing of javac's, so it is
 * also what {@code @DeviceCode} stores.
 */
package dev.weft.processor.model;

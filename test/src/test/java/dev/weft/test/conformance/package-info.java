/**
 * What every back end must do, one file a feature. These tests use only Weft's public API and {@code DeviceTest}, so they
 * run against a back end written elsewhere.
 *
 * <p>Kernels read their inputs from arrays, so that nothing folds at compile time. Each does a lot, since a driver takes
 * up to a second to build one.
 */
package dev.weft.test.conformance;

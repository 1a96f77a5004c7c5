/** The target from which the {@code cpu} device makes code for its vector units. */
package dev.weft.processor.target.lanes;

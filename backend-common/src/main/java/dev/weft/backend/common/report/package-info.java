/** The fault and print buffers of a queue, and the fault buffer of a graph. */
package dev.weft.backend.common.report;

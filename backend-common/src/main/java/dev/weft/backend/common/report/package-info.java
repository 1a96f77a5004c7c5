/** The fault and print buffers of a queue. */
package dev.weft.backend.common.report;

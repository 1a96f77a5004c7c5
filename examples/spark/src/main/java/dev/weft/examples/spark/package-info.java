/** Weft on a cluster: Spark schedules the partitions, and each executor runs them on its own device. */
package dev.weft.examples.spark;

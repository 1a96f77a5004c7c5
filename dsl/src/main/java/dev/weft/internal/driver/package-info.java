/** What the run time and Weft's own back ends agree on about a device. */
package dev.weft.internal.driver;

/** What the run time shares with Weft's own back ends and algorithms. Unlike {@code dev.weft.backend}, it may change. */
package dev.weft.backend.support;

/** Files that outlive the process. */
package dev.weft.internal.cache;

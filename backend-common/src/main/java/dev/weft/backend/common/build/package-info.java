/** What every build of a kernel goes through. */
package dev.weft.backend.common.build;

/** Facts about the IR. Nothing here changes it. */
package dev.weft.processor.analysis;

/** What a target is, and what several targets share. */
package dev.weft.processor.target;
